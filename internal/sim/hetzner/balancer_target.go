package hetzner

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

// target is a server, a label selector or an address. It cannot be updated [spec].
type target struct {
	Type   string `json:"type"`
	Server struct {
		ID int64      `json:"id"`
		IP netip.Addr `json:"ip,omitzero"`
	} `json:"server,omitzero"`
	Selector *label.Text `json:"label_selector,omitempty"`
	Address  struct {
		IP netip.Addr `json:"ip"`
	} `json:"ip,omitzero"`
	Private bool `json:"use_private_ip,omitempty"`
}

func (t target) validate() error {
	if t.Type == "label_selector" && t.Selector == nil || t.Type == "ip" && !t.Address.IP.IsValid() {
		return refuse.MissingField(t.Type)
	}
	return validate.OneOf("type", t.Type, "server", "label_selector", "ip")
}

func (t target) key() string {
	switch t.Type {
	case "server":
		return "server " + decimal(t.Server.ID)
	case "ip":
		return "ip " + t.Address.IP.String()
	default:
		return "label_selector " + t.Selector.Selector
	}
}

func (t target) isPublic() bool { return !t.Private && !t.Address.IP.IsPrivate() }

func (t target) reaches(s *server) bool {
	return t.Type == "server" && t.Server.ID == s.ID || t.Type == "label_selector" && t.Selector.Matches(s.Labels)
}

func (b *balancer) has(t target) bool {
	return slices.ContainsFunc(b.Targets, func(other target) bool { return other.key() == t.key() })
}

// addressOf is where the load balancer reaches a server, if it can.
func (b *balancer) addressOf(c *call, s *server, private bool) netip.Addr {
	if n := c.Networks.get(b.Network); private && n != nil && n.Members.Get(s.ID) != nil {
		return n.Members.Get(s.ID).IP
	}
	if p := c.PrimaryIPs.get(s.IPv4); !private && p != nil {
		return p.host()
	}
	return netip.Addr{}
}

func (b balancer) checkTarget(c *call, t target) error {
	switch {
	case b.has(t):
		return refuse.Unprocessable("target_already_defined", "target is already defined") // [spec]
	case t.Private && b.Network == 0:
		return errNoBalancerRoute // [spec]
	case t.isPublic() && !b.Public:
		return refuse.Unprocessable("load_balancer_public_interface_disabled",
			"load balancer public interface is disabled, cannot add target using public IP") // [tests]
	}
	b.Targets = append(slices.Clone(b.Targets), t)
	switch t.Type {
	case "server":
		return cmp.Or(b.checkServerTarget(c, t), b.withinLimits(c))
	case "ip":
		return cmp.Or(b.checkAddressTarget(c, t.Address.IP), b.withinLimits(c))
	default:
		return b.withinLimits(c)
	}
}

func (b *balancer) checkServerTarget(c *call, t target) error {
	s, err := servers.byID(c, t.Server.ID)
	if err != nil {
		return err
	}
	address := b.addressOf(c, s, t.Private)
	switch {
	case t.Private && (!address.IsValid() || c.busyWith(s.ref(), b.Network, "attach_to_network")):
		return refuse.Unprocessable( // [spec]
			"resolve_cloud_private_targets_error", "server is not attached to the network of the Load Balancer",
		)
	case t.Server.IP.IsValid() && !c.owns(s, t.Server.IP):
		return refuse.Unprocessable("ip_not_assigned_to_server", "IP is not assigned to the server") // [spec]
	case !address.IsValid() && !t.Server.IP.IsValid():
		return refuse.Unprocessable("resolve_cloud_public_targets_error", "server has no public IPv4") // [spec]
	case c.place(s.Location).Zone != c.place(b.Location).Zone:
		return refuse.InvalidField("server is in another network zone", "server") // [assumed]
	}
	return nil
}

