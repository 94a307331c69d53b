package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// lateLimit is how long the effect of a request with a lost answer may take to show,
// once the API has refused to repeat it.
const lateLimit = 20 * time.Second

// send returns once a step's actions have succeeded, with the object if it was read on the way.
func (k *Collection[T]) send(ctx context.Context, id int64, r request[T]) (live *T, err error) {
	c, s := k.client, r.sent()
	_, isUpdate := r.(update[T])
	method, path := http.MethodPost, k.at(id)+"/actions/"+s.name
	if isUpdate {
		method, path = http.MethodPut, k.at(id)
	}
	method, path = cmp.Or(s.at.method, method), cmp.Or(s.at.path, path)
	shown := func(ctx context.Context) (bool, error) {
		now, err := k.Live(ctx, id)
		if err == nil && s.done != nil && s.done(now) {
			live = now
		}
		return live != nil, err
	}
	err = c.api.Persist(ctx, func(ctx context.Context) error {
		var actions []schema.Action
		var sent time.Time
		lost := false
		write := converge.Write{Send: func(ctx context.Context) error {
			body := k.bodyNow(id, s.body)
			sent = time.Now()
			got, err := c.call(ctx, method, path, body)
			if err == nil && isUpdate {
				live, err = k.from(got)
			} else if err == nil {
				actions, err = got.actions()
			}
			return err
		}}
		// After a lost answer, the other kinds of request are just sent again.
		switch r := r.(type) {
		case command[T]:
			write.Look = func(ctx context.Context) (happened bool, err error) {
				actions, err = k.startedSince(ctx, id, r.listedAs, sent)
				return len(actions) > 0, err
			}
		case action[T]:
			write.Look = func(ctx context.Context) (happened bool, err error) {
				lost = true
				if err := k.settleUnder(ctx, id, r.alsoUnder); err != nil {
					return false, err
				}
				return shown(ctx)
			}
		}
		err := c.patiently(ctx, s.blockedBy, func(ctx context.Context) error {
			err := c.api.Write(ctx, write)
			if !errors.As(err, new(*refusal)) || refused(err, "unauthorized", "forbidden", "token_readonly") {
				return err
			}
			// The API refuses much that is already so, and all on an object that is gone.
			already, errRead := shown(ctx)
			if !already && errRead == nil && lost && (s.blockedBy == nil || s.blockedBy(ctx, err) == "") {
				already = c.api.Until(ctx, "the change to show", lateLimit, shown) == nil
			}
			if already || converge.Gone(errRead) {
				return errRead
			}
			if s.hopeless != nil {
				return s.hopeless(ctx, err)
			}
			return err
		})
		if err != nil {
			return err
		}
		for _, action := range actions {
			c.claims.Take(fmt.Sprint("action ", action.ID))
		}
		if err = c.await(ctx, actions); err != nil && unlessFailed(err) == nil {
			// The change may be there after all, or in part.
			if there, errRead := shown(ctx); there || errRead != nil {
				return errRead
			}
		}
		return err
	})
	return live, err
}

// bodyNow returns what to send for an action's body, or nil for none.
func (k *Collection[T]) bodyNow(id int64, body any) any {
	if from, depends := body.(bodyFrom[T]); depends {
		last, _ := k.seen.Peek(id)
		body = from(last)
	}
	if f, isFields := body.(fields); isFields && f == nil {
		return nil
	}
	return body
}

// startedSince finds the action that a request with a lost answer started.
func (k *Collection[T]) startedSince(
	ctx context.Context, id int64, command string, sent time.Time,
) ([]schema.Action, error) {
	actions, err := k.client.recentActions(ctx, k.at(id), k.reference(id), url.Values{})

	return slices.DeleteFunc(actions, func(action schema.Action) bool {
		return action.Command != command || !k.client.api.DatedSince(action.Started, sent) ||
			k.client.claims.Taken(fmt.Sprint("action ", action.ID))
	}), err
}
