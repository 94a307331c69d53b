package provider

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"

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
	f.send = func(value any) any { return object{"": value}.Int("") }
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
	case (isGiven(start) || isGiven(end)) && protocol != "TCP" && protocol != "UDP":
		report.Fail(place, "Ports need the protocol TCP or UDP", "The rule %q has the protocol %s, which has no ports. "+
			"Use TCP or UDP (two rules for both), or remove port_range_start and port_range_end.", rule.String("name"), protocol)
	case rule.Known("port_range_start", "port_range_end") && (isGiven(start) != isGiven(end) || rule.Int("port_range_start") > rule.Int("port_range_end")):
		report.Fail(place, "Invalid port range", "The rule %q needs both port_range_start and port_range_end, with the start not above the end.", rule.String("name"))
	case (isGiven(rule.Get("icmp_type")) || isGiven(rule.Get("icmp_code"))) && !strings.HasPrefix(protocol, "ICMP"):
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

func securityGroupRuleKind() kind {
	return ruleKind("nsg_firewallrule", "A rule of a network security group.", datacenterPath+"/securitygroups/$nsg_id/rules")
}

func securityGroupKind() kind {
	s := byNameOnly("network security group")
	s.says.many, s.says.both = "more than one network security group found with the specified", "id and name cannot be both specified at the same time"
	s.says.byID = "an error occurred while retrieving network security group with ID"
	s.schema = tfkit.Schema{"rules": outputs("Its rules.", ruleFields().with(fields{"id": aside(idAttr)})).attr}
	return kind{
		name: "nsg", doc: "A set of firewall rules that servers and NICs can share.", path: datacenterPath + "/securitygroups", depth: 2, search: s,
		fields: fields{
			"name":        nameField,
			"description": text("What it is for.").required(),
			"rule_ids":    aside(tfkit.List("The ids of its rules.", idList).Unordered()),
		},
		parts: []part{{read: func(_ context.Context, _ at, live cloud.Entity, _ object) (object, error) {
			return object{"rule_ids": live.ChildIDs("rules"), "rules": tfkit.Each(live.Children("rules"), ruleFields().entity)}, nil
		}}},
	}
}

func defaultGroupResource() resource {
	const property = "defaultSecurityGroupId"
	choose := func(ctx context.Context, account *Account, change *tfkit.Change) (object, error) {
		c, err := account.of(change.Object)
		if err != nil {
			return nil, err
		}
		_, err = c.Update(ctx, datacenterPath.ref(change.Object), cloud.Props{property: change.String("nsg_id")})
		if err != nil && !mayYetFinish(ctx, err) {
			return nil, err
		}
		return object{"id": uuid.NewString()}, err
	}
	return resource{
		Name: "datacenter_nsg_selection", Doc: "Makes a security group the one that a data center's new servers join.",
		Schema: datacenterPath.schema().With(tfkit.Schema{
			"id": idAttr, "location": locationAttr, "nsg_id": tfkit.String("The group.").Required().Check(tfkit.OrEmpty(isID("nsg_id"))),
		}),
		Create: choose, Update: choose,
		Read: func(ctx context.Context, account *Account, state *tfkit.State) (object, error) {
			c, err := account.of(state.Object)
			if err != nil {
				return nil, err
			}
			dc, err := c.Find(ctx, datacenterPath.ref(state.Object))
			return object{"nsg_id": dc.Properties.String(property)}, err
		},
		Delete: func(ctx context.Context, account *Account, state *tfkit.State) error {
			c, err := account.of(state.Object)
			if err != nil {
				return err
			}
			dc, err := c.Live(ctx, datacenterPath.ref(state.Object))
			if err == nil && state.Has("nsg_id") && dc.Properties.String(property) == state.String("nsg_id") {
				_, err = c.Update(ctx, datacenterPath.ref(state.Object), cloud.Props{property: ""})
			}
			return err
		},
	}
}
