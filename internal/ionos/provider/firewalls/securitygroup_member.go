package firewalls

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// What servers and NICs need to be members of security groups.
var (
	GroupsField = kit.Aside(tfkit.Set("The ids of its security groups. Unset, they are left alone.",
		kit.AnyText.Check(kit.IsID("security_groups_ids"))).
		Link().RefersTo("ionoscloud_nsg"))
	GroupsList = tfkit.Schema{"security_groups_ids": tfkit.List("The ids of its security groups.", kit.AnyText)}
	GroupsPart = kit.Part{Read: readMemberships, Write: writeMemberships}
)

func readMemberships(_ context.Context, _ kit.Place, live cloud.Entity, _ tfkit.Object) (tfkit.Object, error) {
	return tfkit.Object{"security_groups_ids": live.ChildIDs("securitygroups")}, nil
}

func writeMemberships(ctx context.Context, here kit.Place, live cloud.Entity, change *tfkit.Change) (bool, error) {
	return WriteGroups(ctx, here, live, change.Prior, change.Object)
}

// WriteGroups makes a server or NIC a member of just the planned groups, if those have changed.
func WriteGroups(ctx context.Context, here kit.Place, live cloud.Entity, prior, planned tfkit.Object) (bool, error) {
	const name = "security_groups_ids"
	wanted := planned.Strings(name)
	unchanged := prior != nil && lists.SameMembers(prior.Strings(name), wanted)
	if !planned.Known(name) || unchanged || lists.SameMembers(live.ChildIDs("securitygroups"), wanted) {
		return false, nil
	}
	return true, here.SetSecurityGroups(ctx, here.Ref, wanted)
}
