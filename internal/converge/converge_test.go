package converge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

var testDialect = Dialect{
	Name:   "test API",
	Bucket: func(*http.Request) string { return "" },
	Classify: func(status int, _ []byte) (Class, string) {
		return map[int]Class{423: Busy, 429: Busy, 500: Unknown, 502: Unknown, 503: Refused}[status],
			strconv.Itoa(status)
	},
	Budget: func(header http.Header) (Budget, bool) {
		remaining, err := strconv.Atoi(header.Get("Remaining"))
		return Budget{Size: 20, Remaining: remaining, PerSecond: 1}, err == nil
	},
}

func answer(status int) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(""))}
}

// scripted answers with the statuses in turn, the last one for ever. 0 is a closed connection, -1 a refused one.
func scripted(statuses ...int) (*API, *int) {
	sent := new(int)
	return New(testDialect, transportFunc(func(*http.Request) (*http.Response, error) {
		status := statuses[min(*sent, len(statuses)-1)]
		*sent++
		time.Sleep(100 * time.Millisecond)
		switch status {
		case 0:
			return nil, io.ErrUnexpectedEOF
		case -1:
			return nil, &net.OpError{Op: "dial", Err: errors.New("refused")}
		}
		return answer(status), nil
	})), sent
}

func call(ctx context.Context, api *API, method string) error {
	request, _ := http.NewRequestWithContext(ctx, method, "http://127.0.0.1/things", nil)
	response, err := api.RoundTrip(request)
	if err != nil {
		return err
	}
	if _ = response.Body.Close(); response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("status %d", response.StatusCode)
	}
	return nil
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Errorf("error = %v, want %q", err, text)
	}
}

func TestOnlyWhatHadNoEffectIsSentAgain(t *testing.T) {
	for _, c := range []struct {
		method   string
		statuses []int
		sent     int
		err      string
	}{
		{"GET", []int{502, 0, 503, 200}, 4, ""},
		{"POST", []int{503, -1, 423, 429, 201}, 5, ""},
		{"POST", []int{502, 201}, 1, "no usable answer"},
		{"POST", []int{0, 201}, 1, "no usable answer"},
		{"POST", []int{422, 201}, 1, "status 422"},
	} {
		synctest.Test(t, func(t *testing.T) {
			api, sent := scripted(c.statuses...)
			if wantError(t, call(t.Context(), api, c.method), c.err); *sent != c.sent {
				t.Errorf("%s on %v: sent %d times, want %d", c.method, c.statuses, *sent, c.sent)
			}
		})
	}
}

func TestWaitsAreBoundedAndSayWhatFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		down, _ := scripted(-1)
		began := time.Now()
		wantError(t, call(t.Context(), down, "GET"), "the test API has been failing for")
		// The last pause is jittered, and may begin just before the limit.
		if took := time.Since(began); took < OutageLimit || took > OutageLimit+mostBackoff+time.Second {
			t.Errorf("gave up after %s", took)
		}

		locked, _ := scripted(423)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
		defer cancel()
		wantError(t, call(ctx, locked, "POST"),
			"timed out after 10m0s waiting for POST /things to be accepted (the last answer was: 423)")
	})
}

func TestWriteLooksBeforeItSendsAgain(t *testing.T) {
	for _, c := range []struct {
		statuses      []int
		happened      bool
		sent          int
		err           string
		patient       bool
		expectedLooks int
	}{
		{statuses: []int{201}, sent: 1},
		{statuses: []int{502}, happened: true, sent: 1, expectedLooks: 1},
		{statuses: []int{502, 201}, sent: 2, expectedLooks: 1},
		{statuses: []int{502, 201}, sent: 2, patient: true, expectedLooks: patientLooks},
		{statuses: []int{500}, sent: mostServerErrors, expectedLooks: mostServerErrors, err: "failed 3 times"},
	} {
		synctest.Test(t, func(t *testing.T) {
			api, sent := scripted(c.statuses...)
			looks := 0
			wantError(t, api.Write(t.Context(), Write{
				Send: func(ctx context.Context) error { return call(ctx, api, "POST") }, Patient: c.patient,
				Look: func(context.Context) (bool, error) { looks++; return c.happened, nil },
			}), c.err)
			if *sent != c.sent || looks != c.expectedLooks {
				t.Errorf("%+v: sent %d times and looked %d times", c, *sent, looks)
			}
		})
	}
}

func TestALongLookIsNoOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for want, statuses := range map[string][]int{"": {502, 0, 502, 0, 502, 0, 201}, "has been failing": {502}} {
			api, _ := scripted(statuses...)
			wantError(t, api.Write(t.Context(), Write{
				Send: func(ctx context.Context) error { return call(ctx, api, "POST") },
				Look: func(ctx context.Context) (bool, error) { return false, Sleep(ctx, time.Minute) },
			}), want)
		}
	})
}

