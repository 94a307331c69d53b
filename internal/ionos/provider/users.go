package provider

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var (
	emailField   = prop(tfkit.String("The email address.").Required().Same(sameFold).Check(tfkit.Matching(`^[^@\s]+@[^@\s]+$`, "must be an email address")))
	passwordAttr = tfkit.String("The password, of at least 5 characters.").Optional().Sensitive().Unreadable().Check(tfkit.Length(5, 1<<10))
	groups       = cloud.Ref{Path: "/um"}
)

func personFields() fields {
	return fields{
		"first_name":     text("The first name.").required().as("firstname"),
		"last_name":      text("The last name.").required().as("lastname"),
		"email":          emailField,
		"administrator":  flag("Whether the user may do everything."),
		"force_sec_auth": flag("Whether the user must use two-factor authentication."),
	}
}

func userKind() kind {
	s := search{by: []string{"email"}, noun: "user", hide: []string{"password", "password_wo", "password_wo_version", "group_ids"}}
	s.says = headlines{neither: "please provide either the user id or email", both: "id and email cannot be both specified in the same time"}
	s.schema = tfkit.Schema{"groups": blockSet("The user's groups.", anID.with(fields{"name": nameField})).attr.Computed()}
	password := func(change *tfkit.Change) string {
		return cmp.Or(change.Config.String("password_wo"), change.String("password"))
	}
	return kind{
		name: "user", doc: "A user of the contract.", path: "/um/users", global: true, depth: 2, key: "email", search: s,
		fields: personFields().with(fields{
			"active":               flag("Whether the user can log in."),
			"password":             aside(passwordAttr),
			"password_wo":          aside(passwordAttr.WriteOnly().Doc("The password, kept out of the state. It is sent again when `password_wo_version` changes.")),
			"password_wo_version":  aside(tfkit.Int("Change it to send `password_wo` again.").Optional().Unreadable()),
			"group_ids":            aside(tfkit.Set("The user's groups. Memberships that others make are left alone.", idList.Check(isID("group_ids"))).Shared()),
			"sec_auth_active":      output(tfkit.Bool("Whether two-factor authentication is set up.")),
			"s3_canonical_user_id": output(tfkit.String("The user's id in object storage.")),
		}),
		parts: []part{{
			read: func(_ context.Context, _ at, live cloud.Entity, _ object) (object, error) {
				return object{"group_ids": live.ChildIDs("groups"), "groups": tfkit.Each(live.Children("groups"), fields{"name": nameField}.entity)}, nil
			},
			write: func(ctx context.Context, here at, live cloud.Entity, change *tfkit.Change) (bool, error) {
				if !change.Changed("group_ids") {
					return false, nil
				}
				return relink(live.ChildIDs("groups"), change.Prior.Strings("group_ids"), change.Strings("group_ids"), func(id string, linked bool) error {
					return here.SetLink(ctx, groups.Below("groups", id), "users", live.ID, linked)
				})
			},
		}},
		plan: func(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
			conflict(change, "password", "password_wo")
			if config := change.Config; !config.Has("password") && config.Null("password_wo") && change.Creating() {
				change.Fail("", "A user needs a password", "Set password, or password_wo with password_wo_version.")
			} else if config.Null("password_wo") != config.Null("password_wo_version") {
				change.Fail("", "password_wo and password_wo_version go together", "Set both or neither.")
			}
			return nil
		},
		create: func(_ context.Context, _ at, change *tfkit.Change, how *cloud.Creation) error {
			how.Properties["password"] = password(change)
			return nil
		},
		update: func(_ context.Context, _ at, change *tfkit.Change, changes cloud.Props) error {
			if change.Changed("password", "password_wo_version") && password(change) != "" {
				changes["password"] = password(change)
			}
			return nil
		},
	}
}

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
				return relink(live.ChildIDs("users"), members(change.Prior), members(change.Object), func(id string, linked bool) error {
					return here.SetLink(ctx, here.Ref, "users", id, linked)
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

// readMembers shows in user_id and user_ids only those that the configuration put there.
func readMembers(_ context.Context, _ at, live cloud.Entity, known object) (object, error) {
	left := func(id string) bool { _, member := live.Child("users", id); return !member }
	o := object{"users": []object{}}
	if known["get_users_data"] != false {
		o["users"] = tfkit.Each(live.Children("users"), personFields().entity)
	}
	if isGiven(known["user_ids"]) {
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

func s3KeyKind() kind {
	return kind{
		name: "s3_key", doc: "A user's key for object storage. Its id is the access key.",
		path: "/um/users/$user_id/s3keys", global: true, key: "user_id",
		search: search{by: []string{}, noun: "key", says: headlines{neither: "please provide the key's id"}},
		fields: fields{
			"active":     flag("Whether it works.").or(true).without(inCreate),
			"secret_key": output(tfkit.String("The secret key.")),
		},
	}
}

func backupUnitKind() kind {
	s := byNameOnly("backup unit")
	s.hide = []string{"password"}
	return kind{
		name: "backup_unit", doc: "An account at the backup service.", path: "/backupunits", global: true, search: s,
		fields: fields{
			"name":     fixed(nameField.attr.Doc("The name, unique in the contract.")),
			"email":    emailField,
			"password": prop(passwordAttr.Required()).unreadable(),
			"login":    aside(tfkit.String("The name to log in with.")),
		},
		parts: []part{{read: func(ctx context.Context, here at, live cloud.Entity, _ object) (object, error) {
			contracts, err := here.Catalogue(ctx, "/contracts")
			if err != nil || len(contracts) == 0 {
				return nil, err
			}
			return object{"login": contracts[0].Properties.String("contractNumber") + "-" + live.Name()}, nil
		}}},
	}
}
