package converge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Blocked is the error of an operation that other objects stand in the way of.
type Blocked struct {
	Blockers []string
	Waited   time.Duration
	Advice   string
}

func (e *Blocked) Error() string {
	const mostNamed = 10
	names := slices.Sorted(slices.Values(e.Blockers))
	if len(names) > mostNamed {
		names = append(names[:mostNamed], fmt.Sprintf("and %d more", len(names)-mostNamed))
	}
	return fmt.Sprintf("still blocked after %s by %s. %s", e.Waited.Round(time.Second), strings.Join(names, ", "),
		e.Advice)
}

type watchedKey struct{}

// Watch tells the [API.Unblock] that is trying what its blockers are, in the terms of
// [Dialect.LastWork]. Work on them then counts as progress.
func Watch(ctx context.Context, subjects ...string) {
	if watched, ok := ctx.Value(watchedKey{}).(*[]string); ok {
		*watched = append(*watched, subjects...)
	}
}

// Unblock calls try until it names no blocker. It waits while they become fewer or are
// worked on, and fails with their names and the advice after [BlockedLimit] without progress.
func (a *API) Unblock(
	ctx context.Context, advice string, try func(context.Context) (blockers []string, err error),
) error {
	began := time.Now()
	progress, blockers := began, []string(nil)
	blocked := func() error { return &Blocked{Blockers: blockers, Waited: time.Since(began), Advice: advice} }
	err := a.Until(ctx, "other objects to let go", 0, func(ctx context.Context) (bool, error) {
		var watched []string
		now, err := try(context.WithValue(ctx, watchedKey{}, &watched))
		if err != nil || len(now) == 0 {
			blockers = nil
			return true, err
		}
		if len(now) < len(blockers) {
			progress = time.Now()
		}
		blockers = now
		// Looking for work costs requests, so only a wait that would end pays for it.
		if time.Since(progress) >= BlockedLimit && len(watched) > 0 {
			progress = a.dialect.LastWork(ctx, slices.Compact(slices.Sorted(slices.Values(watched))))
		}
		if time.Since(progress) >= BlockedLimit && ctx.Err() == nil {
			return false, blocked()
		}
		return false, nil
	})
	if errors.Is(err, context.DeadlineExceeded) && len(blockers) > 0 {
		return blocked()
	}
	return err
}
