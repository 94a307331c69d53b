package managed

import (
	"context"
	"net/http"
	"reflect"
	"slices"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/ionos/cloud"
)

// whenFree repeats a write that the API turns down while the object or its parent is at work. No error code
// says so, so their states decide. As the work may have ended just then, one refusal at rest is forgiven.
func (c *Client) whenFree(ctx context.Context, r Ref, write converge.Write) error {
	contended := []string{r.parent()}
	if r.ID != "" && !r.Stateless {
		contended = append(contended, r.Path())
	}
	contended = slices.DeleteFunc(contended, func(path string) bool { return path == "" })
	var atRest spell
	for refusals := 0; ; refusals++ {
		refusal := c.runtime.Write(ctx, write)
		if !objected(refusal) || len(contended) == 0 {
			return refusal
		}
		busy := false
		for _, path := range contended {
			waited, err := c.awaitRest(ctx, path)
			if busy = busy || waited; err != nil {
				return err
			}
		}
		// A conflict may come before the state that explains it shows.
		grace := c.ticks(stateGrace)
		if api.Status(refusal) != http.StatusConflict {
			grace = 1
		}
		if atRest.lasts(!busy, grace) || converge.Sleep(ctx, c.ticks(min(refusals+1, stateGrace))) != nil {
			return refusal
		}
	}
}

// inTurn runs work under the object's lock. Work that keeps a cluster busy is noted for the next run to wait for,
// should this one stop first.
func (c *Client) inTurn(ctx context.Context, r Ref, work func(context.Context) error) error {
	return c.runtime.Hold(ctx, func(ctx context.Context) error {
		if !r.OccupiesParent {
			return work(ctx)
		}
		note := c.note(http.MethodPatch, r.parent())
		converge.Began(ctx, note)
		err := work(ctx)
		if ctx.Err() == nil {
			converge.Ended(ctx, note)
		}
		return err
	}, r.lock())
}

// send makes a write that does no harm if it arrives twice.
func (c *Client) send(ctx context.Context, r Ref, request api.Request) (answer cloud.Entity, err error) {
	err = c.whenFree(ctx, r, converge.Write{
		Send: func(ctx context.Context) error {
			body, err := c.call(ctx, request)
			answer = entity(body)
			return c.confirmGone(ctx, request.Path, err)
		},
		// A busy cluster may answer with a 500.
		Look: func(ctx context.Context) (bool, error) { return false, c.awaitParent(ctx, r) },
	})
	return answer, err
}

// Update returns the object once it is at rest and shows the change, or has had time enough to.
func (c *Client) Update(ctx context.Context, r Ref, want Wanted) (live cloud.Entity, err error) {
	err = c.inTurn(ctx, r, func(ctx context.Context) error {
		repeated := false
		return c.runtime.Persist(ctx, func(ctx context.Context) error {
			before, err := c.Live(ctx, r)
			if err != nil {
				return err
			}
			if live, err = c.change(ctx, r, want, before); err != nil {
				return err
			}
			// Some services show a failure in no state. An update that left no trace is worth one more try.
			if !repeated && !want.Shown(live) && sameProperties(live, before) {
				repeated = true
				return &converge.WorkFailed{Description: "the update of the " + r.Noun + " " + r.ID + " had no effect"}
			}
			return nil
		})
	})
	return live, err
}

func sameProperties(a, b cloud.Entity) bool {
	return reflect.DeepEqual(a.Properties["properties"], b.Properties["properties"])
}

// change sends an update, and waits for it to end.
func (c *Client) change(ctx context.Context, r Ref, want Wanted, before cloud.Entity) (cloud.Entity, error) {
	method, body := r.Update.request(r.ID, want.Properties)
	if _, err := c.send(ctx, r, api.Request{Method: method, Path: r.Path(), Body: body}); err != nil {
		return before, err
	}
	if err := c.awaitParent(ctx, r); err != nil {
		return before, err
	}
	live, err := c.watch(ctx, r, method, c.updateEnded(r, want, before))
	if err == nil && failed(live) {
		return live, failure(r, live, "update")
	}
	return live, err
}

// updateEnded does not trust the state alone, which may still be the old one just after the write.
// A change that reads cannot show, such as of a password, must be seen to start.
func (c *Client) updateEnded(r Ref, want Wanted, before cloud.Entity) func(cloud.Entity, bool) bool {
	var failing, resting, unchanged spell
	started := r.Stateless || !want.Shown(before)
	return func(live cloud.Entity, gone bool) bool {
		atRest := !working(live) && !failed(live)
		started = started || working(live) || resting.lasts(atRest, c.ticks(stateGrace))
		shown := atRest && started && want.Shown(live)
		return gone || shown || failing.lasts(failed(live), c.failureGrace(r)) ||
			unchanged.lasts(atRest, converge.VisibleLimit)
	}
}

// Delete returns once the object is gone.
func (c *Client) Delete(ctx context.Context, r Ref) error {
	return c.inTurn(ctx, r, func(ctx context.Context) error {
		err := c.runtime.Persist(ctx, func(ctx context.Context) error { return c.remove(ctx, r) })
		if err != nil {
			return err
		}
		return c.awaitParent(ctx, r)
	})
}

// remove asks again for as long as the object stays at rest, since a delete that came to nothing looks just like that.
func (c *Client) remove(ctx context.Context, r Ref) error {
	for {
		if err := c.askToDelete(ctx, r); err != nil && !converge.Gone(err) {
			return err
		}
		var failing, resting spell
		live, err := c.watch(ctx, r, http.MethodDelete, func(live cloud.Entity, gone bool) bool {
			return gone || failing.lasts(failed(live), c.failureGrace(r)) ||
				resting.lasts(!working(live) && !failed(live), c.ticks(2*stateGrace))
		})
		if err != nil {
			return converge.UnlessGone(err)
		}
		if failed(live) {
			return failure(r, live, "deletion")
		}
	}
}

// askToDelete waits for what still uses the object, which the same apply may be taking off it.
func (c *Client) askToDelete(ctx context.Context, r Ref) error {
	advice := "Delete or change what uses the " + r.Noun + " first. If the " + r.Noun +
		" is being replaced, give it lifecycle { create_before_destroy = true }"
	return c.runtime.Unblock(ctx, advice, func(ctx context.Context) ([]string, error) {
		_, err := c.send(ctx, r, api.Request{Method: http.MethodDelete, Path: r.Path()})
		if objected(err) {
			return []string{"what this answer names: " + err.Error()}, nil
		}
		return nil, err
	})
}
