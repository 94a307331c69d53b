package kernel

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/settle/settle/internal/sim/records"
)

// Env is all that a [World] knows of the outside: it reads no clock and no
// global randomness.
type Env struct {
	// Now is the time of the request or, inside [Queue.Run], of the effect.
	Now        time.Time
	Rand       *rand.Rand
	Conditions Conditions

	options   *Options
	journal   *records.Journal
	assumed   map[Ref]bool
	faultRand *rand.Rand
	injected  Fault
	fired     []Fault
	// happened is set once an effect has run.
	happened bool
	cause    *Cause
	observe  func()
}

// Reading runs a search that changes nothing, so that what it looks at need not be saved again.
func (e *Env) Reading(search func()) { e.journal.Reading(search) }

// Scale turns a duration at speed 1 into one at the simulator's speed.
func (e *Env) Scale(d time.Duration) time.Duration { return e.options.Speed.Scale(d) }

// Instant reports whether work has to finish within its own answer.
func (e *Env) Instant() bool { return e.options.Speed == Instant }

// OtherPicks reports [Options.OtherPicks].
func (e *Env) OtherPicks() bool { return e.options.OtherPicks }

// Draw picks a duration between two at speed 1, and scales it.
func (e *Env) Draw(least, most time.Duration) time.Duration {
	return e.Scale(least + time.Duration(e.Rand.Int64N(int64(most-least)+1)))
}

// Strict reports whether the named strict behaviour is on.
func (e *Env) Strict(name string) bool {
	if on, set := e.Conditions.Switches[name]; set {
		return on
	}
	return e.options.Strict
}

// Since reports whether a change that the API made on that day is in force.
func (e *Env) Since(change time.Time) bool {
	return e.options.APIDate.IsZero() || !e.options.APIDate.Before(change)
}

// Strikes reports whether [Fail], [Lag] or [Stall] hits the work being accepted,
// and records a hit in the trace. Ask while serving the write that starts the work.
func (e *Env) Strikes(fault Fault) bool {
	if e.injected == fault {
		e.injected = NoFault
	} else if !chance(e.faultRand, e.options.Faults.inTheCloud(fault)) {
		return false
	}
	if !slices.Contains(e.fired, fault) {
		e.fired = append(e.fired, fault)
	}
	return true
}

// Unordered copies a list, and shuffles the copy if the named strict behaviour is on.
// The copy is never nil, which JSON would show as null.
func Unordered[T any](env *Env, behaviour string, items []T) []T {
	items = append([]T{}, items...)
	if env.Strict(behaviour) {
		env.Rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	}
	return items
}
