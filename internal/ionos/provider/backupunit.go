package provider

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func backupUnitKind() kind {
	s := byNameOnly("backup unit")
	s.hide = []string{"password"}
	return kind{
		name: "backup_unit", doc: "An account at the backup service.", path: "/backupunits", global: true, unique: true, search: s,
		fields: fields{
			"name":     fixed(nameField.attr.Doc("The name, unique in the contract.")),
			"email":    emailField,
			"password": prop(passwordAttr.Required()).unreadable(),
			"login":    aside(tfkit.String("The name to log in with.")),
		},
		parts: []part{{read: func(ctx context.Context, here at, live cloud.Entity, _ object) (object, error) {
			contracts := here.TryCatalogue(ctx, "/contracts")
			if len(contracts) == 0 {
				return object{}, nil
			}
			return object{"login": contracts[0].Properties.String("contractNumber") + "-" + live.Name()}, nil
		}}},
	}
}
