package hetzner

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

// member is a server or load balancer in a network. It holds its addresses from
// the moment that the attachment is accepted [live].
type member struct {
	Type    string       `json:"type"`
	IP      netip.Addr   `json:"ip"`
	Aliases []netip.Addr `json:"aliases,omitempty"`
	MAC     string       `json:"mac,omitempty"`
}

type attachBody struct {
	Network int64    `json:"network"`
	IP      string   `json:"ip"`
	Range   string   `json:"ip_range"`
	Aliases []string `json:"alias_ips"`
}

var (
	errAddressTaken = refuse.Unprocessable("ip_not_available", "IP not available")
	errNoMember     = refuse.ServiceError("resource not found") // A 422, not a 404 [live].
)

func (n *network) addresses() map[netip.Addr]*member {
	if n.holders == nil {
		n.holders = map[netip.Addr]*member{}
		for _, m := range n.Members.All {
			n.hold(m)
		}
	}
	return n.holders
}

func (n *network) hold(m *member) {
	for _, address := range append([]netip.Addr{m.IP}, m.Aliases...) {
		n.addresses()[address] = m
	}
}

func (n *network) release(m *member) {
	for _, address := range append([]netip.Addr{m.IP}, m.Aliases...) {
		delete(n.addresses(), address)
		if s := n.subnetOf(address); s != nil && address.Less(s.searchFrom) {
			s.searchFrom = address
		}
	}
}

// checkAddress judges an address that a client chose for a member.
func (n *network) checkAddress(address netip.Addr, owner *member) error {
	s, holder := n.subnetOf(address), n.addresses()[address]
	switch {
	case s == nil || address == n.gateway() || address == publicGateway:
		return errNoRoom // Only the network's first host is a gateway, not each subnet's [live].
	case address == s.Range.Addr() || address == lastAddress(s.Range) || holder != nil && holder != owner:
		return errAddressTaken // [live]
	}
	return nil
}

// lastSubnet takes an attachment that names no address or range [live]. Whether
// "last" is the newest or the highest is not known [assumed].
func (n *network) lastSubnet(c *call) *subnet {
	candidates := n.Subnets
	if c.env.Strict(strictHighestSubnet) {
		candidates = n.subnetsByRange()
	}
	for _, s := range slices.Backward(candidates) {
		if s.Type != "vswitch" {
			return s
		}
	}
	return nil
}

// lowestFree is the address that the API picks in a subnet [tests].
func (n *network) lowestFree(s *subnet, spare []netip.Addr) (netip.Addr, error) {
	if !s.searchFrom.IsValid() {
		s.searchFrom = s.Range.Addr()
	}
	for s.Range.Contains(s.searchFrom) && n.checkAddress(s.searchFrom, nil) != nil {
		s.searchFrom = s.searchFrom.Next()
	}
	return n.firstFree(s, spare, s.searchFrom, netip.Addr.Next)
}

func (n *network) firstFree(
	s *subnet, spare []netip.Addr, from netip.Addr, step func(netip.Addr) netip.Addr,
) (netip.Addr, error) {
	for address := from; s.Range.Contains(address); address = step(address) {
		if n.checkAddress(address, nil) == nil && !slices.Contains(spare, address) {
			return address, nil
		}
	}
	return netip.Addr{}, errNoRoom
}

func parseAddresses(field string, texts ...string) ([]netip.Addr, error) {
	addresses := make([]netip.Addr, len(texts))
	for i, text := range texts {
		var err error
		if addresses[i], err = netip.ParseAddr(text); err != nil {
			return nil, refuse.InvalidField("Not a valid IP address.", field)
		}
	}
	return addresses, nil
}

func (n *network) checkAliases(m *member, aliases []netip.Addr) error {
	if repeats(append([]netip.Addr{m.IP}, aliases...)) {
		return errNoRoom // [live]
	}
	return cmp.Or(lists.Each(aliases, func(alias netip.Addr) error { return n.checkAddress(alias, m) })...)
}

