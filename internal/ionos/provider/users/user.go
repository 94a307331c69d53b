// Package users declares users and their keys, groups and their shares, and backup units.
package users

import (
	"cmp"
	"context"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Resource declares ionoscloud_user.
func Resource() kit.Resource {
	return kit.Resource{
		Name:       "user",
		Doc:        "A user of the contract.",
		Schema:     users.Schema(),
		Read:       users.Read,
		Create:     users.CreateWith(sendPassword),
		Update:     users.UpdateWith(sendNewPassword),
		Delete:     users.Delete,
		Plan:       users.PlanWith(planUser),
		PlanRemove: users.PlanRemove,
		Import:     users.ImportOne,
		ImportID:   tfkit.IDForm("$id"),
		List:       users.ListAll,
		Orphans:    users.Orphans,
		Export:     exportUser,
	}
}

var users = kit.Kind{
	Name:   "user",
	Path:   "/um/users",
	Fields: userFields(),
	Global: true,
	Depth:  2,
	Parts:  []kit.Part{{Read: readGroups, Write: writeGroups}},
	Key:    "email",
	Unique: true,
}

func userFields() kit.Fields {
	return personFields().With(kit.Fields{
		"active":   kit.Flag("Whether the user can log in."),
		"password": kit.Aside(passwordAttr),
		"password_wo": kit.Aside(passwordAttr.WriteOnly().
			Doc("The password, kept out of the state. It is sent again when `password_wo_version` changes.")),
		"password_wo_version": kit.Aside(tfkit.Int("Change it to send `password_wo` again.").Optional().Unreadable()),
		"group_ids": kit.Aside(tfkit.Set("The user's groups. Memberships that others make are left alone.",
			kit.AnyText.Check(kit.IsID("group_ids"))).
			Shared().RefersTo("ionoscloud_group")),
		"sec_auth_active":      kit.Output(tfkit.Bool("Whether two-factor authentication is set up.")),
		"s3_canonical_user_id": kit.Output(tfkit.String("The user's id in object storage.")),
	})
}

func personFields() kit.Fields {
	return kit.Fields{
		"first_name":     kit.Text("The first name.").Required().As("firstname"),
		"last_name":      kit.Text("The last name.").Required().As("lastname"),
		"email":          emailField,
		"administrator":  kit.Flag("Whether the user may do everything."),
		"force_sec_auth": kit.Flag("Whether the user must use two-factor authentication."),
	}
}

var (
	emailField = kit.Prop(tfkit.String("The email address.").Required().Same(strings.EqualFold).
			Check(tfkit.Matching(`^[^@\s]+@[^@\s]+$`, "must be an email address")))
	passwordAttr = tfkit.String("The password, of at least 5 characters.").Optional().Sensitive().Unreadable().
			Check(tfkit.Length(5, 1<<10))
)

func readGroups(_ context.Context, _ kit.Place, live cloud.Entity, _ tfkit.Object) (tfkit.Object, error) {
	return tfkit.Object{
		"group_ids": live.ChildIDs("groups"),
		"groups":    lists.Each(live.Children("groups"), kit.Fields{"name": kit.NameField}.Entity),
	}, nil
}

func writeGroups(ctx context.Context, here kit.Place, live cloud.Entity, change *tfkit.Change) (bool, error) {
	if !change.Changed("group_ids") {
		return false, nil
	}
	had, has := change.Prior.Strings("group_ids"), change.Strings("group_ids")
	return regroup(live.ChildIDs("groups"), had, has, func(id string, member bool) error {
		return here.SetMember(ctx, id, live.ID, member)
	})
}

func password(change *tfkit.Change) string {
	return cmp.Or(change.Config.String("password_wo"), change.String("password"))
}

func sendPassword(_ context.Context, _ kit.Place, change *tfkit.Change, how *cloud.Creation) error {
	how.Properties["password"] = password(change)
	return nil
}

func sendNewPassword(_ context.Context, _ kit.Place, change *tfkit.Change, changes cloud.Props) error {
	if change.Changed("password", "password_wo_version") && password(change) != "" {
		changes["password"] = password(change)
	}
	return nil
}

func planUser(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	kit.Conflict(change, "password", "password_wo")
	if config := change.Config; !config.Has("password") && config.Null("password_wo") && change.Creating() {
		change.Fail("", "A user needs a password", "Set password, or password_wo with password_wo_version.")
	} else if config.Null("password_wo") != config.Null("password_wo_version") {
		change.Fail("", "password_wo and password_wo_version go together", "Set both or neither.")
	}
	return nil
}

func exportUser(_ context.Context, _ *access.Account, draft *tfkit.Draft) error {
	draft.Name = draft.String("email")
	draft.Write("password", tfkit.Variable{Required: true})
	return nil
}

// Source declares the data source ionoscloud_user.
func Source() kit.DataSource {
	s := kit.Search{
		By:   []string{"email"},
		Noun: "user",
		Hide: []string{"password", "password_wo", "password_wo_version", "group_ids"},
	}
	s.Says = kit.Headlines{
		Neither: "please provide either the user id or email",
		Both:    "id and email cannot be both specified in the same time",
	}
	s.Implied = func(c *cloud.Client) tfkit.Object { return tfkit.Object{"email": c.Username()} }
	s.Schema = tfkit.Schema{
		"groups": kit.BlockSet("The user's groups.", kit.IDField.With(kit.Fields{"name": kit.NameField})).
			Attr.Computed(),
	}
	return users.DataSource(s)
}
