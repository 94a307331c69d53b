package provider

import (
	"context"
	"net/url"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var snapshots = kind[schema.Image]{
	of: images.of,
	more: func(image *schema.Image) object {
		if image.CreatedFrom == nil {
			return object{"description": image.Description}
		}
		return object{"description": image.Description, "server_id": image.CreatedFrom.ID}
	},
}

func snapshotResource() resource {
	return snapshots.resource(resource{
		Name: "snapshot", Doc: "An image of a server's disk.", Timeout: 90 * time.Minute,
		Schema: tfkit.Schema{
			"id": textID, "labels": labels, "server_id": parent("The server's id.").Unreadable(),
			// The API may make one up.
			"description": description.Reverts(""),
		},
		Orphans: func(ctx context.Context, c *cloud.Client, planned object) ([]string, error) {
			return lookalikes(ctx, c.Images, url.Values{"type": {"snapshot"}}, planned, "", func(live *schema.Image) bool {
				return live.CreatedFrom != nil && live.CreatedFrom.ID == planned.Int("server_id") &&
					(!planned.Known("description") || live.Description == planned.String("description"))
			})
		},
	}, func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (*schema.Image, error) {
		want := cloud.Named{ID: change.Int("id"), Labels: change.StringMap("labels")}
		return c.SaveSnapshot(ctx, want, change.Int("server_id"), change.String("description"))
	})
}