// draftMember chooses and checks the addresses of a new member, and reserves nothing.
func (n *network) draftMember(c *call, body attachBody, location string) (*member, error) {
	aliases, err := parseAddresses("alias_ips", body.Aliases...)
	if err != nil {
		return nil, err
	}
	m := &member{Aliases: aliases}
	if m.IP, err = n.pickAddress(c, body, aliases); err != nil {
		return nil, err
	}
	// The zone has to fit [spec], though the API was not seen to check it [live].
	if c.env.Strict(strictSpec) && n.subnetOf(m.IP).Zone != c.place(location).Zone {
		return nil, errNoRoom
	}
	return m, n.checkAliases(m, aliases)
}

func (n *network) pickAddress(c *call, body attachBody, aliases []netip.Addr) (netip.Addr, error) {
	s := n.lastSubnet(c)
	if body.Range != "" {
		if s = n.subnetAt(parseRange(body.Range)); s == nil {
			return netip.Addr{}, errNoSubnet
		}
	}
	if s == nil {
		return netip.Addr{}, errNoRoom // [live]
	}
	if body.IP == "" {
		if c.env.OtherPicks() {
			return n.firstFree(s, aliases, lastAddress(s.Range), netip.Addr.Prev)
		}
		return n.lowestFree(s, aliases)
	}
	chosen, err := parseAddresses("ip", body.IP)
	if err != nil {
		return netip.Addr{}, err
	}
	if body.Range != "" && !s.Range.Contains(chosen[0]) {
		return netip.Addr{}, refuse.ServiceError("ip not in ip range") // [live]
	}
	return chosen[0], n.checkAddress(chosen[0], nil)
}

func (n *network) admit(holder ref, m *member) {
	m.Type = holder.Type
	n.Members.Set(holder.ID, m)
	n.hold(m)
}

func (c *call) dropMember(networkID, id int64) {
	if n := c.Networks.get(networkID); n != nil && n.Members.Get(id) != nil {
		n.release(n.Members.Get(id))
		n.Members.Delete(id)
	}
	if s := c.Servers.get(id); s != nil {
		s.Networks = lists.Without(s.Networks, networkID)
	}
	if b := c.Balancers.get(id); b != nil && b.Network == networkID {
		b.loseNetwork()
	}
}

// membership is a member in its network.
type membership struct {
	Network int64 `json:"network"`
	Member  int64 `json:"member"`
}

func (e membership) exists(c *call) error {
	return c.Networks.try(e.Network, func(n *network) error {
		if n.Members.Get(e.Member) == nil {
			return errNoMember
		}
		return nil
	})
}

type joinNetwork struct{ membership }

func (e *joinNetwork) check(c *call) error { return e.exists(c) }
func (e *joinNetwork) apply(*call) error   { return nil }
func (e *joinNetwork) undo(c *call)        { c.dropMember(e.Network, e.Member) }

type leaveNetwork struct{ membership }

func (e *leaveNetwork) apply(c *call) error {
	c.dropMember(e.Network, e.Member)
	return nil
}

type memberEntry struct {
	n  *network
	id int64
}

func (e memberEntry) render(c *call) obj {
	m, status := e.n.Members.Get(e.id), "ok"
	switch { // [live]
	case c.busyWith(ref{e.id, m.Type}, e.n.ID, "detach_from_network") ||
		c.busy(ref{e.id, m.Type}, "delete_server", "delete_load_balancer"):
		status = "detaching"
	case c.busyWith(ref{e.id, m.Type}, e.n.ID, "attach_to_network"):
		status = "attaching"
	case c.busy(networks.ref(e.n.ID)):
		status = "updating"
	}
	return obj{
		"type": m.Type, "id": e.id, "ip": m.IP, "alias_ips": unordered(c, m.Aliases),
		"subnet": e.n.subnetOf(m.IP).Range, "status": status,
	}
}

func listMembers(c *call, n *network, _ none) (reply, error) {
	if !c.env.Since(eraNetworkMembers) {
		return failed(errNoRoute)
	}
	entries := lists.Each(n.Members.Keys(), func(id int64) memberEntry { return memberEntry{n, id} })
	for _, parameter := range []string{"type", "status", "subnet"} {
		if wanted := c.req.Query[parameter]; len(wanted) > 0 { // [sdk]
			entries = lists.Where(entries, func(e memberEntry) bool {
				return slices.Contains(wanted, text(e.render(c)[parameter]))
			})
		}
	}
	return page(c, "members", entries, maxPerPage)
}
