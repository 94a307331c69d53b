package hetzner

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

type volume struct {
	base
	Size     int    `json:"size"`
	Location string `json:"location"`
	Format   string `json:"format,omitempty"`
	Ready    bool   `json:"ready"`
	Server   int64  `json:"server,omitempty"`
}

var volumes = kind[*volume]{
	noun: "volume", plural: "volumes", table: func(w *world) *table[*volume] { return &w.Volumes },
	checkName: func(name string) error {
		if strings.Contains(name, " ") {
			return refuse.InvalidField("Must not contain spaces.", "name") // [live]
		}
		return validate.Length("name", name, 1, 64) // [live]
	},
	filters: map[string]func(*call, *volume) string{"status": func(_ *call, v *volume) string { return v.status() }},
}

const volumesPerServer = 16 // [live]

func checkVolumeSize(size int) error { return validate.Between("size", size, 10, 10240) } // [live]

func volumeRoutes(r router) {
	volumes.actionRoutes(r)
	volumes.routes(r)
	onCreate(r, volumes, createVolume)
	onUpdate(r, volumes, volumes.update)
	onDelete(r, volumes, deleteVolume)
	onAction(r, volumes, "attach", startAttachVolume)
	onAction(r, volumes, "detach", startDetachVolume)
	onAction(r, volumes, "resize", startResizeVolume)
	onAction(r, volumes, "change_protection", func(c *call, v *volume, body protectionBody) (reply, error) {
		// An empty body turns it off [live].
		return volumes.protect(c, v, protectionBody{new(valueOr(body.Delete, false))})
	})
}

func (v *volume) status() string {
	if v.Ready {
		return "available"
	}
	return "creating"
}

func (v *volume) render(c *call) obj {
	fields := v.with(obj{
		"size": v.Size, "server": orNull(v.Server), "location": c.show(c.place(v.Location)), "status": v.status(),
		"format": orNull(v.Format), "protection": v.protection(),
		"linux_device": "/dev/disk/by-id/scsi-0HC_Volume_" + decimal(v.ID), // Attached or not [live].
	})
	if c.env.Since(eraVolumeAssignee) {
		if fields["assignee"] = nil; v.Server != 0 {
			fields["assignee"] = servers.ref(v.Server)
		}
	}
	return fields
}

type volumeBody struct {
	Name      string    `json:"name"`
	Labels    label.Set `json:"labels"`
	Size      int       `json:"size"`
	Format    string    `json:"format"`
	Automount bool      `json:"automount"`
	Location  idOrName  `json:"location"`
	Server    int64     `json:"server"`
}

func (b volumeBody) validate() error {
	switch {
	case b.Automount && b.Format == "":
		return refuse.InvalidField("automount needs a format", "automount") // [live]
	case b.Location == "" && b.Server == 0:
		return refuse.InvalidField("One must be given.", "location", "server") // [live]
	}
	return cmp.Or(checkVolumeSize(b.Size), validate.OneOf("format", cmp.Or(b.Format, "ext4"), "ext4", "xfs")) // [live]
}

func createVolume(c *call, body volumeBody) (reply, error) {
	if err := volumes.admit(c, body.Name); err != nil {
		return failed(err)
	}
	s := c.Servers.get(body.Server)
	if body.Server != 0 {
		if s == nil {
			return failed(refuse.Internal()) // [live]
		}
		if err := cmp.Or(c.serverLock(s.ID), s.hasVolumeSlot()); err != nil {
			return failed(err)
		}
		body.Location = cmp.Or(body.Location, idOrName(s.Location))
	}
	l := c.catalog().Locations.lookup(body.Location)
	if l == nil {
		return failed(refuse.NotFound("location not found")) // [assumed]
	}
	v := &volume{base: c.newBase(body.Name, body.Labels), Size: body.Size, Location: l.Name, Format: body.Format}
	c.Volumes.add(v)
	creation := c.start(task{
		command: "create_volume", on: []ref{volumes.ref(v.ID)}, takes: span{1, 5},
		queue: &v.QueueEnd, effect: &finishVolume{v.ID}, // [live]
	})
	next := []*action{} // The server shows only once the next action has attached it [live].
	if s != nil {
		attach := attachVolumeTask(v.ID, s.ID, &v.QueueEnd)
		if s.Location != v.Location {
			attach.takes = span{55, 65} // It is accepted, and fails after a minute [live].
		}
		next = append(next, c.start(attach))
	}
	return created(obj{"volume": v, "action": creation, "next_actions": next})
}

type finishVolume struct {
	ID int64 `json:"id"`
}

func (e *finishVolume) apply(c *call) error {
	return c.Volumes.change(e.ID, func(v *volume) { v.Ready = true })
}

func (e *finishVolume) undo(c *call) { c.Volumes.remove(e.ID) }

