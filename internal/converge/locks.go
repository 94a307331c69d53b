package converge

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Locks makes this process's operations on one contended thing take turns.
// The zero value is ready.
type Locks struct {
	mu    sync.Mutex
	locks map[string]chan struct{}
}

type heldLocks struct{ owner *Locks }

// Hold runs work once it holds each named lock. Names are taken in sorted
// order, so calls that name all their locks at once cannot deadlock. A nested
// call passes locks that it already holds, and may add only names that sort later.
func (l *Locks) Hold(ctx context.Context, work func(context.Context) error, names ...string) error {
	held, _ := ctx.Value(heldLocks{l}).([]string)
	began := time.Now()
	for _, name := range slices.Sorted(slices.Values(names)) {
		if slices.Contains(held, name) {
			continue
		}
		lock := l.lock(name)
		if !takeTurn(ctx, lock) {
			return Stopped(ctx, began, "its turn behind other changes to "+name)
		}
		defer func() { <-lock }()
		held = append(slices.Clip(held), name)
	}
	return work(context.WithValue(ctx, heldLocks{l}, held))
}

func (l *Locks) lock(name string) chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.locks == nil {
		l.locks = map[string]chan struct{}{}
	}
	if l.locks[name] == nil {
		l.locks[name] = make(chan struct{}, 1)
	}
	return l.locks[name]
}
