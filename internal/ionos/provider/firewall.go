package provider

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// anywhere must be sent as null: the API would store it as the one address 0.0.0.0.
const anywhere = "0.0.0.0/0"

func ruleAddress(doc string) field {
	f := prop(tfkit.String(doc + " Unset or `0.0.0.0/0` means any.").Optional().Check(tfkit.OrEmpty(isAddress)).Same(func(a, b string) bool {
		return tfkit.SameRange(cmp.Or(a, anywhere), cmp.Or(b, anywhere))
	})).orNull()
	f.send = func(value any) any {
		if text, _ := value.(string); tfkit.SameRange(text, anywhere) {
			return nil
		}
		return value
	}
	return f
}

// icmpNumber is text, so that "0" differs from unset.
func icmpNumber(doc string) field {
	f := prop(tfkit.String(doc).Optional().Check(tfkit.OrEmpty(tfkit.Matching(`^\d+$`, "must be a whole number")), tfkit.Between(0, 254))).orNull()
	f.send = func(value any) any {
		number, _ := strconv.Atoi(fmt.Sprint(value)) // The schema has checked it.
		return number
	}
	return f
}

func ruleFields() fields {
	port := func(doc string) field { return prop(tfkit.Int(doc).Optional().Check(tfkit.Between(0, 65535))).orNull() }
	return fields{
		"name":             text("The name."),
		"protocol":         choice("What to let through.", "TCP", "UDP", "ICMP", "ICMPv6", "GRE", "VRRP", "ESP", "AH", "ANY").required().without(inUpdate),
		"type":             choice("The direction.", "INGRESS", "EGRESS").cloudChosen(),
		"source_mac":       prop(tfkit.String("The MAC address that traffic must come from.").Optional().Same(sameFold).Check(isMAC)).orNull(),
		"source_ip":        ruleAddress("The address or range that traffic must come from."),
		"target_ip":        ruleAddress("The address or range that traffic must go to."),
		"port_range_start": port("The first port, for TCP and UDP."),
		"port_range_end":   port("The last port."),
		"icmp_type":        icmpNumber("The ICMP type, from 0 to 254."),
		"icmp_code":        icmpNumber("The ICMP code, from 0 to 254."),
	}
}

// checkRule fails a rule that the API would refuse without saying why.
func checkRule(report tfkit.Report, place string, rule object) {
	if !rule.Known("protocol") {
		return
	}
	protocol, start, end := strings.ToUpper(rule.String("protocol")), rule.Get("port_range_start"), rule.Get("port_range_end")
	switch {
	case (tfkit.Given(start) || tfkit.Given(end)) && protocol != "TCP" && protocol != "UDP":
		report.Fail(place, "Ports need the protocol TCP or UDP", "The rule %q has the protocol %s, which has no ports. "+
			"Use TCP or UDP (two rules for both), or remove port_range_start and port_range_end.", rule.String("name"), protocol)
	case rule.Known("port_range_start", "port_range_end") && (tfkit.Given(start) != tfkit.Given(end) || rule.Int("port_range_start") > rule.Int("port_range_end")):
		report.Fail(place, "Invalid port range", "The rule %q needs both port_range_start and port_range_end, with the start not above the end.", rule.String("name"))
	case (tfkit.Given(rule.Get("icmp_type")) || tfkit.Given(rule.Get("icmp_code"))) && !strings.HasPrefix(protocol, "ICMP"):
		report.Fail(place, "An ICMP type or code needs the protocol ICMP", "The rule %q has the protocol %s. Use ICMP or ICMPv6, or remove icmp_type and icmp_code.", rule.String("name"), protocol)
	}
}

// ruleKey is all that a rule does, in one spelling, or "" while that is not known.
func ruleKey(rule object) string {
	var key strings.Builder
	for _, name := range []string{"name", "protocol", "type", "source_mac", "source_ip", "target_ip", "port_range_start", "port_range_end", "icmp_type", "icmp_code"} {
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

func ruleKind(name, doc string, p path) kind {
	shared := ruleFields()
	return kind{
		name: name, doc: doc, path: p,
		fields: shared.with(fields{
			"protocol": shared["protocol"].once(), "source_ip": shared["source_ip"].cloudChosen(), "target_ip": shared["target_ip"].cloudChosen(),
		}),
		plan: func(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
			checkRule(change.Report, "protocol", change.Object)
			return nil
		},
		update: func(_ context.Context, _ at, _ *tfkit.Change, changes cloud.Props) error {
			// The API derives the version only when a rule is created.
			if prefix, set := tfkit.ParseRange(cmp.Or(changes.String("sourceIp"), changes.String("targetIp"))); set {
				changes["ipVersion"] = map[bool]string{true: "IPv4", false: "IPv6"}[prefix.Addr().Is4()]
			}
			return nil
		},
	}
}

func firewallKind() kind {
	k := ruleKind("firewall", "A rule of one NIC's firewall.", serverPath+"/nics/$nic_id/firewallrules")
	k.search = byNameOnly("firewall rule")
	return k
}
