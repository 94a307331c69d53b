package provider

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func natGatewayKind() kind {
	s := byName("nat gateway")
	s.schema = tfkit.Schema{"public_ips": tfkit.List("Its public addresses.", idList)}
	return kind{
		name: "natgateway", doc: "Lets private LANs reach the internet.", path: datacenterPath + "/natgateways", search: s,
		fields: fields{
			"name":       nameField,
			"public_ips": prop(tfkit.Set("Reserved addresses of its location.", hostList).Required()),
			"lans": blocks("A LAN that it serves.", fields{
				"id":          lanNumber("The LAN's id."),
				"gateway_ips": prop(tfkit.List("Its addresses in the LAN.", hostList).OptionalComputed().Unordered()).orNull(),
			}).items(1, 0).keyed("id"),
		},
	}
}

func natRuleKind() kind {
	bound := func(doc string) field { return number(doc, 0, 65535).cloudChosen().orNull() }
	return kind{
		name: "natgateway_rule", doc: "Says which traffic a NAT gateway translates.",
		path: datacenterPath + "/natgateways/$natgateway_id/rules", search: byName("nat gateway rule"),
		fields: fields{
			"name":              nameField,
			"type":              choice("The kind of translation.", "SNAT").cloudChosen(),
			"protocol":          choice("Which traffic.", "TCP", "UDP", "ICMP", "ALL").cloudChosen(),
			"source_subnet":     address("The range that traffic must come from."),
			"target_subnet":     address("The range that traffic must go to.").cloudChosen().orNull(),
			"public_ip":         address("The gateway's address that traffic leaves from."),
			"target_port_range": block("The ports that traffic must go to.", fields{"start": bound("The first."), "end": bound("The last.")}).cloudChosen(),
		},
		plan: func(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
			if !sameFold(change.String("protocol"), "ICMP") {
				return nil
			}
			if tfkit.Given(change.Config.Get("target_port_range")) {
				change.Fail("target_port_range", "ICMP has no ports", "Remove the target_port_range block, or use another protocol.")
			} else if change.Changed("protocol") {
				change.Set("target_port_range", []object{})
			}
			return nil
		},
	}
}