func TestLossesDuringALongLockAreNoOutage(t *testing.T) {
	for _, loss := range []int{0, 500, 502} {
		lockedAndLossy := slices.Repeat([]int{423, 423, 423, 423, loss}, 20)
		for then, want := range map[int]string{201: "", 502: "has been failing"} {
			synctest.Test(t, func(t *testing.T) {
				api, _ := scripted(append(lockedAndLossy, then)...)
				wantError(t, api.Write(t.Context(), Write{
					Send: func(ctx context.Context) error { return call(ctx, api, "POST") },
				}), want)
			})
		}
	}
}

func TestPacingKeepsAheadOfTheBucket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		tokens, at, limited := 8.0, time.Now(), 0
		api := New(testDialect, transportFunc(func(*http.Request) (*http.Response, error) {
			mu.Lock()
			tokens, at = min(tokens+time.Since(at).Seconds(), 20), time.Now()
			response := answer(200)
			if tokens < 1 {
				limited, response.StatusCode = limited+1, 429
			} else {
				tokens--
			}
			response.Header.Set("Remaining", strconv.Itoa(int(tokens)))
			mu.Unlock()
			time.Sleep(100 * time.Millisecond)
			return response, nil
		}))
		began := time.Now()
		var all sync.WaitGroup
		for range 100 {
			all.Go(func() { wantError(t, call(t.Context(), api, "GET"), "") })
		}
		if all.Wait(); limited > 0 || time.Since(began) > 110*time.Second {
			t.Errorf("100 requests at one a second met %d limits and took %s of fake time", limited, time.Since(began))
		}
	})
}

func TestOnePollerServesAllWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api, _ := scripted(200)
		began, polls := time.Now(), 0
		poller := NewPoller(api, Work[int, bool]{Ended: func(done bool) bool { return done },
			Fetch: func(_ context.Context, keys []int) (map[int]bool, error) {
				polls++
				done := map[int]bool{}
				for _, key := range keys {
					done[key] = time.Since(began) >= 10*time.Second
				}
				return done, nil
			}})
		var all sync.WaitGroup
		for key := range 50 {
			all.Go(func() {
				if seen, err := poller.Wait(t.Context(), "work", key); err != nil || !seen[key] {
					t.Errorf("wait %d: %v, %v", key, seen, err)
				}
			})
		}
		if all.Wait(); polls > 16 || time.Since(began) > 14*time.Second {
			t.Errorf("50 waits of 10s took %d polls and %s of fake time", polls, time.Since(began))
		}
	})
}

func TestUnblockWaitsOnlyWhileBlockersShrink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api, _ := scripted(200)
		began := time.Now()
		wantError(t, api.Unblock(t.Context(), "Do this.", func(context.Context) ([]string, error) {
			return []string{"a", "b", "c", "d"}[min(int(time.Since(began)/(40*time.Second)), 3):], nil
		}), "by d. Do this.")
		if waited := time.Since(began); waited < 3*time.Minute || waited > 4*time.Minute {
			t.Errorf("gave up after %s of fake time, want a minute after the last progress", waited)
		}
	})
}

func TestUnblockWaitsWhileAWatchedBlockerIsWorkedOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, looks, dialect := time.Now(), 0, testDialect
		dialect.LastWork = func(_ context.Context, subjects []string) time.Time {
			if looks++; !slices.Equal(subjects, []string{"a", "b"}) {
				t.Errorf("subjects = %v, want a and b once each", subjects)
			}
			return began.Add(min(time.Since(began), 5*time.Minute))
		}
		wantError(t, New(dialect, nil).Unblock(t.Context(), "Do this.", func(ctx context.Context) ([]string, error) {
			Watch(ctx, "b", "a", "b")
			return []string{"a"}, nil
		}), "by a. Do this.")
		if waited := time.Since(began); waited < 6*time.Minute || waited > 6*time.Minute+mostPoll || looks > 6 {
			t.Errorf("gave up after %s of fake time and %d looks, want a minute after the work, and a look a minute",
				waited, looks)
		}
	})
}

func TestLinesCannotDeadlockAndCanBeLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var locks Locks
		var all sync.WaitGroup
		inside := 0
		for _, names := range [][]string{{"a", "b"}, {"b", "a"}, {"a", "b"}} {
			all.Go(func() {
				wantError(t, locks.Hold(t.Context(), func(ctx context.Context) error {
					if inside++; inside > 1 {
						t.Error("two hold one lock")
					}
					time.Sleep(time.Minute)
					inside--
					return locks.Hold(ctx, func(context.Context) error { return nil }, "a")
				}, names...), "")
			})
		}
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		wantError(t, locks.Hold(ctx, nil, "a"), "waiting for its turn behind other changes to a")
		all.Wait()
	})
}
