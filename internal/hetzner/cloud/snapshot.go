package cloud

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"
)

// SaveSnapshot takes a snapshot of a server, or updates one.
func (c *Client) SaveSnapshot(ctx context.Context, want Named, server int64, description string) (live *schema.Image, err error) {
	available := func(live *schema.Image) bool { return live.Status == "available" }
	plain := want.fields()
	if want.ID != 0 || description != "" {
		plain["description"] = description
	}
	var lines []string
	if want.ID == 0 {
		lines = append(lines, c.Servers.line(server))
	}
	err = c.api.Hold(ctx, func(ctx context.Context) error {
		live, err = c.Images.save(ctx, want.ID, creation[schema.Image]{
			path: c.Servers.at(server) + "/actions/create_image", labels: want.Labels, body: fields{"type": "snapshot"}.with("description", description),
			settle: func(ctx context.Context, _ int64) error { return c.Servers.settle(ctx, server) },
		}, c.Images.waitTo("become available", available), put[schema.Image](plain))
		return err
	}, lines...)
	return live, err
}
