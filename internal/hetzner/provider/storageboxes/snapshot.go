package storageboxes

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// SnapshotResource declares hcloud_storage_box_snapshot.
func SnapshotResource() kit.Resource {
	return kit.Resource{
		Name:     "storage_box_snapshot",
		Doc:      "A snapshot of a Storage Box.",
		Schema:   boxSnapshotSchema,
		Read:     boxSnapshots.readPart,
		Create:   saveBoxSnapshot,
		Update:   saveBoxSnapshot,
		Delete:   boxSnapshots.deletePart,
		Import:   importBoxPart,
		ImportID: tfkit.IDForm("$storage_box_id/$id"),
		List:     boxSnapshots.listParts,
		Orphans:  boxSnapshots.partOrphans,
		Export:   exportBoxSnapshot,
	}
}

var boxSnapshotSchema = tfkit.Schema{
	"id":             kit.NumberID,
	"storage_box_id": kit.Parent("The Storage Box's id.", "hcloud_storage_box"),
	"labels":         kit.Labels,
	"description":    kit.Description.Default("").Check(tfkit.Length(0, 1000)),
	"name":           tfkit.String("The time at which it was taken."),
	"is_automatic":   tfkit.Bool("Whether the snapshot plan took it."),
}

var boxSnapshots = boxPart[schema.StorageBoxSnapshot]{
	typeName: "storage_box_snapshot", in: (*cloud.Client).BoxSnapshots,
	Kind: kit.Kind[schema.StorageBoxSnapshot]{Attributes: boxSnapshotAttributes},
	resembles: func(live *schema.StorageBoxSnapshot, planned tfkit.Object) bool {
		return !live.IsAutomatic && live.Description == planned.String("description")
	},
}

func boxSnapshotAttributes(snapshot *schema.StorageBoxSnapshot) tfkit.Object {
	return tfkit.Object{
		"storage_box_id": snapshot.StorageBox,
		"description":    snapshot.Description,
		"is_automatic":   snapshot.IsAutomatic,
		"stats":          tfkit.Object{"size": snapshot.Stats.Size, "size_filesystem": snapshot.Stats.SizeFilesystem},
	}
}

func saveBoxSnapshot(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	return boxSnapshots.Shown(c.SaveBoxSnapshot(ctx, change.Int("storage_box_id"), kit.Named(change.Object),
		change.String("description")))
}

func exportBoxSnapshot(_ context.Context, _ *cloud.Client, draft *tfkit.Draft) error {
	if draft.Name = draft.String("description"); draft.Bool("is_automatic") {
		draft.LeftOut = "taken by a snapshot plan"
	}
	return nil
}
