package hetzner

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

type rule struct {
	Direction    string   `json:"direction"`
	Protocol     string   `json:"protocol"`
	Port         *string  `json:"port"`
	Sources      []string `json:"source_ips"`
	Destinations []string `json:"destination_ips"`
	Description  *string  `json:"description"`
}

const (
	addressesPerRule = 100 // [live]
	effectiveRules   = 500 // The documented 50 rules are not enforced [live].
)

// normalRules checks rules and returns them as the API reads them back.
func normalRules(rules []rule) ([]rule, error) {
	effective := 0
	for i := range rules {
		if err := rules[i].normalize(); err != nil {
			return nil, err
		}
		effective += len(rules[i].Sources) + len(rules[i].Destinations)
	}
	if effective > effectiveRules {
		return nil, refuse.OverLimit("firewall_effective_rules", "too many effective rules")
	}
	// Inbound rules come first [tests].
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(a.Direction, b.Direction) })
	return rules, nil
}

func (r *rule) normalize() error {
	field, used, unused := "source_ips", &r.Sources, &r.Destinations
	if r.Direction == "out" {
		field, used, unused = "destination_ips", unused, used
	}
	*unused = []string{} // Addresses for the other direction are dropped [live].
	if valueOr(r.Description, "") == "" {
		r.Description = nil
	}
	return cmp.Or(
		validate.OneOf("direction", r.Direction, "in", "out"),
		validate.OneOf("protocol", r.Protocol, "tcp", "udp", "icmp", "esp", "gre"),
		validate.Length("description", valueOr(r.Description, ""), 0, 255), // [live]
		normalizeRanges(field, *used),
		r.normalizePort(),
	)
}

func normalizeRanges(field string, ranges []string) error {
	if len(ranges) < 1 || len(ranges) > addressesPerRule {
		return refuse.InvalidField("Must hold between 1 and 100 addresses.", field) // [live]
	}
	for i, text := range ranges {
		p, err := netip.ParsePrefix(text)
		if err != nil {
			return refuse.InvalidField("IP not in cidr notation: "+text, field) // [live]
		}
		if p != p.Masked() {
			return refuse.InvalidField("IP has host bit(s) set, did you mean "+p.Masked().String()+"?", field) // [live]
		}
		ranges[i] = p.String() // Lower case and shortest [live].
	}
	return nil
}

func (r *rule) normalizePort() error {
	text := valueOr(r.Port, "")
	switch {
	case r.Protocol != "tcp" && r.Protocol != "udp":
		r.Port = nil // [live]
		return nil
	case text == "" || text == "any":
		r.Port = new("any") // [live]
		return nil
	}
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	low, lowErr := strconv.ParseUint(from, 10, 16)
	high, highErr := strconv.ParseUint(to, 10, 16)
	if lowErr != nil || highErr != nil || low < 1 || low > high {
		return refuse.InvalidField("Must be a port or an ascending range from 1 to 65535.", "port") // [live]
	}
	if low == high {
		r.Port = &from // [live]
	}
	return nil
}
