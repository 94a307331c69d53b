package export

import (
	"fmt"
	"math/big"
	"net/netip"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// indexAddresses files what the cloud has assigned to the written objects, so that a firewall rule
// or a DNS record can follow an address that a new build gets anew.
func (p *project) indexAddresses() {
	// An address that is a resource of its own counts before the server that holds it.
	servers := func(o *object) bool { return o.declared.Server || len(o.parents()) > 0 }
	others := func(o *object) bool { return !servers(o) }
	for _, o := range slices.Concat(lists.Where(p.objects, others), lists.Where(p.objects, servers)) {
		for _, attribute := range o.declared.Assigned {
			stated := slices.ContainsFunc(o.Arguments, func(a tfkit.Argument) bool { return a.Name == attribute })
			if !o.isWritten() || stated {
				continue
			}
			for value, t := range targetsIn(o, attribute) {
				p.indexAddress(value, t)
			}
		}
	}
}

func (p *project) indexAddress(value string, t target) {
	if prefix, valid := tfkit.ParseRange(value); valid {
		p.index(p.addresses, "", prefix.String(), t)
		if !prefix.IsSingleIP() && !slices.Contains(p.rangeSizes, prefix.Bits()) {
			p.rangeSizes = append(p.rangeSizes, prefix.Bits())
		}
	}
}

// findAddress returns what gives an address or a range.
func (p *project) findAddress(value string, around surroundings) (target, bool) {
	host, length, isRange := strings.Cut(value, "/")
	address, err := netip.ParseAddr(host)
	prefix, valid := tfkit.ParseRange(value)
	if err != nil || !valid || address.String() != host { // Another spelling would be a change.
		return target{}, false
	}
	for _, bits := range p.rangeSizes {
		outer, _ := address.Prefix(bits) // An IPv4 address is in no IPv6 range.
		if found := p.addresses[key{value: outer.String()}]; len(found) > 0 && prefix.Bits() >= bits {
			return within(found[0], outer, address, prefix.Bits(), isRange)
		}
	}
	single := netip.PrefixFrom(address, address.BitLen()).String()
	found := p.addresses[key{value: single}]
	if address.IsPrivate() { // Each network may have it.
		if found = lookUp(p.addresses, "", single, around); len(found) > 1 {
			return target{}, false
		}
	}
	if len(found) == 0 {
		return target{}, false
	}
	if isRange {
		return target{found[0].object, `"${` + found[0].form + `}/` + length + `"`}, true
	}
	return found[0], true
}

// within computes an address, or a range of so many bits, from the range that holds it.
func within(holder target, outer netip.Prefix, address netip.Addr, bits int, isRange bool) (target, bool) {
	offset := new(big.Int).SetBytes(address.AsSlice())
	offset.Sub(offset, new(big.Int).SetBytes(outer.Addr().AsSlice()))
	host := fmt.Sprintf("cidrhost(%s, %s)", holder.form, offset)
	const mostNewBits = 32 // The engines' limit for cidrsubnet.
	switch {
	case !isRange:
		holder.form = host
	case bits == outer.Bits() && offset.Sign() == 0:
	case bits-outer.Bits() <= mostNewBits && netip.PrefixFrom(address, bits).Masked().Addr() == address:
		number := offset.Rsh(offset, uint(address.BitLen()-bits))
		holder.form = fmt.Sprintf("cidrsubnet(%s, %d, %s)", holder.form, bits-outer.Bits(), number)
	default:
		holder.form = fmt.Sprintf(`"${%s}/%d"`, host, bits)
	}
	return holder, true
}
