package provider

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func snapshotKind() kind {
	s := byName("snapshot")
	s.by, s.hide = []string{"name", "location", "size"}, []string{"datacenter_id", "volume_id"}
	s.inherits = true
	source := datacenterPath + "/volumes/$volume_id"
	fs := hotPlugFields(imageHotPlugs...).with(fields{
		"name":                nameField,
		"description":         text("What it is for.").cloudChosen(),
		"licence_type":        prop(licenceType().attr).orNull(),
		"sec_auth_protection": prop(tfkit.Bool("Whether using it needs two-factor authentication.").OptionalComputed()),
		"require_legacy_bios": volumeFields()["require_legacy_bios"].without(inCreate),
		"size":                output(tfkit.Int("The size in GB.")),
		"location":            output(tfkit.String("Where it is. If set, it also picks the endpoint.").OptionalComputed().Same(sameFold)),
	})
	for name, f := range hotPlugFields(hotPlugs...) {
		fs[name] = prop(f.attr.OptionalComputed()).without(inCreate)
	}
	for name, attr := range source.schema() {
		fs[name] = aside(attr.Unreadable())
	}
	return kind{
		name: "snapshot", doc: "A copy of a volume at one moment.", path: "/snapshots", fields: fs, search: s,
		create: func(_ context.Context, _ at, change *tfkit.Change, how *cloud.Creation) error {
			how.Via = source.of(change.Object) + "/create-snapshot"
			return nil
		},
	}
}
