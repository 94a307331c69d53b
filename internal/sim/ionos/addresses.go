package ionos

import (
	"fmt"
	"net/netip"
	"slices"
)

// Public addresses come from ranges set aside for benchmarks and documentation.
var (
	publicIPv4 = netip.MustParsePrefix("198.19.0.0/16")
	publicIPv6 = netip.MustParsePrefix("2001:db8:c000::/36")
)

// parseRange reads a range, or an address as a range of one.
func parseRange(text string) netip.Prefix {
	if addr, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(addr, addr.BitLen())
	}
	prefix, _ := netip.ParsePrefix(text) // The zero value says that it is invalid.
	return prefix
}

func isPrivate(text string) bool { return parseRange(text).Addr().IsPrivate() }

func within(inner, outer string) bool {
	return parseRange(outer).Contains(parseRange(inner).Addr()) && parseRange(inner).Bits() >= parseRange(outer).Bits()
}

func (s scope) newPublicIP() string        { return s.untaken(s.nextPublicIP) }
func (s scope) newMAC() any                { return s.untaken(s.nextMAC) }
func (s scope) newDatacenterRange() string { return s.untaken(s.nextDatacenterRange) }

// nextPublicIP steps by a prime, as the addresses of a block need not be adjacent. [assumed]
func (s scope) nextPublicIP() string {
	const hosts = 254 * 256
	n := s.serial() % hosts * 11 % hosts
	bytes := publicIPv4.Addr().As4()
	bytes[2], bytes[3] = byte(n/254), byte(n%254+1)
	return netip.AddrFrom4(bytes).String()
}

func (s scope) nextMAC() string { // They begin with 02:01. [live]
	n := s.serial()
	return fmt.Sprintf("02:01:%02x:%02x:%02x:%02x", byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
}

func (s scope) nextDatacenterRange() string {
	n, bytes := s.serial(), publicIPv6.Addr().As16()
	bytes[4], bytes[5], bytes[6] = bytes[4]|byte(n>>16)&0x0f, byte(n>>8), byte(n)
	return netip.PrefixFrom(netip.AddrFrom16(bytes), 56).String()
}

// withinDatacenterRange blanks the part of an IPv6 address that the cloud picked.
func withinDatacenterRange(text string) string {
	prefix := parseRange(text)
	if !prefix.IsValid() || !publicIPv6.Contains(prefix.Addr()) {
		return text
	}
	bytes := prefix.Addr().As16()
	clear(bytes[:7])
	return netip.PrefixFrom(netip.AddrFrom16(bytes), prefix.Bits()).String()
}

// freeSubnet is the first range of that length in outer, from the nth on, that is not taken.
func freeSubnet(outer string, bits, nth int, taken []string) netip.Prefix {
	for ; ; nth++ {
		bytes := parseRange(outer).Masked().Addr().AsSlice()
		bytes[bits/8-1] |= byte(nth)
		bytes[bits/8-2] |= byte(nth >> 8)
		addr, _ := netip.AddrFromSlice(bytes)
		subnet := netip.PrefixFrom(addr, bits)
		if !slices.ContainsFunc(taken, func(other string) bool { return parseRange(other) == subnet }) {
			return subnet
		}
	}
}

// privateRange is a private LAN's /23. [assumed]
func privateRange(number float64) string {
	n := int(number)
	return fmt.Sprintf("10.%d.%d.0/23", (7+n/128)%256, n%128*2)
}

// gatewayAddress is what a gateway or balancer gets in a LAN, with a /24. [sdk]
func gatewayAddress(lan float64, host int) string {
	return freeSubnet(privateRange(lan), 32, host, nil).Addr().String() + "/24"
}
