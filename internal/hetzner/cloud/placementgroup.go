package cloud

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"
)

// SavePlacementGroup creates or updates a group.
func (c *Client) SavePlacementGroup(ctx context.Context, want Named, kind string) (*schema.PlacementGroup, error) {
	return c.PlacementGroups.save(ctx, want.ID, creation[schema.PlacementGroup]{
		name: want.Name, labels: want.Labels, body: fields{"type": kind}, shows: fields{"servers": nil},
	}, put[schema.PlacementGroup](want.fields()))
}
