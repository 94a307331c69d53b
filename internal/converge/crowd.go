package converge

import (
	"context"
	"sync"
	"time"
)

// How long a crowd gathers, in ticks.
const (
	// AfterAPoll suits readers that one poll has woken.
	AfterAPoll = 0.125
	// FromTheEngine suits those that the engine starts one by one.
	FromTheEngine = 3
)

// Crowd serves reads of one kind that come at the same moment, as after a poll that ends much work, from one list.
// The list is asked for after the last of them came, so it is as fresh as their own reads would be.
type Crowd[K comparable, V any] struct {
	api *API
	// gathers is for how many ticks a round waits for more to come.
	gathers float64
	// list returns those of the objects that it finds in fewer requests than there are keys.
	list func(context.Context, []K) (map[K]V, error)

	listing Locks
	mu      sync.Mutex
	// gathering is the round that has not yet sent for its list.
	gathering *round[K, V]
}

type round[K comparable, V any] struct {
	keys  []K
	found map[K]V
	done  chan struct{}
}

// NewCrowd returns the crowd of one kind.
func NewCrowd[K comparable, V any](
	api *API, gathers float64, list func(context.Context, []K) (map[K]V, error),
) *Crowd[K, V] {
	return &Crowd[K, V]{api: api, gathers: gathers, list: list}
}

// Read returns an object if enough others are wanted now, and the list has it. If not, the caller reads by id.
func (c *Crowd[K, V]) Read(ctx context.Context, key K) (value V, found bool) {
	if c.api.gaveUp(c) {
		return value, false
	}
	r, place := c.join(key)
	if place == 0 {
		c.lead(ctx, r)
	}
	select {
	case <-r.done:
		time.Sleep(time.Duration(place) * wakeGap)
		value, found = r.found[key]
	case <-ctx.Done():
	}
	return value, found
}

func (c *Crowd[K, V]) join(key K) (r *round[K, V], place int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.gathering == nil {
		c.gathering = &round[K, V]{done: make(chan struct{})}
	}
	c.gathering.keys = append(c.gathering.keys, key)
	return c.gathering, len(c.gathering.keys) - 1
}

// lead lets a round gather for its time, and for as long as the round before it is reading.
func (c *Crowd[K, V]) lead(ctx context.Context, r *round[K, V]) {
	defer close(r.done)
	endGathering := sync.OnceFunc(func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.gathering = nil
	})
	defer endGathering()
	if Sleep(ctx, time.Duration(c.gathers*float64(c.api.Tick()))) != nil {
		return
	}
	_ = c.listing.Hold(ctx, func(ctx context.Context) error { // If ctx ends, each reads for itself.
		if endGathering(); len(r.keys) > 1 {
			c.api.Shortcut(ctx, c, func(ctx context.Context) (err error) {
				r.found, err = c.list(ctx, r.keys)
				return err
			})
		}
		return nil
	}, "the list")
}
