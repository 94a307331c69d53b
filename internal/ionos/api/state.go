package api

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/settle/settle/internal/converge"
)

// Work is a write whose progress shows only in its object's metadata.state.
type Work struct {
	Method, Path string
	// Note is how the Terraform state keeps the work for the next run, should this one stop first.
	Note string
	// State reads the object's state.
	State func(context.Context) (string, error)
	// Ended is asked after each read whether the wait is over.
	Ended func(gone bool) bool
}

// Failed reports whether a state is one of those that work ends in when it fails.
func Failed(state string) bool { return strings.HasPrefix(state, "FAILED") }

// Watch reads the state until the work has ended. If the object is gone by then, it returns that error.
func (c *Conn) Watch(ctx context.Context, w Work) error {
	converge.Began(ctx, w.Note)
	began, lastSeen := time.Now(), "not visible"
	var lastRead error
	waited := c.Runtime.Until(ctx, w.Path, 0, func(ctx context.Context) (bool, error) {
		var state string
		if state, lastRead = w.State(ctx); converge.UnlessGone(lastRead) != nil {
			return false, lastRead
		}
		if lastRead == nil {
			lastSeen = state
		}
		return w.Ended(lastRead != nil), nil
	})
	switch {
	case waited != nil && ctx.Err() != nil:
		return converge.Stopped(ctx, began, fmt.Sprintf(
			"%s, which is still %s after a %s. It may yet finish; the next run waits for it",
			w.Path, lastSeen, w.Method))
	case waited != nil:
		return waited
	}
	converge.Ended(ctx, w.Note)
	return lastRead
}
