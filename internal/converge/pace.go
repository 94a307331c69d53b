package converge

import (
	"context"
	"sync"
	"time"
)

// Budget is a rate bucket as one answer describes it. The zero value is no limit.
type Budget struct {
	Size, Remaining int
	PerSecond       float64
}

// mostReserve is how many requests are left in a bucket for the next process,
// which cannot know the level before its first answer.
const mostReserve = 5

// pacer mirrors one of the API's token buckets, so that a 429 does not come.
type pacer struct {
	turn    *lock
	changed chan struct{}

	mu       sync.Mutex
	known    bool
	budget   Budget
	tokens   float64
	at       time.Time
	sent     int
	inFlight int
}

// ticket tells how many requests had surely reached the API when one was sent.
type ticket struct{ counted int }

func (a *API) pacer(bucket string) *pacer {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.pacers[bucket] == nil {
		a.pacers[bucket] = &pacer{turn: newLock(), changed: make(chan struct{}, 1)}
	}
	return a.pacers[bucket]
}

// take waits, first come first served, until one more request fits.
func (p *pacer) take(ctx context.Context) (ticket, error) {
	if err := ctx.Err(); err != nil {
		return ticket{}, err
	}
	if !p.turn.take(ctx) {
		return ticket{}, ctx.Err()
	}
	defer p.turn.release()
	for {
		taken, wait := p.try()
		if wait == 0 {
			return taken, nil
		}
		select {
		case <-time.After(wait):
		case <-p.changed:
			time.Sleep(wakeGap / 2) // The request that has ended goes on first.
		case <-ctx.Done():
			return ticket{}, ctx.Err()
		}
	}
}

func (p *pacer) try() (ticket, time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.known && p.inFlight > 0 {
		return ticket{}, time.Second
	}
	if p.budget.Size > 0 {
		p.tokens = min(p.tokens+time.Since(p.at).Seconds()*p.budget.PerSecond, float64(p.budget.Size))
		p.at = time.Now()
		if lacking := float64(1+min(p.budget.Size/10, mostReserve)) - p.tokens; lacking > 0 {
			return ticket{}, time.Millisecond + time.Duration(lacking/p.budget.PerSecond*float64(time.Second))
		}
		p.tokens--
	}
	p.sent++
	taken := ticket{counted: p.sent - p.inFlight}
	p.inFlight++
	return taken, 0
}

// observe ends a request whose answer shows the bucket.
func (p *pacer) observe(t ticket, budget Budget) {
	p.mu.Lock()
	if budget.PerSecond <= 0 {
		budget = Budget{}
	}
	p.known, p.budget, p.at = true, budget, time.Now()
	p.tokens = float64(budget.Remaining - (p.sent - t.counted))
	p.mu.Unlock()
	p.giveUp()
}

// giveUp ends a request that says nothing of the bucket.
func (p *pacer) giveUp() {
	p.mu.Lock()
	p.inFlight--
	p.mu.Unlock()
	signal(p.changed)
}

func signal(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
