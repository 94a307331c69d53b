package firewalls

import (
	"errors"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var ruleSchema = tfkit.Schema{
	"direction": tfkit.String("`in` or `out`.").
		Required().Same(strings.EqualFold).Check(tfkit.OneOfFold("in", "out")),
	"protocol": tfkit.String("`tcp`, `udp`, `icmp`, `gre` or `esp`.").
		Required().Same(strings.EqualFold).Check(tfkit.OneOfFold("tcp", "udp", "icmp", "gre", "esp")),
	"port": tfkit.String("A port, a range such as `80-85`, or `any`. For tcp and udp.").
		Optional().Same(samePorts).Check(tfkit.Text(validPorts)),
	"source_ips":      ruleAddresses("Where incoming traffic may come from."),
	"destination_ips": ruleAddresses("Where outgoing traffic may go."),
	"description":     tfkit.String("A note.").Optional().Check(tfkit.Length(0, 255)),
}

func ruleAddresses(doc string) tfkit.Attr {
	return tfkit.Set(doc, tfkit.String("").Same(tfkit.SameRange).Check(tfkit.Text(func(text string) error {
		masked, valid := tfkit.ParseRange(text)
		if written, err := netip.ParsePrefix(text); err == nil && written != masked {
			// Guessing could open a whole range where one host was meant.
			return errors.New("is not the start of the CIDR block " + masked.String() +
				": write that, or the address alone")
		}
		if !valid {
			return errors.New("must be an address or a range in CIDR form")
		}
		return nil
	}))).Optional().Items(0, 100)
}

// ports spells a port or a range as the API does.
func ports(text string) string {
	text = strings.ToLower(strings.TrimSpace(text))
	if from, to, _ := strings.Cut(text, "-"); from == to {
		text = from
	}
	if text == "" {
		return "any"
	}
	return text
}

func samePorts(a, b string) bool { return ports(a) == ports(b) }

func validPorts(text string) error {
	least := uint64(1)
	for _, part := range strings.SplitN(ports(text), "-", 2) {
		port, err := strconv.ParseUint(part, 10, 16)
		if ports(text) != "any" && (err != nil || port < least || part[0] == '0') {
			return errors.New(`must be a port from 1 to 65535, an ascending range such as "80-85", or "any"`)
		}
		least = port
	}
	return nil
}

func hasPorts(protocol string) bool {
	return strings.EqualFold(protocol, "tcp") || strings.EqualFold(protocol, "udp")
}

// sides returns the argument that counts for a direction, and the one that the API drops.
func sides(direction string) (used, dropped string) {
	if strings.EqualFold(direction, "out") {
		return "destination_ips", "source_ips"
	}
	return "source_ips", "destination_ips"
}

func checkRule(change *tfkit.Change, rule tfkit.Object) {
	if !rule.Known("direction", "protocol") {
		return
	}
	used, dropped := sides(rule.String("direction"))
	if !rule.Has(used) {
		change.Fail("rule", "A rule has no addresses",
			"A rule with direction %q needs %s. For anywhere, use [\"0.0.0.0/0\", \"::/0\"].",
			rule.String("direction"), used)
	} else if rule.Has(dropped) {
		change.Warn("rule", "A rule's addresses have no effect",
			"The API drops %s from a rule with direction %q.", dropped, rule.String("direction"))
	}
	if !hasPorts(rule.String("protocol")) && ports(rule.String("port")) != "any" {
		change.Warn("rule", "A rule's port has no effect",
			"%s has no ports, so the rule lets all of it pass.", rule.String("protocol"))
	}
}

func ruleRequest(rule tfkit.Object) schema.FirewallRuleRequest {
	request := schema.FirewallRuleRequest{
		Direction: strings.ToLower(rule.String("direction")), Protocol: strings.ToLower(rule.String("protocol")),
	}
	used, _ := sides(request.Direction)
	addresses := lists.Each(rule.Strings(used), func(text string) string {
		prefix, _ := tfkit.ParseRange(text) // The schema has checked it.
		return prefix.String()
	})
	if addresses = slices.Compact(slices.Sorted(slices.Values(addresses))); request.Direction == "out" {
		request.DestinationIPs = addresses
	} else {
		request.SourceIPs = addresses
	}
	if hasPorts(request.Protocol) {
		request.Port = new(ports(rule.String("port")))
	}
	if rule.Has("description") {
		request.Description = new(rule.String("description"))
	}
	return request
}

func showRule(rule schema.FirewallRule) tfkit.Object {
	return tfkit.Object{
		"direction":   rule.Direction,
		"protocol":    rule.Protocol,
		"port":        cloud.Value(rule.Port),
		"description": cloud.Value(rule.Description),
		"source_ips":  rule.SourceIPs, "destination_ips": rule.DestinationIPs,
	}
}

// essenceOfRule leaves out what the API drops.
func essenceOfRule(rule tfkit.Object) tfkit.Object {
	_, dropped := sides(rule.String("direction"))
	if !hasPorts(rule.String("protocol")) {
		rule = rule.Without("port")
	}
	return rule.Without(dropped)
}
