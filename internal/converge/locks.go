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
	locks map[string]*lock
}

type lock struct {
	lobby
	turn chan struct{}
}

// take reports false if ctx ends first.
func (l *lock) take(ctx context.Context) bool {
	if !l.enter(ctx) {
		return false
	}
	taken := takeTurn(ctx, l.turn)
	if !taken {
		l.leave()
	}
	return taken
}

func (l *lock) release() {
	<-l.turn
	l.leave()
}

func newLock() *lock { return &lock{newLobby(), make(chan struct{}, 1)} }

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
		if !lock.take(ctx) {
			return Stopped(ctx, began, "its turn behind other changes to "+name)
		}
		defer lock.release()
		held = append(slices.Clip(held), name)
	}
	return work(context.WithValue(ctx, heldLocks{l}, held))
}

func (l *Locks) lock(name string) *lock {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.locks == nil {
		l.locks = map[string]*lock{}
	}
	if l.locks[name] == nil {
		l.locks[name] = newLock()
	}
	return l.locks[name]
}
