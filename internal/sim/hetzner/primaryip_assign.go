package hetzner

import (
	"cmp"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

// primaryIPMove is "a few seconds" [live].
var primaryIPMove = span{2, 5}

// idleAssignee finds a server whose Primary IPs may change: it has to be off [live].
func (c *call) idleAssignee(id int64) (*server, error) {
	s := c.Servers.get(id)
	if s == nil {
		return nil, refuse.NotFound("resource not found") // [live]
	}
	return s, cmp.Or(c.serverLock(id), s.mustBeOff(c))
}

func (s *server) lacks(c *call, family string) error {
	if *s.slot(family) != 0 {
		return c.specOr(
			refuse.Unprocessable("server_has_"+family, "server already has an "+family+" address"), // [spec]
			refuse.OverLimit("primary_ip_assignments", "assignment limit reached"),                 // [live]
		)
	}
	return nil
}

func startAssignPrimaryIP(c *call, p *primaryIP, body struct {
	Assignee int64  `json:"assignee_id"`
	Type     string `json:"assignee_type"`
}) (reply, error) {
	_, err := c.idleAssignee(body.Assignee)
	if err := cmp.Or(validate.OneOf("assignee_type", body.Type, "server"), err); err != nil {
		return failed(err)
	}
	if c.busy(primaryIPs.ref(p.ID), "assign_primary_ip") {
		return failed(refuse.LockedKind(primaryIPs.noun)) // [assumed]
	}
	return c.accept((&assignPrimaryIP{IP: p.ID, Server: body.Assignee}).task())
}

type assignPrimaryIP struct {
	IP     int64 `json:"ip"`
	Server int64 `json:"server"`
	// New marks the assignment that is part of the IP's creation.
	New bool `json:"new,omitempty"`
}

func (e *assignPrimaryIP) task() task {
	return task{
		command: "assign_primary_ip", on: []ref{primaryIPs.ref(e.IP), servers.ref(e.Server)},
		takes: primaryIPMove, effect: e,
	}
}

func (e *assignPrimaryIP) check(c *call) error {
	p, s := c.PrimaryIPs.get(e.IP), c.Servers.get(e.Server)
	switch {
	case p == nil || s == nil:
		return errGone
	case p.Assignee.ID != 0:
		// There is no direct move [live].
		return refuse.Unprocessable("primary_ip_already_assigned", "Primary IP is already assigned")
	case p.Location != s.Location:
		return refuse.ServiceError("Resource and Primary IP are in different locations") // [live]
	}
	return s.lacks(c, p.family())
}

func (e *assignPrimaryIP) apply(c *call) error {
	p := c.PrimaryIPs.get(e.IP)
	p.Assignee, *c.Servers.get(e.Server).slot(p.family()) = servers.ref(e.Server), p.ID
	return nil
}

func (e *assignPrimaryIP) undo(c *call) {
	if p := c.PrimaryIPs.get(e.IP); p != nil && e.New {
		c.dropPrimaryIP(p)
	}
}

func startUnassignPrimaryIP(c *call, p *primaryIP, _ none) (reply, error) {
	holder := p.Assignee
	switch {
	case holder.ID == 0:
		return failed(refuse.ServiceError( // [assumed]
			"Primary IP with ID " + decimal(p.ID) + " is not assigned to any resource",
		))
	case holder.Type != servers.noun:
		return failed(refuse.Unprocessable("unsupported_error", "a Load Balancer keeps its Primary IPs")) // [sdk]
	case !c.Servers.has(holder.ID) || c.busy(primaryIPs.ref(p.ID), "unassign_primary_ip"):
		return failed(refuse.LockedKind(primaryIPs.noun)) // It is being released already [assumed].
	}
	if _, err := c.idleAssignee(holder.ID); err != nil {
		return failed(err)
	}
	if p.family() == ipv4 &&
		len(c.balancersOf(func(t target) bool { return t.Server.ID == holder.ID && t.isPublic() })) > 0 {
		return failed(refuse.Unprocessable( // [spec]
			"server_is_load_balancer_target", "server is a target of a Load Balancer",
		))
	}
	return c.accept(task{
		command: "unassign_primary_ip", on: []ref{primaryIPs.ref(p.ID), holder},
		takes: primaryIPMove, effect: &unassignPrimaryIP{p.ID, holder.ID},
	})
}

type unassignPrimaryIP struct {
	IP     int64 `json:"ip"`
	Server int64 `json:"server"`
}

func (e *unassignPrimaryIP) apply(c *call) error {
	return c.PrimaryIPs.change(e.IP, func(p *primaryIP) {
		if p.Assignee.ID != e.Server {
			return
		}
		if s := c.Servers.get(e.Server); s != nil {
			*s.slot(p.family()) = 0
		}
		p.Assignee, p.AutoDelete = ref{}, false // Unassigning turns auto_delete off [live].
	})
}
