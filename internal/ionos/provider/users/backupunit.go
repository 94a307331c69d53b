package users

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// BackupUnitResource declares ionoscloud_backup_unit.
func BackupUnitResource() kit.Resource {
	return kit.Resource{
		Name:       "backup_unit",
		Doc:        "An account at the backup service.",
		Schema:     backupUnits.Schema(),
		Read:       backupUnits.Read,
		Create:     backupUnits.Create,
		Update:     backupUnits.Update,
		Delete:     backupUnits.Delete,
		Plan:       backupUnits.Plan,
		PlanRemove: backupUnits.PlanRemove,
		Import:     backupUnits.ImportOne,
		ImportID:   tfkit.IDForm("$id"),
		List:       backupUnits.ListAll,
		Orphans:    backupUnits.Orphans,
	}
}

var backupUnits = kit.Kind{
	Name:   "backup_unit",
	Path:   "/backupunits",
	Fields: backupUnitFields(),
	Global: true,
	Parts:  []kit.Part{{Read: readLogin}},
	Unique: true,
}

func backupUnitFields() kit.Fields {
	return kit.Fields{
		"name":     kit.Fixed(kit.NameField.Attr.Doc("The name, unique in the contract.")),
		"email":    emailField,
		"password": kit.Prop(passwordAttr.Required()).Unreadable(),
		"login":    kit.Aside(tfkit.String("The name to log in with.")),
	}
}

func readLogin(ctx context.Context, here kit.Place, live cloud.Entity, _ tfkit.Object) (tfkit.Object, error) {
	contracts := here.TryCatalogue(ctx, "/contracts")
	if len(contracts) == 0 {
		return tfkit.Object{}, nil
	}
	return tfkit.Object{"login": contracts[0].Properties.String("contractNumber") + "-" + live.Name()}, nil
}

// BackupUnitSource declares the data source ionoscloud_backup_unit.
func BackupUnitSource() kit.DataSource {
	s := kit.ByNameOnly("backup unit")
	s.Hide = []string{"password"}
	return backupUnits.DataSource(s)
}
