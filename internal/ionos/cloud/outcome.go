package cloud

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/converge"
)

// aim is what a write does to the object at its path.
type aim int

const (
	changesIt aim = iota
	createsIt
	deletesIt
)

// errNoOutcome is never a [converge.WorkFailed]: the work may yet happen, so it must not be sent again.
var errNoOutcome = errors.New("the API does not tell what became of it, and no effect shows. It may yet finish")

// outcome waits for a request to end. For as long as the API does not tell its status, the object does.
func (c *Client) outcome(ctx context.Context, j job) (last status, err error) {
	lastWork := time.Now()
	err = c.runtime.Until(ctx, "request "+j.id, 0, func(ctx context.Context) (bool, error) {
		seen, err := c.poller.Wait(ctx, j.method+" "+lastSegment(parent(j.path)), j.id)
		if last = seen[j.id]; err != nil || last.Status != untraceable {
			return true, err
		}
		done, working, err := c.progress(ctx, j)
		switch {
		case done:
			last.Status = "DONE"
		case working:
			lastWork = time.Now()
		case err == nil && time.Since(lastWork) > converge.VisibleLimit:
			err = errNoOutcome
		}
		return done, err
	})
	return last, err
}

// progress looks at the object of a job. A change counts as done once the object is at rest.
func (c *Client) progress(ctx context.Context, j job) (done, working bool, err error) {
	live, err := c.Live(ctx, Ref{Path: j.path})
	switch {
	case err == nil:
		working = !atRest(j.path, live)
		return !working && j.aim != deletesIt, working, nil
	case !converge.Gone(err):
		return false, false, fmt.Errorf("its status cannot be read, nor can the object: %w", err)
	case j.aim != createsIt:
		return true, false, nil
	case DatacenterOf(parent(j.path)) == "":
		return false, false, nil
	}
	// A new object may be hidden while its request is queued.
	datacenter, err := c.Live(ctx, Ref{Path: DatacenterOf(j.path)})
	return false, err == nil && !atRest(DatacenterOf(j.path), datacenter), converge.UnlessGone(err)
}

// atRest reports whether no request is at work on an object.
// Some kinds have no state, and a backup unit's may be BUSY for ever.
func atRest(path string, e Entity) bool {
	resting := []string{"", "AVAILABLE", "INACTIVE", "ACTIVE"}
	return parent(path) == "/backupunits" || slices.Contains(resting, strings.ToUpper(e.Metadata.State))
}
