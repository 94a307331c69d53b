package firewalls

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// anywhere must be sent as null: the API would store it as the one address 0.0.0.0.
const anywhere = "0.0.0.0/0"

func ruleAddress(doc string) kit.Field {
	f := kit.Prop(tfkit.String(doc + " Unset or `0.0.0.0/0` means any.").Optional().Check(tfkit.OrEmpty(kit.IsAddress)).
		Same(func(a, b string) bool {
			return tfkit.SameRange(cmp.Or(a, anywhere), cmp.Or(b, anywhere))
		})).OrNull()
	f.Send = func(value any) any {
		if text, _ := value.(string); tfkit.SameRange(text, anywhere) {
			return nil
		}
		return value
	}
	return f
}

// icmpNumber is text, so that "0" differs from unset.
func icmpNumber(doc string) kit.Field {
	f := kit.Prop(tfkit.String(doc).Optional().
		Check(tfkit.OrEmpty(tfkit.Matching(`^\d+$`, "must be a whole number")), tfkit.Between(0, 254))).OrNull()
	f.Send = func(value any) any {
		number, _ := strconv.Atoi(fmt.Sprint(value)) // The schema has checked it.
		return number
	}
	return f
}

// RuleFields are those of every firewall rule: of a NIC, of a security group, or in a server's block.
func RuleFields() kit.Fields {
	port := func(doc string) kit.Field {
		return kit.Prop(tfkit.Int(doc).Optional().Check(tfkit.Between(0, 65535))).OrNull()
	}
	return kit.Fields{
		"name": kit.Text("The name."),
		"protocol": kit.Choice("What to let through.",
			"TCP", "UDP", "ICMP", "ICMPv6", "GRE", "VRRP", "ESP", "AH", "ANY").Required().Without(kit.InUpdate),
		"type": kit.Choice("The direction.", "INGRESS", "EGRESS").CloudChosen().Usually("INGRESS"),
		"source_mac": kit.Prop(tfkit.String("The MAC address that traffic must come from.").Optional().
			Same(strings.EqualFold).Check(kit.IsMAC)).OrNull(),
		"source_ip":        ruleAddress("The address or range that traffic must come from."),
		"target_ip":        ruleAddress("The address or range that traffic must go to."),
		"port_range_start": port("The first port, for TCP and UDP."),
		"port_range_end":   port("The last port."),
		"icmp_type":        icmpNumber("The ICMP type, from 0 to 254."),
		"icmp_code":        icmpNumber("The ICMP code, from 0 to 254."),
	}
}

// CheckRule fails a rule that the API would refuse without saying why.
func CheckRule(report tfkit.Report, place string, rule tfkit.Object) {
	if !rule.Known("protocol") {
		return
	}
	protocol := strings.ToUpper(rule.String("protocol"))
	start, end := rule.Get("port_range_start"), rule.Get("port_range_end")
	halfOpen := tfkit.Given(start) != tfkit.Given(end)
	backwards := rule.Int("port_range_start") > rule.Int("port_range_end")
	hasICMPNumber := tfkit.Given(rule.Get("icmp_type")) || tfkit.Given(rule.Get("icmp_code"))
	switch {
	case (tfkit.Given(start) || tfkit.Given(end)) && protocol != "TCP" && protocol != "UDP":
		report.Fail(place, "Ports need the protocol TCP or UDP",
			"The rule %q has the protocol %s, which has no ports. "+
				"Use TCP or UDP (two rules for both), or remove port_range_start and port_range_end.",
			rule.String("name"), protocol)
	case rule.Known("port_range_start", "port_range_end") && (halfOpen || backwards):
		report.Fail(place, "Invalid port range",
			"The rule %q needs both port_range_start and port_range_end, with the start not above the end.",
			rule.String("name"))
	case hasICMPNumber && !strings.HasPrefix(protocol, "ICMP"):
		report.Fail(place, "An ICMP type or code needs the protocol ICMP",
			"The rule %q has the protocol %s. Use ICMP or ICMPv6, or remove icmp_type and icmp_code.",
			rule.String("name"), protocol)
	}
}

// RuleKey is all that a rule does, in one spelling, or "" while that is not known.
func RuleKey(rule tfkit.Object) string {
	var key strings.Builder
	for _, name := range []string{
		"name", "protocol", "type", "source_mac", "source_ip", "target_ip",
		"port_range_start", "port_range_end", "icmp_type", "icmp_code",
	} {
		if !rule.Known(name) && name != "type" {
			return ""
		}
		value := rule.String(name)
		if prefix, isRange := tfkit.ParseRange(value); isRange && name != "name" {
			value = prefix.String()
		}
		if name != "name" {
			value = strings.ToUpper(value)
		}
		if !rule.Has(name) || value == anywhere || name == "type" && value == "INGRESS" {
			value = ""
		}
		fmt.Fprintf(&key, "%q", value)
	}
	return key.String()
}
