package converge

import (
	"context"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func takeShortcut(ctx context.Context, api *API, name string) bool {
	return api.Shortcut(ctx, name, func(ctx context.Context) error { return call(ctx, api, http.MethodGet) })
}

func TestShortcutFailsSoonAndOnce(t *testing.T) {
	for _, c := range []struct {
		statuses []int
		works    bool
		sent     int
	}{
		{[]int{403}, false, 1},
		{[]int{502}, false, 3},
		{[]int{-1}, false, 3},
		{[]int{503, 200}, true, 3},
		{[]int{429, 429, 429, 200}, true, 5},
	} {
		synctest.Test(t, func(t *testing.T) {
			api, sent := scripted(c.statuses...)
			began := time.Now()
			first, second := takeShortcut(t.Context(), api, "list"), takeShortcut(t.Context(), api, "list")
			if first != c.works || second != c.works || *sent != c.sent ||
				!c.works && time.Since(began) > 2*time.Second {
				t.Errorf("%v: worked %v and %v, with %d requests in %s", c.statuses, first, second, *sent,
					time.Since(began))
			}
		})
	}
}

func TestShortcutThatHangsIsNotSentAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := New(testDialect, transportFunc(func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		}))
		if began := time.Now(); takeShortcut(t.Context(), api, "list") || time.Since(began) != shortcutAnswerLimit {
			t.Errorf("it ended after %s", time.Since(began))
		}
	})
}

func TestFailedShortcutSaysNothingOfOtherRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api, _ := scripted(502, 502, 502, 502, 200)
		takeShortcut(t.Context(), api, "list")
		time.Sleep(2 * OutageLimit)
		wantError(t, call(t.Context(), api, http.MethodGet), "")
		interrupted, cancel := context.WithCancel(t.Context())
		cancel()
		if takeShortcut(interrupted, api, "batch") || !takeShortcut(t.Context(), api, "batch") {
			t.Error("an interrupt or another shortcut's failure was held against the batch")
		}
	})
}

func TestThoseWhoQueueForACatalogueShareItsFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const callers = 50
		api, sent := scripted(502)
		var catalogue Memo[string, bool]
		var all sync.WaitGroup
		for range callers {
			all.Go(func() {
				api.Shortcut(t.Context(), "catalogue", func(ctx context.Context) error {
					_, err := catalogue.Get(ctx, "", func(ctx context.Context) (bool, error) {
						return true, call(ctx, api, http.MethodGet)
					})
					return err
				})
			})
		}
		// The next in line may have sent before the first has given up.
		if all.Wait(); *sent > mostShortcutTries+1 {
			t.Errorf("%d callers sent %d requests", callers, *sent)
		}
	})
}
