package registry

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

func tokenResource() kit.Resource {
	r := tokens.Resource()
	create := r.Create
	r.Create = func(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
		token, err := create(ctx, account, change)
		savePassword(change, token)
		return token, err
	}
	return r
}

var tokens = &product.Kind{
	Name:     "container_registry_token",
	Doc:      "A login to a registry.",
	Service:  managed.Registry,
	Parent:   registries,
	ParentID: "registry_id",
	Path:     "/tokens",
	API: managed.Collection{
		Noun: "registry token", Unique: true, Stateless: true, Update: managed.PatchBare, Reissue: managed.ByRemaking,
	},
	Fields: kit.Fields{
		"location":    product.EndpointLocation,
		"name":        label("The name."),
		"status":      kit.Choice("Whether it works.", "enabled", "disabled").CloudChosen(),
		"expiry_date": expiryDate(),
		"scopes": kit.Blocks("What it may do.", kit.Fields{
			"type":    product.Needed("`repository` or `registry`."),
			"name":    product.Needed("Which one, or `*`."),
			"actions": product.List("Such as `pull`, `push` and `delete`.", kit.AnyText).Required(),
		}),
		"credentials": kit.OutputObject("The login.", kit.Fields{
			"username": kit.Output(tfkit.String("The user.")),
			"password": kit.Aside(product.Once("The password.")),
		}),
		"save_password_to_file": kit.Aside(tfkit.String("A file to write the password to when the token is made.").
			Optional().Local().Unreadable()),
	},
	Issued: func(answer cloud.Props) tfkit.Object {
		issued := answer.Nested("credentials")
		login := tfkit.Object{"username": issued.String("username"), "password": issued.String("password")}
		return tfkit.Object{"credentials": []tfkit.Object{login}}
	},
}

const writtenTime = "2006-01-02 15:04:05Z07:00"

// expiryLayouts are the user's, the API's, and the one in the official provider's state.
var expiryLayouts = []string{writtenTime, time.RFC3339, "2006-01-02 15:04:05 -0700 MST"}

func expiryDate() kit.Field {
	rewrite := func(layout string) func(any) any {
		return func(value any) any {
			if moment, ok := product.ParseTime(fmt.Sprint(value), expiryLayouts); ok {
				return moment.UTC().Format(layout)
			}
			return value
		}
	}
	f := kit.Text("When it stops working, such as `2030-01-02 03:04:05Z`.").OrNull().
		Same(product.SameTime(expiryLayouts...)).Check(product.IsTime(expiryLayouts...))
	f.Send, f.Receive = rewrite(time.RFC3339), rewrite(writtenTime)
	return f
}

// savePassword only warns of a failure, since the token is sound and its password is in the state.
func savePassword(change *tfkit.Change, token tfkit.Object) {
	logins, _ := token["credentials"].([]tfkit.Object)
	file := change.String("save_password_to_file")
	if file == "" || len(logins) == 0 {
		return
	}
	if err := os.WriteFile(file, []byte(kit.TextAt(logins[0], "password")), 0o600); err != nil {
		change.Warn("save_password_to_file", "The password was not written to its file",
			"%s It is in the state, as credentials[0].password.", tfkit.Explain(err))
	}
}
