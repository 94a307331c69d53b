package hetzner

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

type subnet struct {
	Range   netip.Prefix `json:"range"`
	Type    string       `json:"type"`
	Zone    string       `json:"zone"`
	VSwitch int64        `json:"vswitch,omitempty"`

	// searchFrom is an address below which none is free, if one is known.
	searchFrom netip.Addr
}

type subnetBody struct {
	Range   string `json:"ip_range"`
	Type    string `json:"type"`
	Zone    string `json:"network_zone"`
	VSwitch int64  `json:"vswitch_id"`
}

const subnetsPerNetwork = 50 // [live]

var (
	errOverlap  = refuse.Invalid("ip range overlaps with existing subnetwork or route")
	errNoSubnet = refuse.ServiceError("subnet not found") // A 422, not a 404 [live].
	errNoRoom   = refuse.Unprocessable("no_subnet_available", "no subnet or IP available")
)

func (n *network) subnetsByRange() []*subnet {
	return slices.SortedFunc(slices.Values(n.Subnets), func(a, b *subnet) int {
		return a.Range.Addr().Compare(b.Range.Addr())
	})
}

func (n *network) subnetAt(p netip.Prefix) *subnet {
	return lists.First(n.Subnets, func(s *subnet) bool { return s.Range == p })
}

func (n *network) subnetOf(address netip.Addr) *subnet {
	return lists.First(n.Subnets, func(s *subnet) bool { return s.Range.Contains(address) })
}

// obstacle is a subnet or route that overlaps the range. The default route overlaps nothing [live].
func (n *network) obstacle(p netip.Prefix) netip.Prefix {
	used := append(
		lists.Each(n.Subnets, func(s *subnet) netip.Prefix { return s.Range }),
		lists.Each(n.Routes, func(r route) netip.Prefix { return r.Destination })...,
	)
	return lists.First(used, func(other netip.Prefix) bool {
		return other == p || other.Bits() > 0 && p.Bits() > 0 && other.Overlaps(p)
	})
}

// freeRange is the first free /24, or else a smaller block [live].
func (n *network) freeRange() netip.Prefix {
	for bits := 24; bits <= 30; bits++ {
		for at := n.Range.Addr(); n.Range.Contains(at); {
			candidate := netip.PrefixFrom(at, bits)
			blocked := n.obstacle(candidate)
			if !blocked.IsValid() {
				return candidate
			}
			at = lastAddress(netip.PrefixFrom(at, min(bits, blocked.Bits()))).Next()
		}
	}
	return netip.Prefix{}
}

func (n *network) draftSubnet(c *call, body subnetBody) (*subnet, error) {
	s := &subnet{Range: parseRange(body.Range), Type: body.Type, Zone: body.Zone} // The type is kept as given [live].
	if body.Type == "vswitch" {
		s.VSwitch = body.VSwitch
	}
	if body.Range == "" {
		if s.Range = n.freeRange(); !s.Range.IsValid() {
			return nil, errNoRoom // [live]
		}
	}
	return s, cmp.Or(validate.OneOf("type", s.Type, "cloud", "server", "vswitch"), n.checkSubnet(c, s))
}

func (n *network) checkSubnet(c *call, s *subnet) error {
	switch {
	case !slices.ContainsFunc(c.catalog().Locations.rows, func(l *location) bool { return l.Zone == s.Zone }):
		return refuse.Invalid("network zone does not exist") // [live]
	case !covers(n.Range, s.Range) || s.Range.Bits() > 30:
		return refuse.Invalid("invalid subnetwork") // [live]
	case n.obstacle(s.Range).IsValid():
		return errOverlap // [live]
	case len(n.Subnets) > 0 && n.Subnets[0].Zone != s.Zone:
		return refuse.Invalid("subnetwork zones are not aligned") // [live]
	case len(n.Subnets) >= subnetsPerNetwork:
		return refuse.OverLimit("subnets_per_network", "subnet limit reached")
	case s.Type != "vswitch":
		return nil
	case s.VSwitch <= 0 || c.env.Conditions.Switches[switchNoVSwitch]:
		return refuse.ServiceError("vswitch not found") // Otherwise every id counts as the customer's [assumed].
	}
	for _, other := range append([]*network{n}, c.Networks.rows...) {
		if slices.ContainsFunc(other.Subnets, func(used *subnet) bool { return used.VSwitch == s.VSwitch }) {
			return refuse.Unprocessable("vswitch_id_already_used", "vswitch is already used") // [sdk]
		}
	}
	return nil
}

func startAddSubnet(c *call, n *network, body subnetBody) (reply, error) {
	s, err := n.draftSubnet(c, body)
	if err != nil {
		return failed(err)
	}
	return c.changeNetwork(n, "add_subnet", span{}, &addSubnet{n.ID, s})
}

type addSubnet struct {
	Network int64   `json:"network"`
	Subnet  *subnet `json:"subnet"`
}

func (e *addSubnet) check(c *call) error {
	return c.Networks.try(e.Network, func(n *network) error { return n.checkSubnet(c, e.Subnet) })
}

func (e *addSubnet) apply(c *call) error {
	return c.Networks.change(e.Network, func(n *network) { n.Subnets = append(n.Subnets, e.Subnet) })
}

func startDeleteSubnet(c *call, n *network, body rangeBody) (reply, error) {
	return c.changeNetwork(n, "delete_subnet", span{}, &deleteSubnet{n.ID, parseRange(body.Range)})
}

type deleteSubnet struct {
	Network int64        `json:"network"`
	Range   netip.Prefix `json:"range"`
}

func (e *deleteSubnet) check(c *call) error {
	return c.Networks.try(e.Network, func(n *network) error {
		if n.subnetAt(e.Range) == nil {
			return errNoSubnet
		}
		for address := range n.addresses() {
			if e.Range.Contains(address) {
				return errHasMembers // An alias counts too [live].
			}
		}
		return nil
	})
}

func (e *deleteSubnet) apply(c *call) error {
	return c.Networks.change(e.Network, func(n *network) { n.Subnets = lists.Without(n.Subnets, n.subnetAt(e.Range)) })
}
