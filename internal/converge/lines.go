package converge

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Lines makes this process's operations on one contended thing take turns.
// The zero value is ready.
type Lines struct {
	mu    sync.Mutex
	lines map[string]chan struct{}
}

type heldLines struct{ owner *Lines }

// Hold runs work once it is first in each named line. Names are taken in sorted
// order, so calls that name all their lines at once cannot deadlock. A nested
// call passes lines that it already holds, and may add only names that sort later.
func (l *Lines) Hold(ctx context.Context, work func(context.Context) error, names ...string) error {
	held, _ := ctx.Value(heldLines{l}).([]string)
	began := time.Now()
	for _, name := range slices.Sorted(slices.Values(names)) {
		if slices.Contains(held, name) {
			continue
		}
		line := l.line(name)
		select {
		case line <- struct{}{}:
			defer func() { <-line }()
			held = append(slices.Clip(held), name)
		case <-ctx.Done():
			return Stopped(ctx, began, "its turn behind other changes to "+name)
		}
	}
	return work(context.WithValue(ctx, heldLines{l}, held))
}

func (l *Lines) line(name string) chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lines == nil {
		l.lines = map[string]chan struct{}{}
	}
	if l.lines[name] == nil {
		l.lines[name] = make(chan struct{}, 1)
	}
	return l.lines[name]
}
