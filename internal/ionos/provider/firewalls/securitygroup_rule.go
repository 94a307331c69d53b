package firewalls

import (
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// GroupRuleResource declares ionoscloud_nsg_firewallrule.
func GroupRuleResource() kit.Resource {
	return kit.Resource{
		Name:       "nsg_firewallrule",
		Doc:        "A rule of a network security group.",
		Schema:     groupRules.Schema(),
		Read:       groupRules.Read,
		Create:     groupRules.Create,
		Update:     groupRules.UpdateWith(sendIPVersion),
		Delete:     groupRules.Delete,
		Plan:       groupRules.PlanWith(planRule),
		PlanRemove: groupRules.PlanRemove,
		Import:     groupRules.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$nsg_id/$id"),
		List:       groupRules.ListAll,
		Orphans:    groupRules.Orphans,
	}
}

var groupRules = kit.Kind{
	Name:   "nsg_firewallrule",
	Path:   kit.DatacenterPath + "/securitygroups/$nsg_id/rules",
	Fields: ruleResourceFields(),
}
