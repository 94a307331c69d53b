package cloud

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
)

const (
	// byState stands for the request id of work that has none.
	byState = "state"
	// staleLimit is how long a state may go on saying what it said before a write.
	staleLimit = 5 * time.Minute
)

// isStateful reports whether writes below the path show only in metadata.state, as those of IONOS's other
// APIs do. In v6 only Kubernetes bypasses the request queue.
func isStateful(path string) bool { return strings.HasPrefix(path, "/k8s") }

func hasFailed(e Entity) bool { return api.Failed(e.Metadata.State) }

func isSteady(e Entity) bool {
	return e.Metadata.State == "ACTIVE" || e.Metadata.State == "SUSPENDED" || hasFailed(e)
}

// watch reads an object until the test passes. If the wait stops first, the job stays on the receipt.
func (c *Client) watch(ctx context.Context, j job, test func(live Entity, gone bool) bool) (live Entity, err error) {
	err = c.conn.Watch(ctx, api.Work{
		Method: j.method,
		Path:   j.path,
		Note:   c.note(j),
		State: func(ctx context.Context) (_ string, err error) {
			live, err = c.Live(ctx, Ref{Path: j.path})
			return live.Metadata.State, err
		},
		Ended: func(gone bool) bool { return test(live, gone) },
	})
	return live, err
}

// steady waits until no work is running on an object.
func (c *Client) steady(ctx context.Context, j job) (Entity, error) {
	return c.watch(ctx, j, func(live Entity, gone bool) bool { return gone || isSteady(live) })
}

func failedState(path string, live Entity) error {
	return &converge.WorkFailed{Description: fmt.Sprintf("%s ended in the state %s", path, live.Metadata.State)}
}

func (c *Client) createStateful(ctx context.Context, how Creation, w write) (live Entity, err error) {
	err = c.runtime.Persist(ctx, func(ctx context.Context) error {
		if cluster := parent(how.In.Path); cluster != "" { // A node pool needs an ACTIVE cluster.
			if _, err := c.steady(ctx, job{id: byState, method: http.MethodPost, path: cluster}); err != nil {
				return err
			}
		}
		id, err := c.postStateful(ctx, how, w)
		if err != nil {
			return err
		}
		w.accepted(id)
		path, seen := Join(how.In.Path, id), time.Now()
		creation := job{id: byState, method: http.MethodPost, path: path}
		live, err = c.watch(ctx, creation, func(live Entity, gone bool) bool {
			if !gone {
				seen = time.Now()
			}
			return isSteady(live) || time.Since(seen) > converge.VisibleLimit
		})
		if err != nil || !hasFailed(live) {
			return err
		}
		if err := c.deleteStateful(ctx, path); err != nil {
			return fmt.Errorf("removing what a failed creation left: %w", err)
		}
		w.accepted("")
		return failedState(path, live)
	})
	return live, err
}

// postStateful recovers a lost answer from the collection, as these calls are not logged.
func (c *Client) postStateful(ctx context.Context, how Creation, w write) (id string, err error) {
	var first time.Time
	send := func(ctx context.Context) error {
		if first.IsZero() {
			first = time.Now()
		}
		var echo Entity
		_, err := c.conn.Call(ctx, w.Request, &echo)
		id = echo.ID
		return err
	}
	look := func(ctx context.Context) (found bool, err error) {
		id, err = c.madeSince(ctx, how.In.Path, how.Properties, first)
		return id != "", err
	}
	err = c.runtime.Hold(ctx, func(ctx context.Context) error {
		defer func() { c.claims.Take(id) }()
		return c.runtime.Write(ctx, converge.Write{Send: send, Look: look, Patient: true})
	}, "~ the name "+how.Properties.String("name")+" in "+how.In.Path)
	return id, err
}

func (c *Client) updateStateful(ctx context.Context, ref Ref, whole Props) (live Entity, err error) {
	j := job{id: byState, method: http.MethodPut, path: ref.Path}
	err = c.runtime.Persist(ctx, func(ctx context.Context) error {
		before, err := c.steady(ctx, j)
		if err != nil {
			return err
		}
		err = c.runtime.Write(ctx, converge.Write{Send: func(ctx context.Context) error {
			put := api.Request{Method: j.method, Path: j.path, Body: Props{"properties": whole}}
			_, err := c.conn.Call(ctx, put, nil)
			return err
		}})
		if err != nil {
			return err
		}
		began, moved := time.Now(), false
		live, err = c.watch(ctx, j, func(live Entity, gone bool) bool {
			// For a while, the state may still be the one from before the write.
			moved = moved || live.Metadata.State != before.Metadata.State
			shown := !hasFailed(live) && (whole.heldBy(live) || whole.differIn(before, live))
			return gone || isSteady(live) && (shown || moved && hasFailed(live) || time.Since(began) > staleLimit)
		})
		if err == nil && hasFailed(live) {
			return failedState(j.path, live)
		}
		return err
	})
	return live, err
}

func (c *Client) deleteStateful(ctx context.Context, path string) error {
	err := c.runtime.Write(ctx, converge.Write{Send: func(ctx context.Context) error {
		_, err := c.conn.Call(ctx, api.Request{Method: http.MethodDelete, Path: path}, nil)
		return err
	}})
	if err != nil && !says(err, "already marked for deletion") {
		return converge.UnlessGone(err)
	}
	lastHope := time.Now()
	deletion := job{id: byState, method: http.MethodDelete, path: path}
	live, err := c.watch(ctx, deletion, func(live Entity, gone bool) bool {
		if !hasFailed(live) {
			lastHope = time.Now()
		}
		return gone || time.Since(lastHope) > staleLimit
	})
	if err == nil {
		return errors.New(failedState(path, live).Error() +
			", and the API takes no second delete. Ask IONOS support to remove it")
	}
	return converge.UnlessGone(err)
}
