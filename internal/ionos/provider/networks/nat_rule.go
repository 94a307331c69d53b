package networks

import (
	"context"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// NATRuleResource declares ionoscloud_natgateway_rule.
func NATRuleResource() kit.Resource {
	return kit.Resource{
		Name:       "natgateway_rule",
		Doc:        "Says which traffic a NAT gateway translates.",
		Schema:     natRules.Schema(),
		Read:       natRules.Read,
		Create:     natRules.Create,
		Update:     natRules.Update,
		Delete:     natRules.Delete,
		Plan:       natRules.PlanWith(planNATRule),
		PlanRemove: natRules.PlanRemove,
		Import:     natRules.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$natgateway_id/$id"),
		List:       natRules.ListAll,
		Orphans:    natRules.Orphans,
	}
}

var natRules = kit.Kind{
	Name:   "natgateway_rule",
	Path:   kit.DatacenterPath + "/natgateways/$natgateway_id/rules",
	Fields: natRuleFields(),
}

func natRuleFields() kit.Fields {
	bound := func(doc string) kit.Field { return kit.Number(doc, 0, 65535).CloudChosen().OrNull() }
	return kit.Fields{
		"name":          kit.NameField,
		"type":          kit.Choice("The kind of translation.", "SNAT").CloudChosen().Usually("SNAT"),
		"protocol":      kit.Choice("Which traffic.", "TCP", "UDP", "ICMP", "ALL").CloudChosen().Usually("ALL"),
		"source_subnet": kit.Address("The range that traffic must come from."),
		"target_subnet": kit.Address("The range that traffic must go to.").CloudChosen().OrNull(),
		"public_ip":     kit.Address("The gateway's address that traffic leaves from."),
		"target_port_range": kit.Block("The ports that traffic must go to.", kit.Fields{
			"start": bound("The first."),
			"end":   bound("The last."),
		}).CloudChosen(),
	}
}

func planNATRule(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	if !strings.EqualFold(change.String("protocol"), "ICMP") {
		return nil
	}
	if tfkit.Given(change.Config.Get("target_port_range")) {
		change.Fail("target_port_range", "ICMP has no ports",
			"Remove the target_port_range block, or use another protocol.")
	} else if change.Changed("protocol") {
		change.Set("target_port_range", []tfkit.Object{})
	}
	return nil
}

// NATRuleSource declares the data source ionoscloud_natgateway_rule.
func NATRuleSource() kit.DataSource {
	return natRules.DataSource(kit.ByName("nat gateway rule"))
}
