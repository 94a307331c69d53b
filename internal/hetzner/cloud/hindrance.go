package cloud

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

type holderKey struct{}

// holder names the server that a hindrance is about, and lets [Client.patiently] watch it.
func (c *Client) holder(ctx context.Context, server int64) string {
	if watched, ok := ctx.Value(holderKey{}).(*int64); ok {
		*watched = server
	}
	return c.Servers.Describe(ctx, server)
}

// patiently repeats a request while a refusal is one that other work may yet clear.
// Work on a holder counts as progress, since a server can be slow to let go.
func (c *Client) patiently(ctx context.Context, hindrance func(context.Context, error) string, send func(context.Context) error) error {
	for {
		began, holder := time.Now(), int64(0)
		err := c.api.Unblock(ctx, "Nothing in this run has cleared that in time; check the configuration.", func(ctx context.Context) ([]string, error) {
			err := send(ctx)
			if err != nil && hindrance != nil {
				if reason := hindrance(context.WithValue(ctx, holderKey{}, &holder), err); reason != "" {
					return []string{fmt.Sprintf("%s (%v)", reason, err)}, nil
				}
			}
			return nil, err
		})
		if !errors.As(err, new(*converge.Blocked)) || holder == 0 || !c.workedOn(ctx, holder, began) {
			return err
		}
	}
}

// workedOn reports whether an action on a server is seen running, or has ended since a time.
func (c *Client) workedOn(ctx context.Context, server int64, since time.Time) bool {
	// An action is listed only under the kind that owns it.
	for _, list := range []string{c.Servers.path, c.PrimaryIPs.path, c.Volumes.path, c.Networks.path, c.Firewalls.path} {
		actions, err := c.recentActions(ctx, list, c.Servers.reference(server), url.Values{})
		if err == nil && slices.ContainsFunc(actions, func(action schema.Action) bool {
			return !ended(action) || c.api.DatedSince(Value(action.Finished), since)
		}) {
			return true
		}
	}
	return false
}
