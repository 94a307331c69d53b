package cloud

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// subject is an object as [converge.Watch] takes it.
func subject(kind string, id int64) string { return kind + " " + text(id) }

// watch lets the actions on an object count as progress for the wait that it blocks.
func (k *Collection[T]) watch(ctx context.Context, id int64) { converge.Watch(ctx, subject(k.key, id)) }

// watchDeletions does so for a blocker that the API no longer names, since it is being deleted.
func watchDeletions(ctx context.Context) { converge.Watch(ctx, "delete_server") }

// blocker names and watches an object that stands in the way.
func (k *Collection[T]) blocker(ctx context.Context, id int64) string {
	k.watch(ctx, id)
	return k.Describe(ctx, id)
}

const checkConfiguration = "Nothing in this run has cleared that in time; check the configuration."

// patiently repeats a request while a refusal is one that other work may yet clear.
func (c *Client) patiently(
	ctx context.Context, blockedBy func(context.Context, error) string, send func(context.Context) error,
) error {
	if blockedBy == nil {
		return send(ctx)
	}
	return c.api.Unblock(ctx, checkConfiguration, func(ctx context.Context) ([]string, error) {
		err := send(ctx)
		if err != nil {
			if reason := blockedBy(ctx, err); reason != "" {
				return []string{fmt.Sprintf("%s (%v)", reason, err)}, nil
			}
		}
		return nil, err
	})
}

// lastWork is when an action was last running that has a watched object or command.
// A failed one does not count, or the tries of a hopeless wait would keep it going.
func (c *Client) lastWork(ctx context.Context, subjects []string) (last time.Time) {
	if slices.ContainsFunc(subjects, c.stopping.Taken) {
		return time.Now()
	}
	watched := func(action schema.Action) bool {
		return slices.Contains(subjects, action.Command) ||
			slices.ContainsFunc(action.Resources, func(on schema.ActionResourceReference) bool {
				return slices.Contains(subjects, subject(on.Type, on.ID))
			})
	}
	// Slow work may have dropped out of the newest page, so running actions are asked for by themselves.
	for _, query := range []url.Values{{"status": {"running"}}, {}} {
		// An action is listed only under the kind that owns it.
		for _, list := range []string{
			c.Servers.path, c.Networks.path, c.LoadBalancers.path, c.PrimaryIPs.path, c.Volumes.path, c.Firewalls.path,
		} {
			// A list that cannot be read shows no work.
			var actions []schema.Action
			c.api.Shortcut(ctx, "actions of "+list, func(ctx context.Context) (err error) {
				actions, err = c.newestActions(ctx, list, query)
				return err
			})
			for _, action := range actions {
				if !watched(action) || action.Status == "error" {
					continue
				}
				if !ended(action) {
					return time.Now()
				}
				if at := time.Now().Add(-max(c.Now().Sub(Value(action.Finished)), 0)); at.After(last) {
					last = at
				}
			}
		}
	}
	return last
}