func deleteVolume(c *call, v *volume) (reply, error) {
	if v.Server != 0 {
		return failed(refuse.ServiceError( // [live]
			"volume with ID '" + decimal(v.ID) + "' is still attached to a server",
		))
	}
	if c.busy(volumes.ref(v.ID), "attach_volume") {
		return failed(refuse.LockedKind(volumes.noun)) // [assumed]
	}
	c.Volumes.remove(v.ID)
	return noContent()
}

func (s *server) hasVolumeSlot() error {
	if len(s.Volumes) >= volumesPerServer {
		return refuse.OverLimit("volumes_per_server", "volume limit of the server exceeded")
	}
	return nil
}

func (v *volume) attachableIn(location string) error {
	if v.Server != 0 {
		return refuse.Unprocessable("volume_already_attached", "volume is already attached to a server") // [sdk]
	}
	if v.Location != location {
		return refuse.ServiceError("server and volume must be in the same location") // [live]
	}
	return nil
}

func attachVolumeTask(volumeID, serverID int64, queue *time.Time) task {
	return task{
		command: "attach_volume", on: []ref{volumes.ref(volumeID), servers.ref(serverID)},
		takes: span{13, 16}, queue: queue, effect: &attachVolume{volumeID, serverID}, // [live]
	}
}

func startAttachVolume(c *call, v *volume, body struct {
	Server int64 `json:"server"`
}) (reply, error) {
	_, err := servers.byID(c, body.Server)
	if err := cmp.Or(err, c.serverLock(body.Server)); err != nil {
		return failed(err)
	}
	if c.busy(volumes.ref(v.ID), "attach_volume", "detach_volume") {
		return failed(refuse.LockedKind(volumes.noun)) // [assumed]
	}
	t := attachVolumeTask(v.ID, body.Server, &v.QueueEnd)
	if v.Server == body.Server {
		t.takes, t.effect = span{}, nil // It finishes at once [live].
	}
	return c.accept(t)
}

type attachVolume struct {
	Volume int64 `json:"volume"`
	Server int64 `json:"server"`
}

func (e *attachVolume) check(c *call) error {
	v, s := c.Volumes.get(e.Volume), c.Servers.get(e.Server)
	if v == nil || s == nil {
		return refuse.New(http.StatusConflict, "unknown_error", "volume attach failed") // [live]
	}
	return cmp.Or(v.attachableIn(s.Location), s.hasVolumeSlot())
}

func (e *attachVolume) apply(c *call) error {
	s := c.Servers.get(e.Server)
	c.Volumes.get(e.Volume).Server, s.Volumes = s.ID, append(s.Volumes, e.Volume)
	return nil
}

func startDetachVolume(c *call, v *volume, _ none) (reply, error) {
	switch {
	case v.Server == 0:
		return failed(refuse.ServiceError("volume not attached to a server")) // [live]
	case !c.Servers.has(v.Server):
		return failed(refuse.LockedKind(servers.noun)) // Its server is being deleted [live].
	case c.busy(volumes.ref(v.ID), "detach_volume"):
		return failed(refuse.LockedKind(volumes.noun)) // [assumed]
	}
	if err := c.serverLock(v.Server); err != nil {
		return failed(err)
	}
	return c.accept(task{
		command: "detach_volume", on: []ref{volumes.ref(v.ID), servers.ref(v.Server)},
		takes: span{3, 10}, effect: &detachVolume{v.ID}, // [assumed]
	})
}

type detachVolume struct {
	Volume int64 `json:"volume"`
}

func (e *detachVolume) apply(c *call) error {
	return c.Volumes.change(e.Volume, func(v *volume) {
		if s := c.Servers.get(v.Server); s != nil {
			s.Volumes = lists.Without(s.Volumes, v.ID)
		}
		v.Server = 0
	})
}

func startResizeVolume(c *call, v *volume, body struct {
	Size int `json:"size"`
}) (reply, error) {
	if c.busy(volumes.ref(v.ID), "resize_volume") {
		return failed(refuse.LockedKind("resource")) // [live]
	}
	if body.Size <= v.Size {
		return failed(refuse.Invalid("volume size is too small")) // [live]
	}
	if err := checkVolumeSize(body.Size); err != nil {
		return failed(err)
	}
	return c.accept(task{ // [live]
		command: "resize_volume", on: []ref{volumes.ref(v.ID)},
		takes: span{2, 2}, effect: &resizeVolume{v.ID, body.Size},
	})
}

type resizeVolume struct {
	Volume int64 `json:"volume"`
	Size   int   `json:"size"`
}

func (e *resizeVolume) apply(c *call) error {
	return c.Volumes.change(e.Volume, func(v *volume) { v.Size = e.Size })
}
