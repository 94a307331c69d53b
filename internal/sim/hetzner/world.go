package hetzner

import (
	"encoding/json"
	"fmt"
	"net/netip"

	"github.com/settle/settle/internal/sim/kernel"
)

// world is one project. Its JSON is the stored form; unexported fields are indexes.
type world struct {
	// LastID serves all kinds, so an id names one object and a mixed-up id finds none.
	LastID        int64               `json:"last_id"`
	Addresses     addressPool         `json:"addresses"`
	RequestBucket kernel.Bucket       `json:"request_bucket"`
	ActionBucket  kernel.Bucket       `json:"action_bucket"`
	Queue         kernel.Queue[event] `json:"queue"`
	Actions       []*action           `json:"actions"`

	SSHKeys         table[*sshKey]         `json:"ssh_keys"`
	Servers         table[*server]         `json:"servers"`
	Images          table[*image]          `json:"images"`
	PrimaryIPs      table[*primaryIP]      `json:"primary_ips"`
	FloatingIPs     table[*floatingIP]     `json:"floating_ips"`
	Networks        table[*network]        `json:"networks"`
	Firewalls       table[*firewall]       `json:"firewalls"`
	Volumes         table[*volume]         `json:"volumes"`
	PlacementGroups table[*placementGroup] `json:"placement_groups"`
	Balancers       table[*balancer]       `json:"load_balancers"`
	Certificates    table[*certificate]    `json:"certificates"`
	Zones           table[*zone]           `json:"zones"`
	StorageBoxes    table[*storageBox]     `json:"storage_boxes"`

	// open holds, by object id, the actions whose effect is still to come.
	open map[int64][]*action
}

// UnmarshalJSON restores the indexes too.
func (w *world) UnmarshalJSON(data []byte) error {
	type stored world
	if err := json.Unmarshal(data, (*stored)(w)); err != nil {
		return err
	}
	for _, a := range w.Actions {
		if a.Open {
			w.track(a)
		}
	}
	return nil
}

// firstID lies above every id of the catalogue.
const firstID = 400_000_000

func (c *call) newBase(name string, l labels) base {
	c.LastID = max(c.LastID, firstID) + 1 + c.env.Rand.Int64N(9)
	if l == nil {
		l = labels{} // An answer's labels are never null [tests].
	}
	return base{ID: c.LastID, Name: name, Labels: l, Created: c.env.Now}
}

// quota refuses one more object of a kind. A condition sets the cap.
func (c *call) quota(noun string, count int) error {
	if limit, set := c.env.Conditions.Quotas[noun]; set && count >= limit {
		return overLimit(noun+"_limit", spoken(noun)+" limit exceeded") // [live]
	}
	return nil
}

// addressPool hands out public addresses from the benchmarking range
// 198.18.0.0/15 and the documentation range 2001:db8::/32.
type addressPool struct {
	LastV4   uint32       `json:"last_v4"`
	LastV6   uint32       `json:"last_v6"`
	Returned []netip.Addr `json:"returned"`
}

const poolSizeV4 = 1<<17 - 2

func (p *addressPool) check(family string) error {
	if family == ipv4 && p.LastV4 >= poolSizeV4 && len(p.Returned) == 0 {
		return overLimit("ipv4_limit", fmt.Sprintf("the simulator has %d IPv4 addresses for each project", poolSizeV4))
	}
	return nil
}

// take returns an IPv4 address as a /32 and an IPv6 network as a /64 [spec].
func (p *addressPool) take(family string) netip.Prefix {
	if family == ipv6 {
		p.LastV6++
		n := p.LastV6
		return netip.PrefixFrom(netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, byte(n >> 8), byte(n), byte(n >> 24), byte(n >> 16)}), 64)
	}
	if p.LastV4 >= poolSizeV4 {
		address := p.Returned[0]
		p.Returned = p.Returned[1:]
		return netip.PrefixFrom(address, 32)
	}
	p.LastV4++
	n := p.LastV4
	return netip.PrefixFrom(netip.AddrFrom4([4]byte{198, 18 + byte(n>>16), byte(n >> 8), byte(n)}), 32)
}

func (p *addressPool) give(block netip.Prefix) {
	if block.Addr().Is4() {
		p.Returned = append(p.Returned, block.Addr())
	}
}
