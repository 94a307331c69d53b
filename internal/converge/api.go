// Package converge makes an asynchronous, rate-limited and flaky HTTP API safe to
// build on: it retries, waits, locks, paces and batches. It knows no cloud and
// no Terraform.
package converge

import (
	"context"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

// Class is what a failed request tells about its effect.
type Class int

// The four kinds of failure.
const (
	// Final means that sending again would get the same answer.
	Final Class = iota
	// Refused means no effect: send again after a pause.
	Refused
	// Busy means no effect for as long as a lock, a conflict or the rate limit lasts.
	Busy
	// Unknown means that a write may have taken effect: look before sending again.
	Unknown
)

// Dialect is what the runtime has to know about one cloud.
type Dialect struct {
	// Name is the API's name in messages.
	Name string
	// Classify sorts an answer with a status of 400 or more, and words it.
	Classify func(status int, body []byte) (Class, string)
	// Bucket names the rate bucket that a request draws on.
	Bucket func(*http.Request) string
	// Budget reads the rate headers of an answer, if it has them.
	Budget func(http.Header) (Budget, bool)
	// LastWork is when work on what a blocked operation has told to [Watch] last went on:
	// now if some is running, and the zero time if none is known.
	LastWork func(ctx context.Context, subjects []string) time.Time
}

// API is the runtime for one account at one cloud. It is the [http.RoundTripper]
// under the cloud's SDK, whose own retries must be off.
type API struct {
	Locks

	dialect Dialect
	next    http.RoundTripper
	wrote   atomic.Bool
	// broken holds the names of the shortcuts that have failed.
	broken sync.Map
	// queues holds a lobby for each of the cloud's queues.
	queues sync.Map

	mu        sync.Mutex
	pacers    map[string]*pacer
	roundTrip time.Duration
	downSince time.Time
	clock     clockOffset
}

// New returns a runtime that sends through next.
func New(dialect Dialect, next http.RoundTripper) *API {
	return &API{dialect: dialect, next: next, pacers: map[string]*pacer{}}
}

// NewTransport returns a network transport that suits many parallel calls to one host.
func NewTransport() *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         dialer().DialContext,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 32,
		IdleConnTimeout:     30 * time.Second,
		TLSHandshakeTimeout: connectLimit,
	}
}

const (
	leastTick = 20 * time.Millisecond
	mostTick  = time.Second
)

// Tick is the shortest pause worth making: a few round trips. Every backoff and
// poll starts from it, so the pace follows the API that is really there.
func (a *API) Tick() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.roundTrip == 0 {
		return mostTick / 4
	}
	return min(max(4*a.roundTrip, leastTick), mostTick)
}

// answered learns from an answer that came from the API itself.
func (a *API) answered(sent time.Time, header http.Header) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.downSince = time.Time{}
	took := max(time.Since(sent), time.Microsecond)
	if a.roundTrip == 0 || took < a.roundTrip {
		a.roundTrip = took
	} else {
		a.roundTrip += (took - a.roundTrip) / 16
	}
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		a.clock.narrow(time.Until(date), date.Add(time.Second).Sub(sent))
	}
}

// failed returns for how long no request at all has got through.
func (a *API) failed() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.downSince.IsZero() {
		a.downSince = time.Now()
	}
	return time.Since(a.downSince)
}

// ValidEndpoint reports whether a text is an http or https URL that paths can be added
// to. One with a user in it is refused, since errors show URLs.
func ValidEndpoint(endpoint string) bool {
	parsed, err := url.Parse(endpoint)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != "" &&
		parsed.User == nil && parsed.RawQuery == ""
}
