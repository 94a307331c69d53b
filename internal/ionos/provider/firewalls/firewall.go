// Package firewalls declares the firewall rules of NICs, and network security groups.
package firewalls

import (
	"cmp"
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// RuleResource declares ionoscloud_firewall.
func RuleResource() kit.Resource {
	return kit.Resource{
		Name:       "firewall",
		Doc:        "A rule of one NIC's firewall.",
		Schema:     nicRules.Schema(),
		Read:       nicRules.Read,
		Create:     nicRules.Create,
		Update:     nicRules.UpdateWith(sendIPVersion),
		Delete:     nicRules.Delete,
		Plan:       nicRules.PlanWith(planRule),
		PlanRemove: nicRules.PlanRemove,
		Import:     nicRules.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$server_id/$nic_id/$id"),
		List:       nicRules.ListAll,
		Orphans:    nicRules.Orphans,
	}
}

var nicRules = kit.Kind{
	Name:   "firewall",
	Path:   kit.ServerPath + "/nics/$nic_id/firewallrules",
	Fields: ruleResourceFields(),
}

func ruleResourceFields() kit.Fields {
	shared := RuleFields()
	return shared.With(kit.Fields{
		"protocol":  shared["protocol"].Once(),
		"source_ip": shared["source_ip"].CloudChosen(),
		"target_ip": shared["target_ip"].CloudChosen(),
	})
}

func sendIPVersion(_ context.Context, _ kit.Place, _ *tfkit.Change, changes cloud.Props) error {
	// The API derives the version only when a rule is created.
	if prefix, set := tfkit.ParseRange(cmp.Or(changes.String("sourceIp"), changes.String("targetIp"))); set {
		changes["ipVersion"] = map[bool]string{true: "IPv4", false: "IPv6"}[prefix.Addr().Is4()]
	}
	return nil
}

func planRule(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	CheckRule(change.Report, "protocol", change.Object)
	return nil
}

// RuleSource declares the data source ionoscloud_firewall.
func RuleSource() kit.DataSource {
	return nicRules.DataSource(kit.ByNameOnly("firewall rule"))
}
