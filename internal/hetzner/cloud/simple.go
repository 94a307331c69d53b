package cloud

import (
	"context"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"
)

// Named is what a user gives most objects. An ID of 0 asks for a new one.
type Named struct {
	ID     int64
	Name   string
	Labels map[string]string
}

func (n Named) fields() fields { return fields{"labels": n.Labels}.with("name", n.Name) }

// SaveSSHKey creates or updates a key.
func (c *Client) SaveSSHKey(ctx context.Context, want Named, publicKey string) (*schema.SSHKey, error) {
	return c.SSHKeys.save(ctx, want.ID, creation[schema.SSHKey]{
		name: want.Name, labels: want.Labels, body: fields{"public_key": publicKey},
		equal: func(live *schema.SSHKey) bool {
			return strings.TrimSpace(live.PublicKey) == strings.TrimSpace(publicKey)
		},
	}, put[schema.SSHKey](want.fields()))
}

// SavePlacementGroup creates or updates a group.
func (c *Client) SavePlacementGroup(ctx context.Context, want Named, kind string) (*schema.PlacementGroup, error) {
	return c.PlacementGroups.save(ctx, want.ID, creation[schema.PlacementGroup]{
		name: want.Name, labels: want.Labels, body: fields{"type": kind}, shows: fields{"servers": nil},
	}, put[schema.PlacementGroup](want.fields()))
}
