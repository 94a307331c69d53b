package converge

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	// BlockedLimit is how long blockers may stand still before [API.Unblock] gives up.
	BlockedLimit = 60 * time.Second
	// VisibleLimit is how long finished work may take to show in reads.
	VisibleLimit = 2 * time.Minute
	// LingerLimit is how long work may go on after an interrupt or a timeout.
	LingerLimit = 30 * time.Second

	mostBackoff = 5 * time.Second
	mostPoll    = 10 * time.Second
)

// Timeout is the error of a wait that ran out or was interrupted.
type Timeout struct {
	For    string
	Waited time.Duration
	// Cause is the context's error, or nil if the wait's own limit ran out.
	Cause error
}

func (e *Timeout) Error() string {
	verb := "gave up"
	switch {
	case errors.Is(e.Cause, context.Canceled):
		verb = "interrupted"
	case e.Cause != nil:
		verb = "timed out"
	}
	return fmt.Sprintf("%s after %s waiting for %s", verb, e.Waited.Round(time.Second), e.For)
}

func (e *Timeout) Unwrap() error { return e.Cause }

// Stopped explains a wait that ctx ended.
func Stopped(ctx context.Context, began time.Time, waitingFor string) error {
	return &Timeout{For: waitingFor, Waited: time.Since(began), Cause: ctx.Err()}
}

// Sleep pauses, unless ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return ctx.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Linger returns a context that outlives ctx by half a minute, for the few steps
// that have to follow an interrupt or a timeout.
func Linger(ctx context.Context) (context.Context, context.CancelFunc) {
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		_ = Sleep(lingering, LingerLimit) // Either way it is time to cancel.
		cancel()
	})
	return lingering, func() { stop(); cancel() }
}

// backoff returns jittered pauses that double from one tick.
func (a *API) backoff() func() time.Duration {
	ceiling := a.Tick()
	return func() time.Duration {
		// The clock's nanoseconds are seed enough, and make the pauses repeatable in fake time.
		jitter := rand.New(rand.NewPCG(uint64(time.Now().UnixNano()), uint64(ceiling)))
		pause := ceiling/2 + time.Duration(jitter.Int64N(int64(ceiling/2)+1))
		ceiling = min(2*ceiling, mostBackoff)
		return pause
	}
}

// Until calls probe, at once and then ever less often, until it reports true.
// A limit of 0 leaves the deadline to ctx.
func (a *API) Until(
	ctx context.Context, waitingFor string, limit time.Duration, probe func(context.Context) (bool, error),
) error {
	began := time.Now()
	for {
		done, err := probe(ctx)
		switch {
		case done:
			return err
		case err != nil && ctx.Err() != nil:
			return Stopped(ctx, began, waitingFor)
		case err != nil:
			return err
		}
		waited := time.Since(began)
		if limit > 0 && waited >= limit {
			return &Timeout{For: waitingFor, Waited: waited}
		}
		if Sleep(ctx, min(2*a.Tick()+waited/4, mostPoll)) != nil {
			return Stopped(ctx, began, waitingFor)
		}
	}
}
