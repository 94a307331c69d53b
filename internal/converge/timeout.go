package converge

import (
	"context"
	"sync"
	"time"
)

type timeoutKey struct{}

// timeout is a context whose time can stand still.
type timeout struct {
	context.Context
	done chan struct{}

	mu      sync.Mutex
	err     error
	timer   *time.Timer
	due     time.Time
	stops   int
	stopped time.Time
}

// WithTimeout is [context.WithTimeout] for an operation. It leaves out the time that passes outside a lobby.
func WithTimeout(parent context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	t := &timeout{Context: parent, done: make(chan struct{}), due: time.Now().Add(limit)}
	t.timer = time.AfterFunc(limit, func() { t.end(context.DeadlineExceeded) })
	unlink := context.AfterFunc(parent, func() { t.end(parent.Err()) })
	return t, func() {
		unlink()
		t.timer.Stop()
		t.end(context.Canceled)
	}
}

func (t *timeout) end(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.err == nil {
		t.err = err
		close(t.done)
	}
}

func (t *timeout) Done() <-chan struct{} { return t.done }

func (t *timeout) Err() error {
	if err := t.Context.Err(); err != nil {
		t.end(err) // Whoever has seen the parent end must see this end too.
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.err
}

func (t *timeout) Value(key any) any {
	if key == (timeoutKey{}) {
		return t
	}
	return t.Context.Value(key)
}

func (t *timeout) stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stops++; t.stops == 1 {
		t.timer.Stop()
		t.stopped = time.Now()
	}
}

func (t *timeout) resume() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stops--; t.stops == 0 && t.err == nil {
		t.due = t.due.Add(time.Since(t.stopped))
		t.timer.Reset(time.Until(t.due))
	}
}
