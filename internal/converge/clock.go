package converge

import (
	"time"
)

// ServerTime is the earliest that the API's clock can have shown at a local time.
func (a *API) ServerTime(local time.Time) time.Time {
	a.mu.Lock()
	defer a.mu.Unlock()
	return local.Add(a.clock.least())
}

// clockOffset bounds how far the API's clock is ahead of ours. A Date header has
// whole seconds, so each answer gives a range, and the ranges intersect.
type clockOffset struct {
	known     bool
	low, high time.Duration
}

func (c *clockOffset) narrow(low, high time.Duration) {
	if !c.known || low > c.high || high < c.low {
		*c = clockOffset{known: true, low: low, high: high}
		return
	}
	c.low, c.high = max(c.low, low), min(c.high, high)
}

func (c *clockOffset) least() time.Duration {
	const inSync = 100 * time.Millisecond
	if c.high >= 0 {
		// Nothing says that we are ahead, and most clocks are synchronised.
		return max(c.low, -inSync)
	}
	return c.low
}

// DatedSince reports whether something that the API dates to a whole second may have
// happened at or after a local time.
func (a *API) DatedSince(dated, local time.Time) bool {
	return !dated.Before(a.ServerTime(local).Truncate(time.Second))
}
