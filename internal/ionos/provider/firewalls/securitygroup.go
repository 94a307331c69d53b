package firewalls

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// GroupResource declares ionoscloud_nsg.
func GroupResource() kit.Resource {
	return kit.Resource{
		Name:       "nsg",
		Doc:        "A set of firewall rules that servers and NICs can share.",
		Schema:     securityGroups.Schema(),
		Read:       securityGroups.Read,
		Create:     securityGroups.Create,
		Update:     securityGroups.Update,
		Delete:     securityGroups.Delete,
		Plan:       securityGroups.Plan,
		PlanRemove: securityGroups.PlanRemove,
		Import:     securityGroups.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$id"),
		List:       securityGroups.ListAll,
		Orphans:    securityGroups.Orphans,
	}
}

var securityGroups = kit.Kind{
	Name:   "nsg",
	Path:   kit.DatacenterPath + "/securitygroups",
	Fields: securityGroupFields(),
	Depth:  2,
	Parts:  []kit.Part{{Read: readGroupRules}},
}

func securityGroupFields() kit.Fields {
	return kit.Fields{
		"name":        kit.NameField,
		"description": kit.Text("What it is for.").Required(),
		"rule_ids":    kit.Aside(tfkit.List("The ids of its rules.", kit.AnyText).Unordered()),
	}
}

func readGroupRules(_ context.Context, _ kit.Place, live cloud.Entity, _ tfkit.Object) (tfkit.Object, error) {
	return tfkit.Object{
		"rule_ids": live.ChildIDs("rules"),
		"rules":    lists.Each(live.Children("rules"), RuleFields().Entity),
	}, nil
}

// GroupSource declares the data source ionoscloud_nsg.
func GroupSource() kit.DataSource {
	s := kit.ByNameOnly("network security group")
	s.Says.Many = "more than one network security group found with the specified"
	s.Says.Both = "id and name cannot be both specified at the same time"
	s.Says.ByID = "an error occurred while retrieving network security group with ID"
	s.Schema = tfkit.Schema{
		"rules": kit.Outputs("Its rules.", RuleFields().With(kit.Fields{"id": kit.Aside(kit.IDAttr)})).Attr,
	}
	return securityGroups.DataSource(s)
}
