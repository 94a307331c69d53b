package converge

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

// Work tells a [Poller] how to follow a cloud's actions or requests.
type Work[K comparable, S any] struct {
	// Fetch reads many statuses in few requests. A key that it leaves out is asked for again.
	Fetch func(context.Context, []K) (map[K]S, error)
	// Ended reports whether a status is final.
	Ended func(S) bool
	// PerRequest is how many statuses one request holds. 0 is all.
	PerRequest int
	// LeastGap is the user's floor on the time between two polls.
	LeastGap time.Duration
}

// Poller follows all running work with one stream of polls, timed by how long
// each kind of work has taken so far.
type Poller[K comparable, S any] struct {
	api    *API
	work   Work[K, S]
	joined chan struct{}

	mu sync.Mutex
	// waiters are numbered in the order of their coming.
	waiters   map[*waiter[K, S]]int
	joins     int
	durations durations
	stop      context.CancelFunc
}

type waiter[K comparable, S any] struct {
	watch
	open []K
	seen map[K]S
	done chan error
	// delay is set before done is, and keeps the waiters that one poll ends in their order.
	delay time.Duration
}

// NewPoller returns an idle poller. It runs only while somebody waits.
func NewPoller[K comparable, S any](api *API, work Work[K, S]) *Poller[K, S] {
	return &Poller[K, S]{
		api: api, work: work, joined: make(chan struct{}, 1), waiters: map[*waiter[K, S]]int{}, durations: durations{},
	}
}

// Wait returns once all the given work has ended. Kind groups waits that take
// about equally long. With an error it returns the statuses last seen, so that
// the caller can say what it was waiting for.
func (p *Poller[K, S]) Wait(ctx context.Context, kind string, keys ...K) (map[K]S, error) {
	now := time.Now()
	w := &waiter[K, S]{
		watch: watch{kind: kind, began: now, checked: now},
		open:  slices.Clone(keys),
		seen:  map[K]S{},
		done:  make(chan error, 1),
	}
	if len(keys) == 0 {
		return w.seen, nil
	}
	p.join(w)
	var err error
	select {
	case err = <-w.done:
		time.Sleep(w.delay)
	case <-ctx.Done():
		err = ctx.Err()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.leave(w)
	return maps.Clone(w.seen), err
}

func (p *Poller[K, S]) join(w *waiter[K, S]) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.joins++
	p.waiters[w] = p.joins
	if p.stop == nil {
		var ctx context.Context
		ctx, p.stop = context.WithCancel(context.Background())
		go p.run(ctx)
	}
	signal(p.joined)
}

func (p *Poller[K, S]) leave(w *waiter[K, S]) {
	delete(p.waiters, w)
	if len(p.waiters) == 0 && p.stop != nil {
		p.stop()
		p.stop = nil
	}
}

func (p *Poller[K, S]) run(ctx context.Context) {
	var last time.Time
	for ctx.Err() == nil {
		select {
		case <-time.After(time.Until(p.nextPoll(last))):
			last = time.Now()
			p.poll(ctx)
		case <-p.joined:
		case <-ctx.Done():
		}
	}
}

func (p *Poller[K, S]) nextPoll(last time.Time) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	watches := make([]watch, 0, len(p.waiters))
	open := 0
	for w := range p.waiters {
		watches, open = append(watches, w.watch), open+len(w.open)
	}
	leastGap := p.work.LeastGap
	if p.work.PerRequest > 0 { // A poll of several requests comes less often.
		leastGap = max(leastGap, p.api.Tick()*time.Duration(ticksPerRequest*(open/p.work.PerRequest)))
	}
	return p.durations.nextPoll(watches, last, p.api.Tick(), leastGap)
}

func (p *Poller[K, S]) poll(ctx context.Context) {
	p.mu.Lock()
	asked := slices.SortedFunc(maps.Keys(p.waiters), func(a, b *waiter[K, S]) int {
		return p.waiters[a] - p.waiters[b]
	})
	var keys []K
	listed := map[K]bool{}
	for _, w := range asked {
		for _, key := range w.open {
			if !listed[key] {
				listed[key], keys = true, append(keys, key)
			}
		}
	}
	p.mu.Unlock()
	if len(keys) == 0 {
		return
	}
	statuses, err := p.fetch(ctx, keys)

	p.mu.Lock()
	defer p.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	for i, w := range asked {
		if p.waiters[w] > 0 && (p.update(w, statuses) || err != nil) {
			w.delay = time.Duration(i+1) * wakeGap
			if len(w.open) == 0 {
				w.done <- nil
			} else {
				w.done <- err
			}
			p.leave(w)
		}
	}
}

// fetch runs outside any resource's goroutine, where a panic would end the process.
func (p *Poller[K, S]) fetch(ctx context.Context, keys []K) (statuses map[K]S, err error) {
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("polling hit a bug in Settle: %v", bug)
		}
	}()
	return p.work.Fetch(ctx, keys)
}

// update reports whether the waiter's work has all ended.
func (p *Poller[K, S]) update(w *waiter[K, S], statuses map[K]S) bool {
	w.open = slices.DeleteFunc(w.open, func(key K) bool {
		status, found := statuses[key]
		if found {
			w.seen[key] = status
		}
		return found && p.work.Ended(status)
	})
	if len(w.open) == 0 {
		p.durations.learn(w.watch)
		return true
	}
	w.checked = time.Now()
	return false
}
