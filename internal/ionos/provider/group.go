package provider

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

func privilegeFields() fields {
	fs := fields{}
	for name := range strings.FieldsSeq(`access_activity_log access_and_manage_ai_model_hub access_and_manage_api_gateway access_and_manage_cdn
		access_and_manage_certificates access_and_manage_dns access_and_manage_iam_resources access_and_manage_kaas access_and_manage_logging
		access_and_manage_monitoring access_and_manage_network_file_storage access_and_manage_vpn create_backup_unit create_datacenter
		create_flow_log create_internet_access create_k8s_cluster create_network_security_groups create_pcc create_snapshot
		manage_dataplatform manage_dbaas manage_registry reserve_ip`) {
		fs[name] = flag("Whether members may " + strings.ReplaceAll(name, "_", " ") + ".")
	}
	return fs.with(fields{
		"s3_privilege":      flag("Whether members may use object storage."),
		"create_datacenter": fs["create_datacenter"].as("createDataCenter"),
		"manage_dbaas":      fs["manage_dbaas"].as("manageDBaaS"),
	})
}

func groupKind() kind {
	listsUsers := tfkit.Bool("Whether to fill in `users`.").Default(true)
	s := byNameOnly("group")
	s.hide, s.schema = []string{"user_id", "user_ids"}, tfkit.Schema{"get_users_data": listsUsers}
	members := func(o object) []string {
		return slices.DeleteFunc(append(o.Strings("user_ids"), o.String("user_id")), func(id string) bool { return id == "" })
	}
	return kind{
		name: "group", doc: "A group of users, with their privileges.", path: "/um/groups", global: true, depth: 2, search: s, version: 2,
		fields: privilegeFields().with(fields{
			"name":           nameField,
			"user_id":        aside(tfkit.String("One member.").Optional().Unreadable().Deprecated("Use user_ids.")),
			"user_ids":       aside(tfkit.Set("Members. Memberships that others make are left alone.", idList.Check(isID("user_ids"))).Optional().Unreadable()),
			"get_users_data": aside(listsUsers.Unreadable()),
			"users":          aside(blockSet("All its members.", personFields().with(anID)).attr.Computed()),
		}),
		parts: []part{{
			read: readMembers,
			write: func(ctx context.Context, here at, live cloud.Entity, change *tfkit.Change) (bool, error) {
				had, has := members(change.Prior), members(change.Object)
				return regroup(live.ChildIDs("users"), had, has, func(id string, member bool) error {
					return here.SetMember(ctx, live.ID, id, member)
				})
			},
		}},
		plan: func(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
			if change.Config.Has("user_id") && change.Config.Has("user_ids") {
				change.Fail("user_id", "Conflicting configuration arguments", "Move the member from user_id into user_ids.")
			}
			if change.Changed("user_id", "user_ids", "get_users_data") {
				change.Recompute("users")
			}
			return nil
		},
	}
}

// regroup is [relink] for memberships.
// It also sets a new one that exists already, which the other end may be giving up.
func regroup(live, prior, wanted []string, set func(id string, member bool) error) (bool, error) {
	return relink(lists.Without(live, lists.Without(wanted, prior...)...), prior, wanted, set)
}

// readMembers shows in user_id and user_ids only those that the configuration put there.
func readMembers(_ context.Context, _ at, live cloud.Entity, known object) (object, error) {
	left := func(id string) bool { _, member := live.Child("users", id); return !member }
	o := object{"users": []object{}}
	if known["get_users_data"] != false {
		o["users"] = lists.Each(live.Children("users"), personFields().entity)
	}
	if tfkit.Given(known["user_ids"]) {
		o["user_ids"] = slices.DeleteFunc(known.Strings("user_ids"), left)
	}
	if id := given(known, "user_id"); id != "" && left(id) {
		o["user_id"] = ""
	}
	return o, nil
}

func shareKind() kind {
	s := search{by: []string{"resource_id"}, noun: "share", combines: true}
	target := tfkit.String("The id of what is shared.").Required().Replaces().Check(isID("resource_id"))
	s.schema = tfkit.Schema{"resource_id": target, "id": idAttr}
	return kind{
		name: "share", doc: "Gives a group access to a data center, an IP block or the like.",
		path: "/um/groups/$group_id/shares", global: true, key: "resource_id", search: s,
		fields: fields{
			"resource_id":     aside(target).as(entityID),
			"edit_privilege":  flag("Whether members may change it."),
			"share_privilege": flag("Whether members may share it on."),
		},
		parts: []part{{read: func(_ context.Context, _ at, live cloud.Entity, _ object) (object, error) {
			return object{"resource_id": live.ID}, nil
		}}},
		create: func(_ context.Context, _ at, change *tfkit.Change, how *cloud.Creation) error {
			how.Via = cloud.Join(how.In.Path, change.String("resource_id"))
			return nil
		},
	}
}

func resourceSource() dataSource {
	return dataSource{
		Name: "resource", Doc: "Finds something that can be shared with a group. Of several that match, it is the oldest.",
		Schema: sourceSchema("", true).With(tfkit.Schema{
			"resource_type": tfkit.String("Its type, such as `datacenter`.").OptionalComputed(),
			"resource_id":   tfkit.String("Its id.").OptionalComputed(),
		}),
		Read: func(ctx context.Context, account *Account, config object) (object, error) {
			c, err := account.of(config)
			if err != nil {
				return nil, err
			}
			collection := cloud.Ref{Path: "/um/resources"}
			if config.Has("resource_type") {
				collection.Path = cloud.Join(collection.Path, config.String("resource_type"))
			}
			all, err := c.List(ctx, collection, nil)
			if err != nil {
				return nil, err
			}
			found := lists.Where(all, func(e cloud.Entity) bool { return !config.Has("resource_id") || e.ID == config.String("resource_id") })
			if len(found) == 0 {
				return nil, errors.New("nothing that can be shared matches: check resource_type and resource_id")
			}
			return object{"id": found[0].ID, "resource_id": found[0].ID, "resource_type": found[0].Type}, nil
		},
	}
}
