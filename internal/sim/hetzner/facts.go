package hetzner

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// eventful is an object with more facts than its settings.
type eventful interface {
	addFacts(c *call, facts *kernel.Facts)
}

// factsOf describes an object and its parts, or nothing if it is gone.
func (c *call) factsOf(object ref) []kernel.Facts {
	item := c.tableOf(object.Type).item(object.ID)
	if item == nil {
		return nil
	}
	all := lists.Each(c.entriesOf(object.Type, item, true), func(e *entry) kernel.Facts {
		return kernel.Facts{
			Ref: e.Ref(), Name: e.Name, Parent: e.Parent, Labels: e.Labels, Settings: e.Settings,
			Protected: e.Settings["protected"] != "",
			HoldsData: slices.Contains([]string{"volume", "image", "storage_box", "storage_box_snapshot"}, e.Kind),
		}
	})
	if more, has := item.(eventful); has {
		more.addFacts(c, &all[0])
	}
	return all
}

func (s *server) isUp(c *call) bool { return s.On && !c.busy(s.ref(), "rebuild_server") }

func (s *server) addFacts(c *call, facts *kernel.Facts) {
	made := !c.busy(s.ref(), "create_server")
	facts.Running, facts.HoldsData, facts.Boots, facts.Wipes = s.isUp(c), made, s.Boots, s.rebuilds
	var public []*block
	for _, p := range lists.Without(lists.Each([]int64{s.IPv4, s.IPv6}, c.PrimaryIPs.get), nil) {
		facts.Interfaces, public = append(facts.Interfaces, "public "+p.family()), append(public, &p.block)
	}
	for _, f := range lists.Without(lists.Each(s.FloatingIPs, c.FloatingIPs.get), nil) {
		public = append(public, &f.block)
	}
	facts.Addresses = lists.Each(public, (*block).address)
	for _, n := range lists.Each(s.Networks, c.Networks.get) {
		facts.Interfaces = append(facts.Interfaces, "network "+n.Range.String())
		facts.Addresses = append(facts.Addresses, n.Members.Get(s.ID).privateAddresses()...)
	}
	covering := c.firewallsOf(s.ID)
	if made {
		facts.OpenPorts = openPorts(public, covering)
	}
	for _, f := range covering {
		if f.Servers.Get(s.ID) {
			facts.Settings["firewalls"] += decimal(f.ID) + " "
		} else {
			facts.SelectedBy = append(facts.SelectedBy, firewalls.ref(f.ID).common())
		}
	}
	for _, id := range c.balancersOf(func(t target) bool { return t.Selector != nil && t.reaches(s) }) {
		facts.SelectedBy = append(facts.SelectedBy, balancers.ref(id).common())
	}
}

// openPorts counts a firewall from the moment that the API lists it on the server.
func openPorts(public []*block, covering []*firewall) (open []kernel.PortRange) {
	if len(public) > 0 && len(covering) == 0 {
		return kernel.EveryPort()
	}
	isAnywhere := func(source string) bool {
		p, _ := netip.ParsePrefix(source) // What is no range is not anywhere.
		return kernel.IsAnywhere(p) && slices.ContainsFunc(public, func(b *block) bool {
			return b.Range.Addr().Is4() == p.Addr().Is4()
		})
	}
	for _, f := range covering {
		for _, r := range f.Rules {
			hasPorts := r.Protocol == "tcp" || r.Protocol == "udp"
			if r.Direction == "in" && hasPorts && slices.ContainsFunc(r.Sources, isAnywhere) {
				open = append(open, r.ports())
			}
		}
	}
	return open
}

func (r rule) ports() kernel.PortRange {
	from, to, isRange := strings.Cut(valueOr(r.Port, ""), "-")
	if !isRange {
		to = from
	}
	low, lowErr := strconv.Atoi(from)
	high, highErr := strconv.Atoi(to)
	if lowErr != nil || highErr != nil { // It is "any".
		low, high = 1, kernel.LastPort
	}
	return kernel.PortRange{Protocol: r.Protocol, From: low, To: high}
}

func (b *block) address() kernel.Address { return kernel.Address{Text: b.String(), Public: true} }

func (m *member) privateAddresses() []kernel.Address {
	return lists.Each(append([]netip.Addr{m.IP}, m.Aliases...), func(a netip.Addr) kernel.Address {
		return kernel.Address{Text: a.String()}
	})
}

func (b *block) addFacts(_ *call, facts *kernel.Facts) {
	facts.Addresses = []kernel.Address{b.address()}
}

// addFacts takes a target that is a bare address for one that runs.
func (b *balancer) addFacts(c *call, facts *kernel.Facts) {
	if b.Public {
		facts.Addresses = lists.Each(b.blocks(c), func(own *block) kernel.Address {
			return kernel.Address{Text: own.host().String(), Public: true}
		})
	}
	if n := c.Networks.get(b.Network); n != nil {
		facts.Addresses = append(facts.Addresses, n.Members.Get(b.ID).privateAddresses()...)
	}
	isAddress := func(t target) bool { return t.Type == "ip" }
	if len(valueOr(c.pools[b.ID], pool{}).running) > 0 || slices.ContainsFunc(b.Targets, isAddress) {
		facts.Serving = lists.Each(b.Services, func(s service) string { return "port " + text(s.Listen) })
	}
}

func (b *storageBox) addFacts(_ *call, facts *kernel.Facts) { facts.Wipes = b.rollbacks }

// aimOf is the object that a write's path names or, for a create, that its answer holds.
func (c *call) aimOf(result reply) kernel.Ref {
	for _, key := range sortedKeys(result.body) {
		if made, is := result.body[key].(*rrset); is {
			return rrsetRef(made.Zone, made.Name, made.Type)
		} else if made, is := result.body[key].(describable); is && len(c.args) == 0 {
			return ref{made.meta().ID, key}.common()
		}
	}
	for _, part := range []string{"subaccount", "snapshot"} {
		if made, is := result.body[part].(obj); is {
			return kernel.Ref{Kind: partRef(part, 0).Type, ID: text(made["id"])}
		}
	}
	if made, is := result.body[images.noun].(*image); is {
		return images.ref(made.ID).common()
	}
	segments := strings.Split(strings.Trim(c.req.Path, "/"), "/")
	switch {
	case len(c.args) == 3 && segments[2] == "rrsets":
		return rrsetRef(c.aimed.ID, c.args[1], c.args[2])
	case len(c.args) == 2:
		return partRef(strings.TrimSuffix(segments[2], "s"), idOrName(c.args[1]).id()).common()
	}
	return c.aimed.common()
}
