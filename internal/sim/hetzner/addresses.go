package hetzner

import (
	"fmt"
	"net/netip"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/records"
)

// addressPool hands out public addresses from the benchmarking range
// 198.18.0.0/15 and the documentation range 2001:db8::/32.
type addressPool struct {
	LastV4   uint32                   `json:"last_v4"`
	LastV6   uint32                   `json:"last_v6"`
	Returned records.List[netip.Addr] `json:"returned"`
	// Excluded are the addresses that a twin's objects came with.
	Excluded map[netip.Prefix]bool `json:"excluded,omitempty"`
}

const (
	poolSizeV4 = 1<<17 - 2
	poolSizeV6 = 1<<32 - 1<<16 - 2
)

func (p *addressPool) check(family string) error {
	if family == ipv4 && p.LastV4 >= poolSizeV4 && p.Returned.Len() == 0 {
		return refuse.OverLimit(
			"ipv4_limit", fmt.Sprintf("the simulator has %d IPv4 addresses for each project", poolSizeV4),
		)
	}
	return nil
}

func (p *addressPool) exclude(block netip.Prefix) {
	if p.Excluded == nil {
		p.Excluded = map[netip.Prefix]bool{}
	}
	p.Excluded[block] = true
}

// takeAddress returns an IPv4 address as a /32 and an IPv6 network as a /64 [spec].
func (c *call) takeAddress(family string) netip.Prefix {
	for {
		reused := family == ipv4 && c.Addresses.LastV4 >= poolSizeV4
		if block := c.nextAddress(family); reused || !c.Addresses.Excluded[block] {
			return block
		}
	}
}

func (c *call) nextAddress(family string) netip.Prefix {
	p := &c.Addresses
	next := func(last *uint32, size uint32) uint32 {
		if *last++; c.env.OtherPicks() {
			return size + 1 - *last
		}
		return *last
	}
	if family == ipv6 {
		n := next(&p.LastV6, poolSizeV6) + 1<<16 // A network is written with four groups, so the last is not 0 [tests].
		return netip.PrefixFrom(
			netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, byte(n >> 8), byte(n), byte(n >> 24), byte(n >> 16)}), 64,
		)
	}
	if p.LastV4 >= poolSizeV4 {
		return netip.PrefixFrom(p.Returned.Shift(), 32)
	}
	n := next(&p.LastV4, poolSizeV4)
	return netip.PrefixFrom(netip.AddrFrom4([4]byte{198, 18 + byte(n>>16), byte(n >> 8), byte(n)}), 32)
}

func (p *addressPool) give(block netip.Prefix) {
	if block.Addr().Is4() {
		p.Returned.Append(block.Addr())
	}
}
