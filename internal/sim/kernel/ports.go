package kernel

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// LastPort is the highest port number.
const LastPort = 65535

// PortRange is a row of ports, both ends included.
type PortRange struct {
	// Protocol is "tcp" or "udp".
	Protocol string `json:"protocol"`
	From     int    `json:"from"`
	To       int    `json:"to"`
}

// EveryPort is what is open with no firewall.
func EveryPort() []PortRange { return []PortRange{{"tcp", 1, LastPort}, {"udp", 1, LastPort}} }

// IsAnywhere reports whether a rule's source is the whole internet. Two halves are a way to write that too.
func IsAnywhere(source netip.Prefix) bool { return source.IsValid() && source.Bits() <= 1 }

func (r PortRange) String() string {
	if r.From == r.To {
		return fmt.Sprintf("%s/%d", r.Protocol, r.From)
	}
	return fmt.Sprintf("%s/%d-%d", r.Protocol, r.From, r.To)
}

func describePorts(ports []PortRange) string {
	if ports = mergePorts(ports); slices.Equal(ports, EveryPort()) {
		return "every port"
	}
	words := make([]string, len(ports))
	for i, r := range ports {
		words[i] = r.String()
	}
	return strings.Join(words, ", ")
}

// mergePorts sorts ranges, and joins those that touch.
func mergePorts(ports []PortRange) (merged []PortRange) {
	for _, r := range slices.SortedFunc(slices.Values(ports), func(a, b PortRange) int {
		return cmp.Or(strings.Compare(a.Protocol, b.Protocol), cmp.Compare(a.From, b.From))
	}) {
		if last := len(merged) - 1; last >= 0 && merged[last].Protocol == r.Protocol && r.From <= merged[last].To+1 {
			merged[last].To = max(merged[last].To, r.To)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// PortsWithout are the ports that none of the others covers.
func PortsWithout(ports, others []PortRange) (rest []PortRange) {
	if slices.Equal(ports, others) {
		return nil
	}
	others = mergePorts(others)
	for _, r := range mergePorts(ports) {
		for _, cut := range others {
			if cut.Protocol != r.Protocol || cut.To < r.From || cut.From > r.To {
				continue
			}
			if cut.From > r.From {
				rest = append(rest, PortRange{r.Protocol, r.From, cut.From - 1})
			}
			r.From = cut.To + 1
		}
		if r.From <= r.To {
			rest = append(rest, r)
		}
	}
	return rest
}
