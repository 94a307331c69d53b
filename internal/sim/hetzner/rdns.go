package hetzner

import (
	"cmp"
	"fmt"
	"net/netip"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

const (
	ipv4 = "ipv4"
	ipv6 = "ipv6"
)

// block is a public IPv4 address or IPv6 network with its reverse DNS.
type block struct {
	Range netip.Prefix `json:"range"`
	// Pointers are the names that a client set, by address.
	Pointers map[string]string `json:"pointers,omitempty"`
}

func (b *block) family() string {
	if b.Range.Addr().Is4() {
		return ipv4
	}
	return ipv6
}

func (b *block) String() string {
	if b.family() == ipv4 {
		return b.Range.Addr().String()
	}
	return b.Range.String()
}

// host is the address that a server or load balancer uses.
func (b *block) host() netip.Addr {
	if b.family() == ipv4 {
		return b.Range.Addr()
	}
	return b.Range.Addr().Next()
}

// hostPointer is never empty for IPv4, which falls back to a default [live].
func (b *block) hostPointer() string {
	if name := b.Pointers[b.host().String()]; name != "" || b.family() == ipv6 {
		return name
	}
	a := b.host().As4()
	return fmt.Sprintf("static.%d.%d.%d.%d.clients.your-server.de", a[3], a[2], a[1], a[0])
}

func (b *block) renderPointers() []obj {
	if b.family() == ipv4 {
		return []obj{{"ip": b.String(), "dns_ptr": b.hostPointer()}}
	}
	return lists.Each(sortedKeys(b.Pointers), func(ip string) obj { return obj{"ip": ip, "dns_ptr": b.Pointers[ip]} })
}

type pointerBody struct {
	IP   string           `json:"ip"`
	Name nullable[string] `json:"dns_ptr"`
}

// address is the same for the long and the short form of IPv6 [live].
func (b pointerBody) address() netip.Addr {
	address, _ := netip.ParseAddr(b.IP) // validate has refused what does not parse.
	return address
}

func (b pointerBody) validate() error {
	if !b.address().IsValid() {
		return refuse.InvalidField("Not a valid IP address.", "ip")
	}
	if name := b.Name.value; name != nil && (!validate.IsHostName(*name) || !strings.Contains(*name, ".")) {
		return refuse.InvalidField("Not a valid host name.", "dns_ptr") // It needs a dot, but no final one [live].
	}
	return nil
}

func (c *call) changePointer(b *block, body pointerBody, owner ref) (reply, error) {
	if !body.Name.present && c.env.Since(eraExplicitNull) {
		return failed(refuse.MissingField("dns_ptr"))
	}
	if b == nil || !b.Range.Contains(body.address()) {
		return failed(refuse.ServiceError("IP address does not belong to the subnet")) // [live]
	}
	return c.accept(task{
		command: "change_dns_ptr", on: []ref{owner}, takes: span{5, 11}, // [live]
		effect: &setPointer{owner.Type, owner.ID, body.address(), valueOr(body.Name.value, "")},
	})
}

// changeServerPointer changes the entry of the server's Primary or Floating IP, which owns the action [live].
func changeServerPointer(c *call, s *server, body pointerBody) (reply, error) {
	owners := []ref{primaryIPs.ref(s.IPv4), primaryIPs.ref(s.IPv6)}
	for _, owner := range append(owners, lists.Each(s.FloatingIPs, floatingIPs.ref)...) {
		if b := c.blockOf(owner, body.address()); b != nil {
			return c.changePointer(b, body, owner)
		}
	}
	return failed(refuse.NotFound(fmt.Sprintf("Server with ID %d not found", s.ID))) // For a foreign address [live].
}

// blockOf is the owner's block that holds an address, or nil. An owner with no type may be of any.
func (c *call) blockOf(owner ref, address netip.Addr) *block {
	var blocks []*block
	may := func(noun string) bool { return cmp.Or(owner.Type, noun) == noun }
	if p := c.PrimaryIPs.get(owner.ID); p != nil && may(primaryIPs.noun) {
		blocks = append(blocks, &p.block)
	}
	if f := c.FloatingIPs.get(owner.ID); f != nil && may(floatingIPs.noun) {
		blocks = append(blocks, &f.block)
	}
	if b := c.Balancers.get(owner.ID); b != nil && may(balancers.noun) {
		blocks = append(blocks, b.blocks(c)...)
	}
	return lists.First(blocks, func(b *block) bool { return b.Range.Contains(address) })
}

type setPointer struct {
	// Kind is missing in older data, where the id is enough.
	Kind  string     `json:"kind,omitempty"`
	Owner int64      `json:"owner"`
	IP    netip.Addr `json:"ip"`
	Name  string     `json:"name"`
}

func (e *setPointer) apply(c *call) error {
	b := c.blockOf(ref{e.Owner, e.Kind}, e.IP)
	if b == nil {
		return errGone
	}
	b.point(e.IP.String(), e.Name)
	return nil
}

// point sets the name of an address, or with none resets it.
func (b *block) point(address, name string) {
	switch {
	case name == "":
		delete(b.Pointers, address)
	case b.Pointers == nil:
		b.Pointers = map[string]string{address: name}
	default:
		b.Pointers[address] = name
	}
}
