package cloud

import (
	"context"
	"slices"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// SaveSSHKey creates or updates a key.
func (c *Client) SaveSSHKey(ctx context.Context, want Named, publicKey string) (*schema.SSHKey, error) {
	return c.SSHKeys.save(ctx, want.ID, creation[schema.SSHKey]{
		name: want.Name, labels: want.Labels, body: fields{"public_key": publicKey},
		equal: func(live *schema.SSHKey) bool {
			return strings.TrimSpace(live.PublicKey) == strings.TrimSpace(publicKey)
		},
		twin: func(live *schema.SSHKey) bool {
			parts := strings.Fields(live.PublicKey)
			return len(parts) > 1 && slices.Contains(strings.Fields(publicKey), parts[1])
		},
	}, put[schema.SSHKey](want.fields()))
}

// keyIDs turns names and ids of SSH keys into ids.
func (c *Client) keyIDs(ctx context.Context, references []string) (ids []int64, err error) {
	for _, reference := range references {
		id, err := c.KeyID(ctx, reference)
		if err != nil {
			return nil, converge.Needed(err)
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// KeyID returns the id of the SSH key with a name or an id. Many servers share one look-up.
func (c *Client) KeyID(ctx context.Context, reference string) (int64, error) {
	return c.keys.Get(ctx, reference, func(ctx context.Context) (int64, error) {
		key, err := c.SSHKeys.Resolve(ctx, reference)
		return Value(key).ID, err
	})
}
