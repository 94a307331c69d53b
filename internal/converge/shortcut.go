package converge

import (
	"context"
	"time"
)

const (
	// A shortcut is sent again only while its failures come quickly, so that one
	// stray error does not cost the run its lists, and a slow one is not waited for twice.
	mostShortcutTries = 3
	shortcutPatience  = 2 * time.Second
	// shortcutAnswerLimit is how long a shortcut's answer may take.
	shortcutAnswerLimit = 20 * time.Second
)

type shortcutKey struct{}

// Shortcut runs reads that the caller can do without, such as a list, a batch or a
// catalogue, and reports whether they worked. If not, the caller goes the plain way.
// They do not wait for an outage to pass, and once they have failed, shortcuts of
// that name are not tried again. The name may be any comparable value.
func (a *API) Shortcut(ctx context.Context, name any, read func(context.Context) error) bool {
	if a.gaveUp(name) {
		return false
	}
	err := read(context.WithValue(ctx, shortcutKey{}, func() bool { return a.gaveUp(name) }))
	if err != nil && ctx.Err() == nil {
		a.broken.Store(name, true)
	}
	return err == nil
}

func (a *API) gaveUp(shortcut any) bool {
	_, broken := a.broken.Load(shortcut)
	return broken
}

// isGivenUp reports whether the caller's shortcut has failed for another caller, such as one that it queued behind.
func isGivenUp(ctx context.Context) bool {
	gaveUp, shortcut := ctx.Value(shortcutKey{}).(func() bool)
	return shortcut && gaveUp()
}

func isShortcut(ctx context.Context) bool { return ctx.Value(shortcutKey{}) != nil }
