package volumes

import (
	"context"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// SnapshotResource declares ionoscloud_snapshot.
func SnapshotResource() kit.Resource {
	return kit.Resource{
		Name:       "snapshot",
		Doc:        "A copy of a volume at one moment.",
		Schema:     snapshots.Schema(),
		Read:       snapshots.Read,
		Create:     snapshots.CreateWith(takeFromVolume),
		Update:     snapshots.Update,
		Delete:     snapshots.Delete,
		Plan:       snapshots.Plan,
		PlanRemove: snapshots.PlanRemove,
		Import:     snapshots.ImportOne,
		ImportID:   tfkit.IDForm("$id"),
		List:       snapshots.ListAll,
		Orphans:    snapshots.Orphans,
	}
}

var snapshots = kit.Kind{
	Name:   "snapshot",
	Path:   "/snapshots",
	Fields: snapshotFields(),
}

// sourcePath is the volume that a snapshot is taken of.
const sourcePath = kit.DatacenterPath + "/volumes/$volume_id"

func snapshotFields() kit.Fields {
	fs := hotPlugFields(imageHotPlugs...).With(kit.Fields{
		"name":         kit.NameField,
		"description":  kit.Text("What it is for.").CloudChosen(),
		"licence_type": kit.Prop(licenceType().Attr).OrNull(),
		"sec_auth_protection": kit.Prop(tfkit.Bool("Whether using it needs two-factor authentication.").
			OptionalComputed()),
		"require_legacy_bios": Fields()["require_legacy_bios"].Without(kit.InCreate),
		"size":                kit.Output(tfkit.Int("The size in GB.")),
		"location": kit.Output(tfkit.String("Where it is. If set, it also picks the endpoint.").
			OptionalComputed().Same(strings.EqualFold)),
	})
	for name, f := range hotPlugFields(hotPlugs...) {
		fs[name] = kit.Prop(f.Attr.OptionalComputed()).Without(kit.InCreate)
	}
	for name, attr := range sourcePath.Schema() {
		fs[name] = kit.Aside(attr.Unreadable())
	}
	return fs
}

func takeFromVolume(_ context.Context, _ kit.Place, change *tfkit.Change, how *cloud.Creation) error {
	how.Via = sourcePath.Of(change.Object) + "/create-snapshot"
	return nil
}

// SnapshotSource declares the data source ionoscloud_snapshot.
func SnapshotSource() kit.DataSource {
	s := kit.ByName("snapshot")
	s.By, s.Hide = []string{"name", "location", "size"}, []string{"datacenter_id", "volume_id"}
	s.Inherits = true
	return snapshots.DataSource(s)
}
