package tfkit

import (
	"net/netip"
	"strings"
)

// SameIP reports whether two texts are one address.
func SameIP(a, b string) bool {
	x, errX := netip.ParseAddr(a)
	y, errY := netip.ParseAddr(b)
	return errX == nil && errY == nil && x.Unmap() == y.Unmap()
}

// ParseRange reads a range and drops its host bits. A bare address is a range of one.
func ParseRange(text string) (netip.Prefix, bool) {
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen()), true
	}
	prefix, err := netip.ParsePrefix(text)
	return prefix.Masked(), err == nil
}

// SameRange reports whether two texts are one range, as [ParseRange] reads them.
func SameRange(a, b string) bool {
	x, okX := ParseRange(a)
	y, okY := ParseRange(b)
	return okX && okY && x == y
}

// SameWords reports whether two texts differ in white space at most.
func SameWords(a, b string) bool {
	return strings.Join(strings.Fields(a), " ") == strings.Join(strings.Fields(b), " ")
}

// Clean removes the byte order mark and outer white space that files and
// environment variables pick up.
func Clean(text string) string { return strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")) }
