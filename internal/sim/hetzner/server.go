package hetzner

import (
	"net/http"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

type server struct {
	base
	Type     int64  `json:"type"`
	Image    int64  `json:"image"`
	Location string `json:"location"`
	Disk     int    `json:"disk"`
	On       bool   `json:"on"`
	// Boots lets a pending shutdown notice that the guest was restarted.
	Boots       int       `json:"boots"`
	ISO         int64     `json:"iso,omitempty"`
	RescueUntil time.Time `json:"rescue_until,omitzero"`
	Backups     bool      `json:"backups,omitempty"`
	// UserData is a digest, and Keys are fingerprints. Neither can be read back [spec].
	UserData string   `json:"user_data,omitempty"`
	Keys     []string `json:"keys,omitempty"`

	IPv4        int64   `json:"ipv4,omitempty"`
	IPv6        int64   `json:"ipv6,omitempty"`
	Group       int64   `json:"group,omitempty"`
	Networks    []int64 `json:"networks,omitempty"`
	Volumes     []int64 `json:"volumes,omitempty"`
	FloatingIPs []int64 `json:"floating_ips,omitempty"`

	// rebuilds serves the events, and need not be stored.
	rebuilds int
}

func (s *server) ref() ref { return ref{s.ID, "server"} }

var servers = kind[*server]{
	noun: "server", plural: "servers", table: func(w *world) *table[*server] { return &w.Servers },
	duplicate: "server name is already used",
	checkName: func(name string) error {
		if !validate.IsHostName(name) {
			return refuse.InvalidField("name must be a valid hostname", "name") // [live]
		}
		return nil
	},
	filters: map[string]func(*call, *server) string{"status": func(c *call, s *server) string { return s.status(c) }},
}

func serverRoutes(r router) {
	servers.actionRoutes(r)
	servers.routes(r)
	onCreate(r, servers, createServer)
	onUpdate(r, servers, updateServer)
	onDelete(r, servers, deleteServer)
	r.on(http.MethodGet, "servers/*/metrics", notModelled)
}

// onServerAction serves an action that a lock on the server holds up.
func onServerAction[B any](r router, name string, handle func(*call, *server, B) (reply, error)) {
	onAction(r, servers, name, func(c *call, s *server, body B) (reply, error) {
		if err := c.serverLock(s.ID); err != nil {
			return failed(err)
		}
		return handle(c, s, body)
	})
}

func (s *server) kind(c *call) *serverType { return c.catalog().ServerTypes.get(s.Type) }

// slot is where the server keeps its one Primary IP of a family [live].
func (s *server) slot(family string) *int64 {
	if family == ipv4 {
		return &s.IPv4
	}
	return &s.IPv6
}

func (s *server) isPublic() bool { return s.IPv4 != 0 || s.IPv6 != 0 }

// status goes from initializing through starting to running [live].
func (s *server) status(c *call) string {
	switch {
	case c.busy(s.ref(), "create_server"):
		return "initializing"
	case c.busy(s.ref(), "rebuild_server"):
		return "rebuilding"
	case c.busy(s.ref(), "change_server_type"):
		return "migrating"
	case s.On && c.busy(s.ref(), "stop_server"):
		return "stopping"
	case s.On:
		return "running"
	case c.busy(s.ref(), "start_server", "reboot_server", "reset_server"):
		return "starting"
	default:
		return "off"
	}
}

func (s *server) mustBeOff(c *call) error {
	if s.status(c) != "off" {
		return refuse.Unprocessable("server_not_stopped", "Server must be offline for this action") // [live]
	}
	return nil
}

// renderIfAny renders a missing object as null.
func renderIfAny[T row](c *call, item T) any {
	var missing T
	if item == missing {
		return nil
	}
	return c.show(item)
}

func (s *server) render(c *call) obj {
	var window any
	if s.Backups {
		window = "22-02" // [spec]
	}
	return c.placed(s.Location, s.with(obj{
		"status": s.status(c), "server_type": c.show(s.kind(c)), "primary_disk_size": s.Disk,
		"image": renderIfAny(c, c.image(s.Image)), "iso": renderIfAny(c, c.catalog().ISOs.get(s.ISO)),
		"placement_group": renderIfAny(c, c.PlacementGroups.get(s.Group)),
		"public_net": obj{
			"ipv4": c.PrimaryIPs.get(s.IPv4).renderOnServer(), "ipv6": c.PrimaryIPs.get(s.IPv6).renderOnServer(),
			"floating_ips": unordered(c, s.FloatingIPs), "firewalls": unordered(c, c.renderFirewallsOf(s.ID)),
		},
		"private_net": unordered(c, lists.Each(s.Networks, func(id int64) obj {
			m := c.Networks.get(id).Members.Get(s.ID)
			return obj{"network": id, "ip": m.IP, "alias_ips": unordered(c, m.Aliases), "mac_address": m.MAC}
		})),
		"volumes":        unordered(c, s.Volumes),
		"load_balancers": c.balancersOf(func(t target) bool { return t.reaches(s) }),
		"rescue_enabled": !s.RescueUntil.IsZero(), "backup_window": window,
		"locked":           false, // Running actions do not set it [live].
		"protection":       obj{"delete": s.Protected, "rebuild": s.Protected},
		"outgoing_traffic": 0, "ingoing_traffic": 0, "included_traffic": s.kind(c).Offers.includedTraffic(s.Location),
	}))
}

func updateServer(c *call, s *server, body naming) (reply, error) {
	result, err := servers.update(c, s, body)
	if err == nil && body.Labels != nil {
		c.after(span{2, 2}, &matchSelectors{s.ID}) // [live]
	}
	return result, err
}

// deleteServer hides the server at once, and releases what it holds when the action ends [live].
func deleteServer(c *call, s *server) (reply, error) {
	if err := c.serverLock(s.ID); err != nil {
		return failed(err)
	}
	c.Servers.remove(s.ID)
	t := task{
		command: "delete_server", on: []ref{s.ref()}, sure: true,
		takes: span{5, 20}, effect: &releaseServer{s}, // [assumed]
	}
	if c.env.Strict(strictLateRelease) {
		t.lingers = span{2, 8} // A release can outlast the action [report].
	}
	return ok(obj{"action": c.start(t)})
}

type releaseServer struct {
	Server *server `json:"server"`
}

func (e *releaseServer) apply(c *call) error {
	s := e.Server
	for _, id := range []int64{s.IPv4, s.IPv6} {
		c.releasePrimaryIP(id, s.ID)
	}
	for _, id := range s.FloatingIPs { // Floating IPs and volumes remain [spec].
		if f := c.FloatingIPs.get(id); f != nil && f.Server == s.ID {
			f.Server = 0
		}
	}
	for _, id := range s.Volumes {
		if v := c.Volumes.get(id); v != nil && v.Server == s.ID {
			v.Server = 0
		}
	}
	for _, id := range s.Networks {
		c.dropMember(id, s.ID)
	}
	for _, f := range c.Firewalls.all() {
		f.Servers.Delete(s.ID)
	}
	for _, b := range c.Balancers.all() {
		kept := lists.Where(b.Targets, func(t target) bool { return t.Server.ID != s.ID }) // [assumed]
		if len(kept) < len(b.Targets) {
			b.Targets = kept
			c.touch(b.ref())
		}
	}
	c.leaveGroup(s)
	if s.Backups {
		c.dropBackups(s.ID) // [spec]
	}
	return nil
}
