package cloud

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

func text(id int64) string { return strconv.FormatInt(id, 10) }

// actions returns all that an answer started, the main one first.
func (got answer) actions() ([]schema.Action, error) {
	main, errMain := part[*schema.Action](got, "action")
	several, errSeveral := part[[]schema.Action](got, "actions")
	next, errNext := part[[]schema.Action](got, "next_actions")
	if main != nil {
		several = append([]schema.Action{*main}, several...)
	}
	return append(several, next...), errors.Join(errMain, errSeveral, errNext)
}

func (c *Client) listActions(ctx context.Context, path string, query url.Values) ([]schema.Action, error) {
	got, err := c.call(ctx, http.MethodGet, path+"?"+query.Encode(), nil)
	if err != nil {
		return nil, err
	}
	return part[[]schema.Action](got, "actions")
}

// await returns once the actions have ended, with a [converge.WorkFailed] if one failed.
// One whose fate cannot be learned is no error: callers go on to look at the object.
func (c *Client) await(ctx context.Context, actions []schema.Action) error {
	var ids []int64
	var work, commands []string
	for _, action := range actions {
		if !ended(action) {
			ids, work, commands = append(ids, action.ID), append(work, text(action.ID)),
				append(commands, action.Command)
		}
	}
	began := time.Now()
	converge.Began(ctx, work...)
	seen, err := c.poller.Wait(ctx, strings.Join(slices.Compact(commands), "+"), ids...)
	var running, failed, over []string
	for _, action := range actions {
		if latest, found := seen[action.ID]; found {
			action = latest
		}
		name := fmt.Sprintf("action %s (%d)", action.Command, action.ID)
		if action.Status != unknownFate {
			over = append(over, text(action.ID))
		}
		switch {
		case !ended(action):
			running = append(running, fmt.Sprintf("%s, at %d%%", name, action.Progress))
		case action.Error != nil:
			failed = append(failed, fmt.Sprintf("%s failed: %s (%s)", name, action.Error.Message, action.Error.Code))
		case action.Status == "error":
			failed = append(failed, name+" failed")
		}
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return converge.Stopped(ctx, began, strings.Join(running, " and ")+", which may yet finish")
	case err != nil:
		return fmt.Errorf("waiting for %s: %w", strings.Join(running, " and "), err)
	}
	converge.Ended(ctx, over...)
	if len(failed) > 0 {
		return &converge.WorkFailed{Description: strings.Join(failed, "; ")}
	}
	return nil
}

// unlessFailed drops the failure of an action, for a caller that reads the outcome anyway.
func unlessFailed(err error) error {
	if errors.As(err, new(*converge.WorkFailed)) {
		return nil
	}
	return err
}

// Resume waits for the actions that an earlier run left running.
func (c *Client) Resume(ctx context.Context, pending []string) error {
	var ids []int64
	for _, work := range pending {
		if id, err := strconv.ParseInt(work, 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	known, err := c.fetchActions(ctx, ids)
	if err != nil {
		return err
	}
	var actions []schema.Action
	for _, action := range known {
		actions = append(actions, action)
	}
	return unlessFailed(c.await(ctx, actions))
}

// newestActions reads the last page's worth of one kind's list of actions.
func (c *Client) newestActions(ctx context.Context, list string, query url.Values) ([]schema.Action, error) {
	query.Set("sort", "id:desc")
	query.Set("per_page", text(perPage))
	return c.listActions(ctx, list+"/actions", query)
}

// recentActions lists the newest actions of one kind's list that concern an object.
func (c *Client) recentActions(
	ctx context.Context, list string, about schema.ActionResourceReference, query url.Values,
) ([]schema.Action, error) {
	actions, err := c.newestActions(ctx, list, query)
	return slices.DeleteFunc(actions, func(action schema.Action) bool {
		return !slices.Contains(action.Resources, about)
	}), err
}

// settle waits for whatever is running on an object, for when the answer that
// named our own actions was lost.
func (c *Client) settle(ctx context.Context, about schema.ActionResourceReference, lists ...string) error {
	for _, list := range lists {
		running, err := c.recentActions(ctx, list, about, url.Values{"status": {"running"}})
		if err != nil && ctx.Err() != nil {
			return err
		}
		// If the list cannot be read, the object has to tell, and the API's locks hold off what comes too early.
		if err := unlessFailed(c.await(ctx, running)); err != nil {
			return err
		}
	}
	return nil
}

func (k *Collection[T]) reference(id int64) schema.ActionResourceReference {
	return schema.ActionResourceReference{ID: id, Type: k.key}
}

// settle waits for the running actions of an object.
func (k *Collection[T]) settle(ctx context.Context, id int64) error {
	return k.settleUnder(ctx, id, "")
}

func (k *Collection[T]) settleUnder(ctx context.Context, id int64, list string) error {
	if k.owner != nil {
		return k.owner(ctx)
	}
	return k.client.settle(ctx, k.reference(id), lists.Without([]string{k.path, list}, "")...)
}