func (c *call) owns(s *server, address netip.Addr) bool {
	return slices.ContainsFunc(lists.Each([]int64{s.IPv4, s.IPv6}, c.PrimaryIPs.get), func(p *primaryIP) bool {
		return p != nil && p.Range.Contains(address)
	})
}

// checkAddressTarget takes any other public address for a dedicated server of the customer [assumed].
func (b *balancer) checkAddressTarget(c *call, address netip.Addr) error {
	n := c.Networks.get(b.Network)
	switch {
	case slices.ContainsFunc(c.PrimaryIPs.rows, func(p *primaryIP) bool { return p.Range.Contains(address) }):
		return refuse.Unprocessable("cloud_resource_ip_not_allowed", "IP belongs to a cloud resource") // [report]
	case !address.IsPrivate():
		return nil
	case n == nil || !slices.ContainsFunc(n.Subnets, func(s *subnet) bool { return s.Type == "vswitch" }):
		return refuse.Unprocessable("network_has_no_vswitch_subnet", "network has no vSwitch subnet") // [spec]
	case valueOr(n.subnetOf(address), subnet{}).Type != "vswitch":
		return refuse.Unprocessable("ip_not_in_vswitch_subnet", "IP is not in the vSwitch subnet") // [spec]
	}
	return nil
}

// health follows the power alone: no guest runs, and nothing is probed [assumed].
func (b *balancer) health(status string) []obj {
	return lists.Each(b.Services, func(s service) obj { return obj{"listen_port": s.Listen, "status": status} })
}

func (b *balancer) renderServerTarget(c *call, t target, s *server) obj {
	address, status := t.Server.IP, "unhealthy"
	if !address.IsValid() {
		address = b.addressOf(c, s, t.Private)
	}
	if s.On && address.IsValid() {
		status = "healthy"
	}
	return obj{
		"type": "server", "server": obj{"id": s.ID, "ip": address},
		"use_private_ip": t.Private, "health_status": b.health(status),
	}
}

func (b *balancer) renderTarget(c *call, t target) obj {
	switch t.Type {
	case "ip":
		return obj{"type": t.Type, "ip": t.Address, "health_status": b.health("unknown")}
	case "server":
		s := valueOr(c.Servers.get(t.Server.ID), server{base: base{ID: t.Server.ID}}) // It may be being deleted.
		return b.renderServerTarget(c, t, &s)
	}
	matched := lists.Where(c.Servers.rows, func(s *server) bool {
		return t.reaches(s) && b.addressOf(c, s, t.Private).IsValid()
	})
	return obj{
		"type": t.Type, "label_selector": t.Selector, "use_private_ip": t.Private,
		"targets": lists.Each(matched, func(s *server) obj { return b.renderServerTarget(c, t, s) }),
	}
}

// balancersOf lists the load balancers with a target that passes the test.
func (c *call) balancersOf(match func(target) bool) []int64 {
	users := lists.Where(c.Balancers.rows, func(b *balancer) bool { return slices.ContainsFunc(b.Targets, match) })
	return lists.Each(users, func(b *balancer) int64 { return b.ID })
}

type addTarget struct {
	Balancer int64  `json:"load_balancer"`
	Target   target `json:"target"`
}

func (e *addTarget) check(c *call) error {
	return c.Balancers.try(e.Balancer, func(b *balancer) error { return b.checkTarget(c, e.Target) })
}

func (e *addTarget) apply(c *call) error {
	return c.Balancers.change(e.Balancer, func(b *balancer) { b.Targets = append(b.Targets, e.Target) })
}

type removeTarget addTarget

func (e *removeTarget) check(c *call) error {
	return c.Balancers.try(e.Balancer, func(b *balancer) error {
		if !b.has(e.Target) {
			return refuse.Unprocessable("load_balancer_target_not_found", "target not found") // [tests]
		}
		return nil
	})
}

func (e *removeTarget) apply(c *call) error {
	return c.Balancers.change(e.Balancer, func(b *balancer) {
		b.Targets = lists.Where(b.Targets, func(t target) bool { return t.key() != e.Target.key() })
	})
}
