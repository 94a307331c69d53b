package hetzner

import (
	"cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

type floatingIP struct {
	base
	block
	Home        string `json:"home"`
	Description string `json:"description,omitempty"`
	Server      int64  `json:"server,omitempty"`
}

var floatingIPs = kind[*floatingIP]{
	noun: "floating_ip", plural: "floating_ips", table: func(w *world) *table[*floatingIP] { return &w.FloatingIPs },
	missing: "Floating IP not found", guarded: "Floating IP deletion is protected", looseSort: true,
}

func floatingIPRoutes(r router) {
	floatingIPs.actionRoutes(r)
	floatingIPs.routes(r)
	onCreate(r, floatingIPs, createFloatingIP)
	onUpdate(r, floatingIPs, updateFloatingIP)
	onDelete(r, floatingIPs, deleteFloatingIP)
	onAction(r, floatingIPs, "assign", startAssignFloatingIP)
	onAction(r, floatingIPs, "unassign", startUnassignFloatingIP)
	onAction(r, floatingIPs, "change_protection", floatingIPs.protect)
	onAction(r, floatingIPs, "change_dns_ptr", func(c *call, f *floatingIP, body pointerBody) (reply, error) {
		return c.changePointer(&f.block, body, floatingIPs.ref(f.ID))
	})
}

func (f *floatingIP) render(c *call) obj {
	return f.with(obj{
		"ip": f.String(), "type": f.family(), "description": orNull(f.Description), "server": orNull(f.Server),
		"dns_ptr": f.renderPointers(), "home_location": c.show(c.place(f.Home)),
		"blocked": false, "protection": f.protection(),
	})
}

func createFloatingIP(c *call, body struct {
	Name        string    `json:"name"`
	Labels      label.Set `json:"labels"`
	Type        string    `json:"type"`
	Description string    `json:"description"`
	Home        idOrName  `json:"home_location"`
	Server      int64     `json:"server"`
}) (reply, error) {
	admitted := c.quota(floatingIPs.noun, len(c.FloatingIPs.rows))
	if body.Name != "" {
		admitted = floatingIPs.admit(c, body.Name)
	}
	if err := cmp.Or(
		validate.OneOf("type", body.Type, ipv4, ipv6), admitted, c.Addresses.check(body.Type),
	); err != nil {
		return failed(err)
	}
	// One recording has an id refused, but hcloud-python sends one [tests].
	home := c.catalog().Locations.lookup(body.Home)
	if body.Server != 0 {
		s, err := c.floatingTarget(body.Server)
		if err != nil {
			return failed(err)
		}
		home = c.place(s.Location) // [live]
	}
	if home == nil {
		return failed(refuse.InvalidField( // [tests]
			"A location or a server must be given.", "server", "home_location",
		))
	}
	f := &floatingIP{
		base: c.newBase(body.Name, body.Labels), block: block{Range: c.takeAddress(body.Type)},
		Home: home.Name, Description: body.Description,
	}
	f.Name = cmp.Or(f.Name, defaultName(floatingIPs.noun, f.ID))
	c.FloatingIPs.add(f)
	if body.Server == 0 {
		return created(obj{"floating_ip": f, "action": nil})
	}
	return created(obj{"floating_ip": f, "action": c.assignFloatingIP(f, body.Server, true)})
}

// updateFloatingIP ignores an empty name and a null description [live].
func updateFloatingIP(c *call, f *floatingIP, body struct {
	naming
	Description *string `json:"description"`
}) (reply, error) {
	if valueOr(body.Name, "") == "" {
		body.Name = nil
	}
	result, err := floatingIPs.update(c, f, body.naming)
	if err == nil {
		set(&f.Description, body.Description)
	}
	return result, err
}

func deleteFloatingIP(c *call, f *floatingIP) (reply, error) {
	if c.busy(floatingIPs.ref(f.ID), "assign_floating_ip") {
		return failed(refuse.LockedKind(floatingIPs.noun)) // [live]
	}
	if f.Server != 0 && c.env.Since(eraUnassignFirst) {
		return failed(refuse.Unprocessable("must_be_unassigned", "IP must be unassigned")) // [live]
	}
	c.dropFloatingIP(f)
	return noContent()
}

func (c *call) dropFloatingIP(f *floatingIP) {
	c.pointTo(f, 0)
	c.FloatingIPs.remove(f.ID)
	c.Addresses.give(f.Range)
}

// pointTo routes a Floating IP to a server, or to none.
func (c *call) pointTo(f *floatingIP, serverID int64) {
	if s := c.Servers.get(f.Server); s != nil {
		s.FloatingIPs = lists.Without(s.FloatingIPs, f.ID)
	}
	if s := c.Servers.get(serverID); s != nil {
		s.FloatingIPs = append(s.FloatingIPs, f.ID)
	}
	f.Server = serverID
}

func (c *call) floatingTarget(id int64) (*server, error) {
	s, err := servers.byID(c, id)
	if err == nil && c.busy(servers.ref(id), "create_server") {
		err = refuse.Locked("resource is locked") // [live]
	}
	return s, cmp.Or(err, c.serverLock(id))
}

func startAssignFloatingIP(c *call, f *floatingIP, body struct {
	Server int64 `json:"server"`
}) (reply, error) {
	s, err := c.floatingTarget(body.Server)
	switch {
	case err != nil:
		return failed(err)
	case c.busy(floatingIPs.ref(f.ID), "assign_floating_ip"):
		return failed(refuse.Locked("cannot assign Floating IP because it is already being assigned")) // [live]
	case c.busy(floatingIPs.ref(f.ID), "unassign_floating_ip"):
		return failed(refuse.LockedKind(floatingIPs.noun)) // [assumed]
	case c.place(s.Location).Zone != c.place(f.Home).Zone:
		return failed(refuse.ServiceError( // [live]
			"assigning Floating IP to a Server in another network_zone is not supported",
		))
	case f.Server == s.ID:
		return c.accept(task{command: "assign_floating_ip", on: f.refsWith(s.ID)}) // It finishes at once [live].
	case f.Server != 0 && c.env.Strict(strictSpec):
		return failed(refuse.Unprocessable("floating_ip_assigned", "Floating IP is already assigned")) // [spec]
	}
	return created(obj{"action": c.assignFloatingIP(f, s.ID, false)})
}

func (f *floatingIP) refsWith(serverID int64) []ref {
	return []ref{floatingIPs.ref(f.ID), servers.ref(serverID)}
}

// assignFloatingIP shows the new server before the action ends. A move adds an
// action that the answer does not name [live].
func (c *call) assignFloatingIP(f *floatingIP, serverID int64, isNew bool) *action {
	a := c.start(task{ // [live]
		command: "assign_floating_ip", on: f.refsWith(serverID),
		takes: span{3, 6}, effect: &assignFloatingIP{f.ID, isNew},
	})
	if !a.Doomed {
		if f.Server != 0 {
			c.unasked().start(task{command: "unassign_floating_ip", on: f.refsWith(f.Server), takes: span{1, 3}})
		}
		c.pointTo(f, serverID)
	}
	return a
}

type assignFloatingIP struct {
	IP int64 `json:"ip"`
	// New marks the assignment that is part of the IP's creation.
	New bool `json:"new,omitempty"`
}

func (*assignFloatingIP) apply(*call) error { return nil }

func (e *assignFloatingIP) undo(c *call) {
	if f := c.FloatingIPs.get(e.IP); f != nil && e.New {
		c.dropFloatingIP(f)
	}
}

func startUnassignFloatingIP(c *call, f *floatingIP, _ none) (reply, error) {
	if f.Server == 0 {
		return failed(refuse.ServiceError( // [live]
			"Floating IP with ID " + decimal(f.ID) + " is not assigned to any resource",
		))
	}
	if err := c.serverLock(f.Server); err != nil {
		return failed(err)
	}
	return c.accept(task{ // [live]
		command: "unassign_floating_ip", on: f.refsWith(f.Server),
		takes: span{1, 3}, effect: &unassignFloatingIP{f.ID, f.Server},
	})
}

type unassignFloatingIP struct {
	IP     int64 `json:"ip"`
	Server int64 `json:"server"`
}

func (e *unassignFloatingIP) apply(c *call) error {
	return c.FloatingIPs.change(e.IP, func(f *floatingIP) {
		if f.Server == e.Server {
			c.pointTo(f, 0)
		}
	})
}
