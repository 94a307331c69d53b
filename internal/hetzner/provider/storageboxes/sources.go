package storageboxes

import (
	"slices"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// Sources declares the data sources of boxes, their types, subaccounts and snapshots.
func Sources() []kit.DataSource {
	return slices.Concat(
		kit.Lookups[schema.StorageBox]{
			Kind:   storageBoxes,
			Name:   "storage_box",
			Plural: "storage_boxes",
			Item:   storageBoxSchema.Without("password", "ssh_keys"),
		}.DataSources(),
		kit.Lookups[schema.StorageBoxType]{
			Name: "storage_box_type", Plural: "storage_box_types", Static: true,
			Kind: kit.Kind[schema.StorageBoxType]{
				Collection: func(c *cloud.Client) *cloud.Collection[schema.StorageBoxType] { return c.StorageBoxTypes },
				Attributes: func(t *schema.StorageBoxType) tfkit.Object {
					return kit.ShowDeprecation(t.Deprecation).With(tfkit.Object{
						"description": t.Description, "size": t.Size, "snapshot_limit": t.SnapshotLimit,
						"automatic_snapshot_limit": t.AutomaticSnapshotLimit, "subaccounts_limit": t.SubaccountsLimit,
					})
				},
			},
			Item: kit.EntrySchema.With(kit.DeprecationSchema).With(tfkit.Schema{
				"size": tfkit.Int("The space in bytes."), "subaccounts_limit": tfkit.Int("The most subaccounts."),
				"snapshot_limit":           tfkit.Int("The most manual snapshots."),
				"automatic_snapshot_limit": tfkit.Int("The most automatic snapshots."),
			}),
		}.DataSources(),
		subaccounts.partSources("subaccounts", subaccountSchema.Without("password"), "username"),
		boxSnapshots.partSources("snapshots",
			boxSnapshotSchema.With(tfkit.Schema{"stats": tfkit.Nested("Its sizes in bytes.", tfkit.Schema{
				"size":            tfkit.Int("The space that it takes."),
				"size_filesystem": tfkit.Int("The size of the files in it."),
			})})),
	)
}
