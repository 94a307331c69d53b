package cloud

import (
	"context"
	"strings"

	"github.com/settle/settle/internal/converge"
)

// Running is the state of a server that is on.
const Running = "RUNNING"

// HasTemplate reports whether servers of a type get their size and first disk from a template.
func HasTemplate(serverType string) bool {
	return strings.EqualFold(serverType, "CUBE") || strings.EqualFold(serverType, "GPU")
}

// OffState is the state that powering off leaves a type of server in.
func OffState(serverType string) string {
	if HasTemplate(serverType) {
		return "SUSPENDED"
	}
	return "SHUTOFF"
}

// SamePower reports whether two states mean the same. A suspended GPU server may read as PAUSED.
func SamePower(a, b string) bool {
	usual := strings.NewReplacer("PAUSED", "SUSPENDED")
	return usual.Replace(strings.ToUpper(a)) == usual.Replace(strings.ToUpper(b))
}

// SetPower turns a server on or off with the action that suits its type.
func (c *Client) SetPower(ctx context.Context, server Ref, on bool) error {
	server.Depth = 0
	shows := func(live Entity) bool { return (live.Properties.String("vmState") == Running) == on }
	live, err := c.Live(ctx, server)
	if err != nil || shows(live) {
		return err
	}
	actions := map[bool]string{true: "start", false: "stop"}
	if HasTemplate(live.Properties.String("type")) {
		actions = map[bool]string{true: "resume", false: "suspend"}
	}
	if err := c.act(ctx, server, actions[on]); err != nil {
		return err
	}
	_, err = c.until(ctx, server, shows)
	return err
}

// BootDevice is the id of the CD-ROM or volume that a server boots from, or "" for the network.
func BootDevice(server Entity) string {
	if cdrom := server.Properties.Nested("bootCdrom").String("id"); cdrom != "" {
		return cdrom
	}
	id := server.Properties.Nested("bootVolume").String("id")
	if volume, found := server.Child("volumes", id); found && volume.Properties.String("bootOrder") == "NONE" {
		return ""
	}
	return id
}

// SetBootDevice makes a server boot from a volume, a CD-ROM image or, with no
// id, the network. If asked to, it restarts a running server whose device changed.
func (c *Client) SetBootDevice(ctx context.Context, server Ref, id string, restart bool) error {
	server.Depth = 2
	live, err := c.Live(ctx, server)
	if err != nil || BootDevice(live) == id {
		return err
	}
	// The old CD-ROM goes first: once it no longer boots, no later run would know of it.
	if cdrom := live.Properties.Nested("bootCdrom").String("id"); cdrom != "" {
		if err := c.SetLink(ctx, server, "cdroms", cdrom, false); err != nil {
			return err
		}
	}
	if err := c.chooseBootDevice(ctx, server, live, id); err != nil {
		return err
	}
	if restart && live.Properties.String("vmState") == Running {
		if err := c.act(ctx, server, "reboot"); err != nil {
			return err
		}
	}
	_, err = c.until(ctx, server, func(live Entity) bool { return BootDevice(live) == id })
	return err
}

func (c *Client) chooseBootDevice(ctx context.Context, server Ref, live Entity, id string) error {
	// A server boots from the network when none of its volumes may boot.
	for _, volume := range live.Children("volumes") {
		order := volume.Properties.String("bootOrder")
		if (id == "") == (order == "NONE") {
			continue
		}
		if order = "AUTO"; id == "" {
			order = "NONE"
		}
		ref := Ref{Path: DatacenterOf(server.Path)}.Below("volumes", volume.ID)
		if _, err := c.Update(ctx, ref, Props{"bootOrder": order}); err != nil {
			if _, now := c.Live(ctx, ref); !converge.Gone(now) { // Another resource may be deleting it.
				return err
			}
		}
	}
	if id == "" {
		return nil
	}
	property, collection := "bootVolume", "volumes"
	if _, attached := live.Child("volumes", id); !attached {
		if _, err := c.Live(ctx, Ref{Path: Join("/images", id)}); err == nil {
			property, collection = "bootCdrom", "cdroms"
		} else if !converge.Gone(err) {
			return err
		}
		if err := c.SetLink(ctx, server, collection, id, true); err != nil {
			return err
		}
	}
	_, err := c.Update(ctx, Ref{Path: server.Path}, Props{property: Props{"id": id}})
	return err
}
