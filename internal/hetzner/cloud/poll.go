package cloud

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"
)

const (
	// actionsPerPoll fits the API's default page.
	actionsPerPoll = 25
	// unknownFate stands for the status of an action that the API does not tell about.
	unknownFate = "unknown to Settle"
	// unreadLimit is how long an action may be unreadable before its fate counts as unknown.
	unreadLimit = 15 * time.Second
)

// ended goes by the final statuses, since an API can gain others, such as "queued".
func ended(action schema.Action) bool {
	return slices.Contains([]string{"success", "error", unknownFate}, action.Status) ||
		action.Status != "running" && action.Finished != nil
}

// fetchActions reads actions in batches, and by id what those leave out.
func (c *Client) fetchActions(ctx context.Context, ids []int64) (map[int64]schema.Action, error) {
	statuses := make(map[int64]schema.Action, len(ids))
	for batch := range slices.Chunk(ids, actionsPerPoll) {
		query := url.Values{}
		for _, id := range batch {
			query.Add("id", text(id))
		}
		c.api.Shortcut(ctx, "batches of actions", func(ctx context.Context) error {
			actions, err := c.listActions(ctx, "/actions", query)
			for _, action := range actions {
				statuses[action.ID] = action
			}
			return err
		})
	}
	routeDown := false
	for _, id := range ids {
		if _, found := statuses[id]; found {
			continue
		}
		asked := time.Now()
		if !routeDown {
			if action := c.readAction(ctx, id); action != nil {
				statuses[id] = *action
				continue
			}
			// After a wait for an outage to pass, the other actions need not each wait again.
			routeDown = time.Since(asked) >= unreadLimit
		}
		if ctx.Err() != nil {
			return statuses, ctx.Err()
		}
		since, _ := c.unread.Get(ctx, id, func(context.Context) (time.Time, error) { return asked, nil })
		if routeDown || time.Since(since) >= unreadLimit {
			statuses[id] = schema.Action{ID: id, Status: unknownFate}
		}
	}
	return statuses, nil
}

// readAction returns nil for an action that cannot be read, for whatever reason.
func (c *Client) readAction(ctx context.Context, id int64) *schema.Action {
	got, err := c.call(ctx, http.MethodGet, "/actions/"+text(id), nil)
	if err != nil {
		return nil
	}
	action, err := part[*schema.Action](got, "action")
	if err != nil {
		return nil
	}
	return action
}
