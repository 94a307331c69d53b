package servers

import (
	"context"
	"net/url"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// SnapshotResource declares hcloud_snapshot.
func SnapshotResource() kit.Resource {
	return kit.Resource{
		Name:     "snapshot",
		Doc:      "An image of a server's disk.",
		Schema:   snapshotSchema,
		Read:     snapshots.Read,
		Create:   saveSnapshot,
		Update:   saveSnapshot,
		Delete:   snapshots.Delete,
		Import:   snapshots.Import,
		ImportID: tfkit.IDForm("$id"),
		List:     listSnapshots,
		Orphans:  snapshotOrphans,
		Export:   exportSnapshot,
		Timeout:  90 * time.Minute,
	}
}

var snapshotSchema = tfkit.Schema{
	"id":        kit.TextID,
	"labels":    kit.Labels,
	"server_id": kit.Parent("The server's id.", "hcloud_server").Unreadable(),
	// The API may make one up.
	"description": kit.Description.Reverts(""),
}

var snapshots = kit.Kind[schema.Image]{
	Collection: images.Collection,
	Attributes: snapshotAttributes,
}

func snapshotAttributes(image *schema.Image) tfkit.Object {
	if image.CreatedFrom == nil {
		return tfkit.Object{"description": image.Description}
	}
	return tfkit.Object{"description": image.Description, "server_id": image.CreatedFrom.ID}
}

func saveSnapshot(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	want := cloud.Named{ID: change.Int("id"), Labels: change.StringMap("labels")}
	return snapshots.Shown(c.SaveSnapshot(ctx, want, change.Int("server_id"), change.String("description")))
}

func listSnapshots(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	all, err := c.Images.Catalogue(ctx, url.Values{"type": {"snapshot"}})
	return lists.Each(all, snapshots.Show), err
}

func snapshotOrphans(ctx context.Context, c *cloud.Client, planned tfkit.Object) ([]string, error) {
	return kit.Lookalikes(ctx, c.Images, url.Values{"type": {"snapshot"}}, planned, "", func(live *schema.Image) bool {
		return live.CreatedFrom != nil && live.CreatedFrom.ID == planned.Int("server_id") &&
			(!planned.Known("description") || live.Description == planned.String("description"))
	})
}

func exportSnapshot(_ context.Context, _ *cloud.Client, draft *tfkit.Draft) error {
	draft.Name = draft.String("description")
	return nil
}
