package converge

import (
	"context"
	"sync"
	"time"
)

// Activity counts the operations that a process has under way, so that one can tell
// whether another may still change things. The zero value is ready.
type Activity struct {
	mu      sync.Mutex
	working int
	changed time.Time
}

type activityKey struct{}

// Join counts an operation until leave is first called.
func (a *Activity) Join(ctx context.Context) (_ context.Context, leave func()) {
	a.count(1)
	return context.WithValue(ctx, activityKey{}, a), sync.OnceFunc(func() { a.count(-1) })
}

func (a *Activity) count(change int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.working, a.changed = a.working+change, time.Now()
}

// IdleFor returns for how long no operation has been under way.
func (a *Activity) IdleFor() time.Duration { return a.atMost(0) }

func (a *Activity) atMost(operations int) time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.working > operations {
		return 0
	}
	return time.Since(a.changed)
}

// AloneFor returns for how long the operation of ctx has been its process's only one.
func AloneFor(ctx context.Context) time.Duration {
	if a, joined := ctx.Value(activityKey{}).(*Activity); joined {
		return a.atMost(1)
	}
	return 0
}
