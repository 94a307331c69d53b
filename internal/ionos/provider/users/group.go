package users

import (
	"context"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// GroupResource declares ionoscloud_group.
func GroupResource() kit.Resource {
	return kit.Resource{
		Name:       "group",
		Doc:        "A group of users, with their privileges.",
		Schema:     groups.Schema(),
		Read:       groups.Read,
		Create:     groups.Create,
		Update:     groups.Update,
		Delete:     groups.Delete,
		Plan:       groups.PlanWith(planGroup),
		PlanRemove: groups.PlanRemove,
		Import:     groups.ImportOne,
		ImportID:   tfkit.IDForm("$id"),
		List:       groups.ListAll,
		Orphans:    groups.Orphans,
		Version:    2,
	}
}

var groups = kit.Kind{
	Name:   "group",
	Path:   "/um/groups",
	Fields: groupFields(),
	Global: true,
	Depth:  2,
	Parts:  []kit.Part{{Read: readMembers, Write: writeMembers}},
}

func groupFields() kit.Fields {
	return privilegeFields().With(kit.Fields{
		"name": kit.NameField,
		"user_id": kit.Aside(tfkit.String("One member.").Optional().Unreadable().Deprecated("Use user_ids.")).
			RefersTo("ionoscloud_user"),
		"user_ids": kit.Aside(tfkit.Set("Members. Memberships that others make are left alone.",
			kit.AnyText.Check(kit.IsID("user_ids"))).
			Optional().Unreadable().RefersTo("ionoscloud_user")),
		"get_users_data": kit.Aside(listsUsers.Unreadable()),
		"users":          kit.Aside(kit.BlockSet("All its members.", personFields().With(kit.IDField)).Attr.Computed()),
	})
}

var listsUsers = tfkit.Bool("Whether to fill in `users`.").Default(true)

func privilegeFields() kit.Fields {
	fs := kit.Fields{}
	for name := range strings.FieldsSeq(`
		access_activity_log access_and_manage_ai_model_hub access_and_manage_api_gateway access_and_manage_cdn
		access_and_manage_certificates access_and_manage_dns access_and_manage_iam_resources
		access_and_manage_kaas access_and_manage_logging access_and_manage_monitoring
		access_and_manage_network_file_storage access_and_manage_vpn create_backup_unit create_datacenter
		create_flow_log create_internet_access create_k8s_cluster create_network_security_groups create_pcc
		create_snapshot manage_dataplatform manage_dbaas manage_registry reserve_ip`) {
		fs[name] = kit.Flag("Whether members may " + strings.ReplaceAll(name, "_", " ") + ".")
	}
	return fs.With(kit.Fields{
		"s3_privilege":      kit.Flag("Whether members may use object storage."),
		"create_datacenter": fs["create_datacenter"].As("createDataCenter"),
		"manage_dbaas":      fs["manage_dbaas"].As("manageDBaaS"),
	})
}

// readMembers shows in user_id and user_ids only those that the configuration put there.
func readMembers(_ context.Context, _ kit.Place, live cloud.Entity, known tfkit.Object) (tfkit.Object, error) {
	left := func(id string) bool { _, member := live.Child("users", id); return !member }
	o := tfkit.Object{"users": []tfkit.Object{}}
	if known["get_users_data"] != false {
		o["users"] = lists.Each(live.Children("users"), personFields().Entity)
	}
	if tfkit.Given(known["user_ids"]) {
		o["user_ids"] = slices.DeleteFunc(known.Strings("user_ids"), left)
	}
	if id := kit.TextAt(known, "user_id"); id != "" && left(id) {
		o["user_id"] = ""
	}
	return o, nil
}

func writeMembers(ctx context.Context, here kit.Place, live cloud.Entity, change *tfkit.Change) (bool, error) {
	had, has := members(change.Prior), members(change.Object)
	return regroup(live.ChildIDs("users"), had, has, func(id string, member bool) error {
		return here.SetMember(ctx, live.ID, id, member)
	})
}

func members(o tfkit.Object) []string {
	return slices.DeleteFunc(append(o.Strings("user_ids"), o.String("user_id")),
		func(id string) bool { return id == "" })
}

// regroup is [kit.Relink] for memberships.
// It also sets a new one that exists already, which the other end may be giving up.
func regroup(live, prior, wanted []string, set func(id string, member bool) error) (bool, error) {
	return kit.Relink(lists.Without(live, lists.Without(wanted, prior...)...), prior, wanted, set)
}

func planGroup(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	if change.Config.Has("user_id") && change.Config.Has("user_ids") {
		change.Fail("user_id", "Conflicting configuration arguments", "Move the member from user_id into user_ids.")
	}
	if change.Changed("user_id", "user_ids", "get_users_data") {
		change.Recompute("users")
	}
	return nil
}

// GroupSource declares the data source ionoscloud_group.
func GroupSource() kit.DataSource {
	s := kit.ByNameOnly("group")
	s.Hide, s.Schema = []string{"user_id", "user_ids"}, tfkit.Schema{"get_users_data": listsUsers}
	return groups.DataSource(s)
}
