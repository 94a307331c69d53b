package provider

import (
	"cmp"
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var (
	emailField   = prop(tfkit.String("The email address.").Required().Same(sameFold).Check(tfkit.Matching(`^[^@\s]+@[^@\s]+$`, "must be an email address")))
	passwordAttr = tfkit.String("The password, of at least 5 characters.").Optional().Sensitive().Unreadable().Check(tfkit.Length(5, 1<<10))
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
	s.implied = func(c *cloud.Client) object { return object{"email": c.Username()} }
	s.schema = tfkit.Schema{"groups": blockSet("The user's groups.", anID.with(fields{"name": nameField})).attr.Computed()}
	password := func(change *tfkit.Change) string {
		return cmp.Or(change.Config.String("password_wo"), change.String("password"))
	}
	return kind{
		name: "user", doc: "A user of the contract.", path: "/um/users", global: true, depth: 2, key: "email", unique: true, search: s,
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
				return object{"group_ids": live.ChildIDs("groups"), "groups": lists.Each(live.Children("groups"), fields{"name": nameField}.entity)}, nil
			},
			write: func(ctx context.Context, here at, live cloud.Entity, change *tfkit.Change) (bool, error) {
				if !change.Changed("group_ids") {
					return false, nil
				}
				had, has := change.Prior.Strings("group_ids"), change.Strings("group_ids")
				return regroup(live.ChildIDs("groups"), had, has, func(id string, member bool) error {
					return here.SetMember(ctx, id, live.ID, member)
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

func s3KeyKind() kind {
	return kind{
		name: "s3_key", doc: "A user's key for object storage. Its id is the access key.",
		path: "/um/users/$user_id/s3keys", global: true, key: "user_id",
		search: search{by: []string{}, noun: "storage key", sole: true},
		fields: fields{
			"active":     flag("Whether it works.").or(true).without(inCreate),
			"secret_key": output(tfkit.String("The secret key.")),
		},
	}
}
