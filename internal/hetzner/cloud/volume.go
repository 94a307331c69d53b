package cloud

import (
	"context"
	"fmt"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// Volume is a volume as wanted.
type Volume struct {
	Named
	Size                 int64
	Location, Format     string
	Automount, Protected bool
	// Server is left alone if nil; 0 detaches.
	Server *int64
}

// SaveVolume creates or updates a volume. Its size can only grow.
func (c *Client) SaveVolume(ctx context.Context, want Volume) (live *schema.Volume, err error) {
	server, size := Value(want.Server), fields{"size": want.Size}
	body := fields{"size": want.Size}.with("format", want.Format)
	var locks []string
	if server == 0 {
		body["location"] = want.Location
	} else {
		// The API answers 500 for an unknown server, which would look like an outage.
		if _, err := c.Servers.Recall(ctx, server); err != nil {
			return nil, converge.Needed(err)
		}
		body["server"], body["automount"], locks = server, want.Automount, []string{c.disksOf(server)}
	}
	err = c.api.Hold(ctx, func(ctx context.Context) error {
		live, err = c.Volumes.save(ctx, want.ID, creation[schema.Volume]{
			name:   want.Name,
			labels: want.Labels,
			body:   body,
			shows:  fields{"size": want.Size, "format": want.Format},
			settle: c.Volumes.settle,
			finished: func(live *schema.Volume) bool {
				return live.Status == "available" && Value(live.Server) == server
			},
			equal: func(live *schema.Volume) bool {
				return (want.Location == "" || Is(&live.Location, want.Location)) &&
					(live.Server == nil || *live.Server == server)
			},
		},
			c.Volumes.waitTo("become available", func(live *schema.Volume) bool { return live.Status == "available" }),
			put[schema.Volume](want.fields()),
			setting[schema.Volume]("resize", size, size),
			when(want.Server != nil, action[schema.Volume]{
				name: "detach",
				done: func(live *schema.Volume) bool { return live.Server == nil || *live.Server == server },
			}),
			when(server != 0, c.attachVolume(want.ID, server, want.Automount)),
			protect[schema.Volume](want.Protected),
		)
		return err
	}, locks...)
	return live, err
}

// disksOf is the lock for a server's volumes. It is not the server's own, since the
// API lets a slow attach run beside other work on the server.
func (c *Client) disksOf(server int64) string { return c.Servers.label(server) + "'s volumes" }

func (c *Client) attachVolume(id, server int64, automount bool) action[schema.Volume] {
	s := setting[schema.Volume]("attach", fields{"server": server, "automount": automount}, fields{"server": server})
	s.blockedBy = func(ctx context.Context, err error) string {
		if !refused(err, "volume_already_attached") {
			return ""
		}
		c.Volumes.watch(ctx, id)
		if live, _ := c.Volumes.seen.Peek(id); live != nil && live.Server != nil {
			return fmt.Sprintf("%s, which holds the volume; the volume's server_id and an hcloud_volume_attachment "+
				"can both declare that", c.Servers.blocker(ctx, *live.Server))
		}
		return "the volume's last server"
	}
	return s
}

// AttachVolume attaches a volume that is free, or is about to be.
func (c *Client) AttachVolume(ctx context.Context, id, server int64, automount bool) (live *schema.Volume, err error) {
	err = c.api.Hold(ctx, func(ctx context.Context) error {
		live, err = c.Volumes.claim(ctx, id, text(id), c.attachVolume(id, server, automount))
		return err
	}, c.disksOf(server), c.Volumes.label(id))
	return live, converge.Needed(err)
}

// DetachVolume detaches a volume if it is still on the server.
func (c *Client) DetachVolume(ctx context.Context, id, server int64) error {
	return c.api.Hold(ctx, func(ctx context.Context) error {
		live, err := c.Volumes.Live(ctx, id)
		if err == nil {
			_, err = c.Volumes.ensure(ctx, live, leave(server))
		}
		return err
	}, c.disksOf(server), c.Volumes.label(id))
}

func leave(server int64) action[schema.Volume] {
	return action[schema.Volume]{
		name: "detach", done: func(live *schema.Volume) bool { return Value(live.Server) != server },
	}
}

// DeleteVolume detaches and deletes a volume. Holder is the server that the plan showed
// an unprotected volume on, or 0. It only saves the refusal that would tell the same.
func (c *Client) DeleteVolume(ctx context.Context, id, holder int64) error {
	detach := func(ctx context.Context, server int64) error {
		if server == 0 {
			return nil
		}
		return c.api.Hold(ctx, func(ctx context.Context) error {
			_, err := c.Volumes.send(ctx, id, leave(server)) // The delete that follows is the read-back.
			return err
		}, c.disksOf(server), c.Volumes.label(id))
	}
	if err := detach(ctx, holder); err != nil {
		return err
	}
	attached := func(err error) bool { return says(err, "attached") }
	return c.Volumes.removeWhenFree(ctx, id, attached,
		func(ctx context.Context, live *schema.Volume) ([]string, error) {
			return nil, detach(ctx, Value(live.Server))
		})
}
