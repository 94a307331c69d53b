package managed

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/ionos/cloud"
)

// Graces are counted in the runtime's ticks, of about half a second, so that they follow the API's pace.
const (
	// stateGrace is how long a state may stay as it was, though a write has been accepted.
	stateGrace = 25
	// recoveryGrace is how long FAILED may last where it is known to pass.
	recoveryGrace = 300
)

func ready(e cloud.Entity) bool {
	return slices.Contains([]string{"AVAILABLE", "RUNNING", ""}, e.Metadata.State)
}

func failed(e cloud.Entity) bool { return api.Failed(e.Metadata.State) }

// working holds also for a state that we do not know.
func working(e cloud.Entity) bool {
	return !ready(e) && !failed(e) && !slices.Contains([]string{"DEGRADED", "INACTIVE", "SUSPENDED"}, e.Metadata.State)
}

func failure(r Ref, e cloud.Entity, after string) *converge.WorkFailed {
	metadata := e.Properties.Nested("metadata")
	reason := cmp.Or(metadata.String("statusMessage"), metadata.String("message"), "the API gives no reason")
	return &converge.WorkFailed{
		Description: fmt.Sprintf("the %s %s is %s after its %s: %s", r.Noun, r.ID, e.Metadata.State, after, reason),
	}
}

// spell measures for how long a condition has held without a break.
type spell struct{ since time.Time }

func (s *spell) lasts(holds bool, length time.Duration) bool {
	if !holds {
		s.since = time.Time{}
	} else if s.since.IsZero() {
		s.since = time.Now()
	}
	return holds && time.Since(s.since) >= length
}

func (c *Client) ticks(count int) time.Duration { return time.Duration(count) * c.runtime.Tick() }

func (c *Client) failureGrace(r Ref) time.Duration {
	if r.Recovers {
		return c.ticks(recoveryGrace)
	}
	return c.ticks(stateGrace)
}

// watch reads an object until the work that a method began has ended, and returns it as last seen.
func (c *Client) watch(
	ctx context.Context, r Ref, method string, ended func(live cloud.Entity, gone bool) bool,
) (live cloud.Entity, err error) {
	err = c.conn.Watch(ctx, api.Work{
		Method: method, Path: r.Path(), Note: c.note(method, r.Path()),
		State: func(ctx context.Context) (string, error) {
			var err error
			if live, err = c.Live(ctx, r); r.Stateless {
				live.Metadata.State = ""
			}
			return cmp.Or(live.Metadata.State, "there"), err
		},
		Ended: func(gone bool) bool { return ended(live, gone) },
	})
	return live, err
}

// awaitRest waits for work that is not this resource's own, and reports whether there was any.
func (c *Client) awaitRest(ctx context.Context, path string) (waited bool, err error) {
	began, state := time.Now(), "busy"
	err = c.runtime.Until(ctx, path, 0, func(ctx context.Context) (bool, error) {
		live, err := c.Get(ctx, path)
		if err != nil || !working(live) {
			return true, converge.UnlessGone(err)
		}
		waited, state = true, live.Metadata.State
		return false, nil
	})
	if err != nil && ctx.Err() != nil {
		err = converge.Stopped(ctx, began, fmt.Sprintf("%s, which is still %s. It may yet finish", path, state))
	}
	return waited, err
}

// awaitParent lets the object's cluster finish, where a write keeps that busy.
func (c *Client) awaitParent(ctx context.Context, r Ref) error {
	if !r.OccupiesParent {
		return nil
	}
	_, err := c.awaitRest(ctx, r.parent())
	return err
}

const notePrefix = "managed"

// note is work as the Terraform state keeps it for the next run.
func (c *Client) note(method, path string) string {
	return strings.Join([]string{notePrefix, c.service.ConfigName, c.location, method, path}, " ")
}

// Unfinished is work that an earlier run left.
type Unfinished struct {
	Service      *Service
	Location     string
	method, path string
}

// ParseNote reads a note of unfinished work, if it is one of this package's.
func ParseNote(note string) (work Unfinished, ours bool) {
	parts := strings.Split(note, " ")
	if len(parts) != 5 || parts[0] != notePrefix {
		return work, false
	}
	at := slices.IndexFunc(services, func(s *Service) bool { return s.ConfigName == parts[1] })
	if at < 0 {
		return work, false
	}
	return Unfinished{services[at], parts[2], parts[3], parts[4]}, true
}

// Resume waits for the work. Its failure is no error: the read that follows shows what came of it.
func (c *Client) Resume(ctx context.Context, work Unfinished) error {
	if work.method == http.MethodPost { // A new object that does not show yet must not pass for gone.
		visible := func(ctx context.Context) (bool, error) {
			_, err := c.Get(ctx, work.path)
			return !converge.Gone(err), nil
		}
		_ = c.runtime.Until(ctx, work.path+" to show", c.ticks(stateGrace), visible) // It may have been deleted since.
	}
	_, err := c.awaitRest(ctx, work.path)
	return err
}
