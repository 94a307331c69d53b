package rehearse

import (
	"math"
	"time"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/sim/kernel"
)

// Outcome is how far an apply got with a change.
type Outcome string

// The outcomes. A replacement is half done if only its delete or only its create is.
const (
	Done       Outcome = "done"
	HalfDone   Outcome = "half done"
	Failed     Outcome = "failed"
	NotStarted Outcome = "not started"
)

// Work is what an engine did in an apply, and when by the simulator's clock.
type Work struct {
	first, last time.Time
	operations  map[string][]operation
}

// operation is one create, update or delete.
type operation struct {
	action     string
	start, end time.Time
	failed     bool
}

// Note takes one line of the apply's output.
func (w *Work) Note(event engine.Event, now time.Time) {
	address := event.Hook.Resource.Address
	switch {
	case event.Hook.Action == "read":
	case event.Type == "apply_start":
		if w.operations == nil {
			w.first, w.operations = now, map[string][]operation{}
		}
		w.operations[address] = append(w.operations[address], operation{action: event.Hook.Action, start: now})
	case (event.Type == "apply_complete" || event.Type == "apply_errored") && len(w.operations[address]) > 0:
		latest := &w.operations[address][len(w.operations[address])-1]
		w.last, latest.end, latest.failed = now, now, event.Type == "apply_errored"
	}
}

func (w *Work) duration() time.Duration { return max(w.last.Sub(w.first), 0) }

func (w *Work) outcome(change Change) Outcome {
	needed, done := 1, 0
	if change.Action == "replace" {
		needed = 2
	}
	for _, op := range w.operations[change.Address] {
		if !op.failed && !op.end.IsZero() {
			done++
		}
	}
	switch {
	case done >= needed:
		return Done
	case done > 0:
		return HalfDone
	case len(w.operations[change.Address]) > 0:
		return Failed
	}
	return NotStarted
}

// distance is how far a moment lies from the work on a resource: 0 within it.
func (w *Work) distance(address string, at time.Time) time.Duration {
	least := time.Duration(math.MaxInt64)
	for _, op := range w.operations[address] {
		least = min(least, max(op.start.Sub(at), at.Sub(op.end), 0))
	}
	return least
}

// realSeconds is a time on the simulator at the cloud's own speed.
func realSeconds(d time.Duration, speed kernel.Speed) float64 {
	return math.Round(d.Seconds() * max(float64(speed), 1))
}
