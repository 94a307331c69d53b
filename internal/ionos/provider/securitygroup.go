package provider

import (
	"context"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var (
	securityGroupsField = aside(tfkit.Set("The ids of its security groups. Unset, they are left alone.", idList.Check(isID("security_groups_ids"))).Link())
	securityGroupsList  = tfkit.Schema{"security_groups_ids": tfkit.List("The ids of its security groups.", idList)}
)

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
			return object{"rule_ids": live.ChildIDs("rules"), "rules": lists.Each(live.Children("rules"), ruleFields().entity)}, nil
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
		if !converge.MayExist(ctx, err) {
			return nil, err
		}
		return object{"id": uuid.NewString()}, err
	}
	return resource{
		Name: "datacenter_nsg_selection", Doc: "Makes a security group the one that a data center's new servers join.",
		Schema: datacenterPath.schema().With(tfkit.Schema{
			"id": idAttr, "location": locationAttr, "nsg_id": tfkit.String("The group.").Required().Check(tfkit.OrEmpty(isID("nsg_id"))),
		}),
		Create: choose, Update: choose, Link: &tfkit.Link{Key: datacenterPath.of},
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

var securityGroupsPart = part{
	read: func(_ context.Context, _ at, live cloud.Entity, _ object) (object, error) {
		return object{"security_groups_ids": live.ChildIDs("securitygroups")}, nil
	},
	write: func(ctx context.Context, here at, live cloud.Entity, change *tfkit.Change) (bool, error) {
		return writeSecurityGroups(ctx, here, live, change.Prior, change.Object)
	},
}

func writeSecurityGroups(ctx context.Context, here at, live cloud.Entity, prior, planned object) (bool, error) {
	const name = "security_groups_ids"
	wanted := planned.Strings(name)
	if !planned.Known(name) || prior != nil && lists.SameMembers(prior.Strings(name), wanted) || lists.SameMembers(live.ChildIDs("securitygroups"), wanted) {
		return false, nil
	}
	return true, here.SetSecurityGroups(ctx, here.Ref, wanted)
}
