package converge

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// Each of many operations holds one lock for a minute.
func TestATimeoutCountsTheWaitBehindNineOthersAtMost(t *testing.T) {
	for limit, suffices := range map[time.Duration]bool{10*time.Minute + time.Second: true, 9 * time.Minute: false} {
		synctest.Test(t, func(t *testing.T) {
			var locks Locks
			var running sync.WaitGroup
			var timedOut atomic.Int64
			for range 100 {
				running.Go(func() {
					ctx, cancel := WithTimeout(t.Context(), limit)
					defer cancel()
					err := locks.Hold(ctx, func(ctx context.Context) error { return Sleep(ctx, time.Minute) }, "one")
					if errors.Is(err, context.DeadlineExceeded) {
						timedOut.Add(1)
					}
				})
			}
			if running.Wait(); (timedOut.Load() == 0) != suffices {
				t.Errorf("with a timeout of %s, %d timed out", limit, timedOut.Load())
			}
		})
	}
}

func TestAnInterruptEndsAWaitOutsideTheLobby(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		full := newLobby()
		for range lobbySize {
			full.enter(t.Context())
		}
		parent, interrupt := context.WithCancel(t.Context())
		time.AfterFunc(time.Hour, interrupt)
		ctx, cancel := WithTimeout(parent, time.Minute)
		defer cancel()
		if full.enter(ctx) || !errors.Is(ctx.Err(), context.Canceled) {
			t.Errorf("the wait ended with %v", ctx.Err())
		}
	})
}

func TestACrowdSharesOnlyAListThatBeganAfterItAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lists atomic.Int64
		list := func(_ context.Context, keys []int) (map[int]time.Time, error) {
			lists.Add(1)
			found := map[int]time.Time{}
			for _, key := range keys {
				found[key] = time.Now()
			}
			time.Sleep(time.Second)
			return found, nil
		}
		crowd := NewCrowd(New(Dialect{}, nil), AfterAPoll, list)
		var running sync.WaitGroup
		for key := range 100 {
			running.Go(func() {
				time.Sleep(time.Duration(key) * 10 * time.Millisecond)
				asked := time.Now()
				if listed, found := crowd.Read(t.Context(), key); !found || listed.Before(asked) {
					t.Errorf("%d asked at %v, and got the list of %v", key, asked, listed)
				}
			})
		}
		running.Wait()
		if _, found := crowd.Read(t.Context(), 0); found || lists.Load() != 2 {
			t.Errorf("%d lists were read, and one alone was served: %v", lists.Load(), found)
		}
	})
}

func TestACrowdWhoseListFailedGathersNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		crowd := NewCrowd(New(Dialect{}, nil), FromTheEngine, func(context.Context, []int) (map[int]int, error) {
			return nil, errors.New("no list")
		})
		var running sync.WaitGroup
		for key := range 2 {
			running.Go(func() { crowd.Read(t.Context(), key) })
		}
		running.Wait()
		began := time.Now()
		if _, found := crowd.Read(t.Context(), 3); found || time.Since(began) > 0 {
			t.Errorf("after %s, found: %v", time.Since(began), found)
		}
	})
}
