package hetzner

import (
	"cmp"
	"net/http"
	"net/netip"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/records"
)

type network struct {
	base
	Range netip.Prefix `json:"range"`
	// Subnets are in the order of their creation.
	Subnets      []*subnet                   `json:"subnets,omitempty"`
	Routes       []route                     `json:"routes,omitempty"`
	ExposeRoutes bool                        `json:"expose_routes,omitempty"`
	Members      records.Map[int64, *member] `json:"members"`

	// holders indexes the members' addresses. It is built when first needed.
	holders map[netip.Addr]*member
}

var networks = kind[*network]{
	noun: "network", plural: "networks", table: func(w *world) *table[*network] { return &w.Networks },
	missing: "entity not found", guarded: "network is delete protected", looseSort: true, conflicts: true,
}

func networkRoutes(r router) {
	networks.actionRoutes(r)
	networks.routes(r)
	onCreate(r, networks, createNetwork)
	onUpdate(r, networks, updateNetwork)
	onDelete(r, networks, deleteNetwork)
	onAction(r, networks, "change_protection", networks.protect)
	onAction(r, networks, "change_ip_range", startWidenNetwork)
	onAction(r, networks, "add_subnet", startAddSubnet)
	onAction(r, networks, "delete_subnet", startDeleteSubnet)
	onAction(r, networks, "add_route", startAddRoute)
	onAction(r, networks, "delete_route", startDeleteRoute)
	r.on(http.MethodGet, "networks/*/members", onObject(networks.find, listMembers))
}

// gateway is the network's first host, and serves every subnet [live].
func (n *network) gateway() netip.Addr { return n.Range.Addr().Next() }

func (n *network) memberIDs(noun string) []int64 {
	return lists.Where(n.Members.Keys(), func(id int64) bool { return n.Members.Get(id).Type == noun })
}

func (n *network) render(c *call) obj {
	return n.with(obj{
		"ip_range": n.Range, "routes": unordered(c, n.Routes), "expose_routes_to_vswitch": n.ExposeRoutes,
		"subnets": lists.Each(n.subnetsByRange(), func(s *subnet) obj { // [live]
			return obj{
				"type": s.Type, "ip_range": s.Range, "network_zone": s.Zone,
				"gateway": n.gateway(), "vswitch_id": orNull(s.VSwitch),
			}
		}),
		"servers": n.memberIDs("server"), "load_balancers": n.memberIDs("load_balancer"), "protection": n.protection(),
	})
}

// parseRange reads an IPv4 range with no host bits. Anything else is the zero value.
func parseRange(text string) netip.Prefix {
	p, err := netip.ParsePrefix(text)
	if err != nil || !p.Addr().Is4() || p != p.Masked() {
		return netip.Prefix{}
	}
	return p
}

func covers(outer, inner netip.Prefix) bool {
	return inner.IsValid() && outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
}

func lastAddress(p netip.Prefix) netip.Addr {
	a := p.Addr().As4()
	for bit := p.Bits(); bit < 32; bit++ {
		a[bit/8] |= 0x80 >> (bit % 8)
	}
	return netip.AddrFrom4(a)
}

func isPrivate(p netip.Prefix) bool {
	return slices.ContainsFunc([]string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"}, func(private string) bool {
		return covers(netip.MustParsePrefix(private), p)
	})
}

// checkNetworkRange wants a private /24 or larger [live].
func checkNetworkRange(p netip.Prefix) error {
	if !isPrivate(p) || p.Bits() > 24 {
		return errBadRange
	}
	return nil
}

var (
	errBadRange   = refuse.Invalid("invalid ip range")
	errHasMembers = refuse.ServiceError("network has attached resources")
)

// createNetwork has no action, and lets two networks share a range [live].
func createNetwork(c *call, body struct {
	Name         string       `json:"name"`
	Labels       label.Set    `json:"labels"`
	Range        string       `json:"ip_range"`
	Subnets      []subnetBody `json:"subnets"`
	Routes       []routeBody  `json:"routes"`
	ExposeRoutes bool         `json:"expose_routes_to_vswitch"`
}) (reply, error) {
	n := &network{Range: parseRange(body.Range), ExposeRoutes: body.ExposeRoutes}
	if err := cmp.Or(checkNetworkRange(n.Range), networks.admit(c, body.Name)); err != nil {
		return failed(err)
	}
	for _, wanted := range body.Subnets {
		s, err := n.draftSubnet(c, wanted)
		if err != nil {
			return failed(err)
		}
		n.Subnets = append(n.Subnets, s)
	}
	for _, wanted := range body.Routes {
		if err := n.checkRoute(wanted.route()); err != nil {
			return failed(err)
		}
		n.Routes = append(n.Routes, wanted.route())
	}
	n.base = c.newBase(body.Name, body.Labels)
	c.Networks.add(n)
	return created(obj{"network": n})
}

func updateNetwork(c *call, n *network, body struct {
	naming
	ExposeRoutes *bool `json:"expose_routes_to_vswitch"`
}) (reply, error) {
	result, err := networks.update(c, n, body.naming)
	if err == nil {
		set(&n.ExposeRoutes, body.ExposeRoutes)
	}
	return result, err
}

// deleteNetwork succeeds with members attached, which lose it at once [live].
func deleteNetwork(c *call, n *network) (reply, error) {
	for id := range n.Members.All {
		c.dropMember(n.ID, id)
	}
	c.Networks.remove(n.ID)
	return noContent()
}

// changeNetwork starts a change. Changes queue, and only routes take time, and only with members [live].
func (c *call) changeNetwork(n *network, command string, takes span, e effect) (reply, error) {
	if err := c.conflict(networks.noun, n.ID); err != nil {
		return failed(err)
	}
	t := task{command: command, on: []ref{networks.ref(n.ID)}, effect: e}
	if n.Members.Len() > 0 && takes != (span{}) {
		t.takes, t.queue = takes, &n.QueueEnd
	}
	return c.accept(t)
}

type rangeBody struct {
	Range string `json:"ip_range"`
}

func startWidenNetwork(c *call, n *network, body rangeBody) (reply, error) {
	return c.changeNetwork(n, "change_ip_range", span{}, &widenNetwork{n.ID, parseRange(body.Range)})
}

type widenNetwork struct {
	Network int64        `json:"network"`
	Range   netip.Prefix `json:"range"`
}

func (e *widenNetwork) check(c *call) error {
	return c.Networks.try(e.Network, func(n *network) error {
		if e.Range.Addr() != n.Range.Addr() || e.Range.Bits() >= n.Range.Bits() || !isPrivate(e.Range) {
			return errBadRange // It must grow from the same base [live].
		}
		if n.Members.Len() > 0 {
			return errHasMembers // [live]
		}
		return nil
	})
}

func (e *widenNetwork) apply(c *call) error {
	return c.Networks.change(e.Network, func(n *network) { n.Range = e.Range })
}
