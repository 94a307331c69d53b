package check

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/sim/kernel"
)

// picks are the ids, addresses and /64 networks of a cloud. They differ from run to
// run, and a configuration may pass them on, as from a server to a firewall rule.
type picks map[string]bool

// leastIDLength keeps small numbers, such as a LAN's id, from hiding a size or a port.
const leastIDLength = 6

func picksOf(objects []kernel.Object) picks {
	picked := picks{}
	for _, object := range objects {
		picked[object.ID] = len(object.ID) >= leastIDLength
		for _, address := range object.Addresses {
			if !strings.Contains(address, "/") || strings.HasSuffix(address, "/64") {
				picked[address] = true
			}
		}
	}
	return picked
}

var (
	publicIPv6 = regexp.MustCompile(`(?i)\b[0-9a-f]{4}(?::[0-9a-f]+)*(?:::(?:[0-9a-f]+(?::[0-9a-f]+)*)?)?`)
	// Each shape gets a pass of its own, so that what stands around a pick cannot hide it.
	otherShapes = []*regexp.Regexp{
		regexp.MustCompile(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
		regexp.MustCompile(`\d+(?:\.\d+){3}`),
		regexp.MustCompile(`[0-9A-Za-z]+`),
		regexp.MustCompile(`\d+`),
	}
)

// mask puts a star for each pick in a text.
func (p picks) mask(text string) string {
	text = publicIPv6.ReplaceAllStringFunc(text, p.maskIPv6)
	for _, shape := range otherShapes {
		text = shape.ReplaceAllStringFunc(text, func(word string) string {
			if p[word] {
				return "*"
			}
			return word
		})
	}
	return text
}

// maskSetting also sorts a list anew, whose order may have followed from the picks.
func (p picks) maskSetting(text string) string {
	masked := p.mask(text)
	if masked == text {
		return text
	}
	return strings.Join(slices.Sorted(strings.SplitSeq(masked, ", ")), ", ")
}

// maskIPv6 keeps the host within a picked network, which is the configuration's choice.
func (p picks) maskIPv6(text string) string {
	address, err := netip.ParseAddr(text)
	switch {
	case err != nil:
		return text
	case p[address.String()]:
		return "*"
	case p[netip.PrefixFrom(address, 64).Masked().String()]:
		host := address.As16()
		clear(host[:8])
		return "*" + netip.AddrFrom16(host).String()
	}
	return text
}
