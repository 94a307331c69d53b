package tfkit

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/settle/settle/internal/converge"
)

const (
	// lull is how long the engine may ask for nothing before it is taken to have nothing more to ask.
	lull = 2 * time.Second
	// mostPlanWait bounds what all of a plan's waits for other resources add to it.
	mostPlanWait = 10 * time.Second
)

// Run is what the resources of one plan, or of one apply, know of each other. The engine
// orders them only by their references, so a note that is missing proves nothing.
type Run struct {
	activity  converge.Activity
	links     converge.Locks
	refreshed atomic.Bool

	mu        sync.Mutex
	notes     map[string][]Object
	firstWait time.Time
}

// Note leaves an object under a topic, for other resources.
func (r *Run) Note(topic string, note Object) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.notes == nil {
		r.notes = map[string][]Object{}
	}
	r.notes[topic] = append(r.notes[topic], note)
}

// Notes returns what has been left under a topic so far.
func (r *Run) Notes(topic string) []Object {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.notes[topic])
}

// Noted reports whether anything has been left under a topic.
func (r *Run) Noted(topic string) bool { return len(r.Notes(topic)) > 0 }

// Refreshed reports whether the run reads the state's objects anyway, so that looking at one costs no request.
// The second plan of each change, during the apply, does not.
func (r *Run) Refreshed() bool { return r.refreshed.Load() }

// awaitPlans gives the resources that do not depend on the caller time to be planned, or until enough is known.
func (r *Run) awaitPlans(ctx context.Context, enough func() bool) {
	r.mu.Lock()
	if r.firstWait.IsZero() {
		r.firstWait = time.Now()
	}
	end := r.firstWait.Add(mostPlanWait)
	r.mu.Unlock()
	poll(ctx, func() bool { return enough() || r.activity.IdleFor() >= lull || time.Now().After(end) })
}

// poll waits for something in this process's memory, or for ctx to end.
func poll(ctx context.Context, done func() bool) {
	const gap = 50 * time.Millisecond
	for !done() {
		if converge.Sleep(ctx, gap) != nil {
			return
		}
	}
}
