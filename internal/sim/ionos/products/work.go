package products

import (
	"slices"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

// phase is where an item is in its life. Each API has its own words for them.
type phase string

const (
	ready    phase = ""
	creating phase = "creating"
	updating phase = "updating"
	deleting phase = "deleting"
	failed   phase = "failed"
)

const (
	leastLag    = 3 * time.Second
	mostLag     = 15 * time.Second
	leastStall  = time.Minute
	mostStall   = 3 * time.Minute
	staleTime   = 4 * time.Second // The official provider sleeps 5 s before it polls. [tests]
	faultReason = "An unexpected error occurred"
)

// progress is the work on an item.
type progress struct {
	Phase   phase  `json:"phase,omitempty"`
	Failure string `json:"failure,omitempty"`
	// Born is set once the item has been ready.
	Born bool `json:"born,omitempty"`
	// Work numbers the latest write, which ends the work of those before it.
	Work int `json:"work,omitempty"`
	// Undo is what an update that fails goes back to.
	Undo props `json:"undo,omitempty"`
	// BusyUntil is when the latest write to a child ends.
	BusyUntil time.Time `json:"busy_until,omitzero"`
	// Until ShakenUntil, the cluster cannot delete another user.
	ShakenUntil time.Time `json:"shaken_until,omitzero"`
	// Until LagsUntil, readers see Stale in the phase StalePhase, or nothing at all if Stale is nil.
	Stale      props     `json:"stale,omitempty"`
	StalePhase phase     `json:"stale_phase,omitempty"`
	LagsUntil  time.Time `json:"lags_until,omitzero"`
	// Until UnreadableUntil, a read answers 500.
	UnreadableUntil time.Time `json:"unreadable_until,omitzero"`
}

// effect ends the work of one write.
type effect struct {
	Key   string `json:"key"`
	Work  int    `json:"work"`
	Fails bool   `json:"fails,omitempty"`
}

// Advance runs the effects that are due.
func (s Scope) Advance() {
	s.Effects.Run(s.Env, s.end)
	s.Locks = slices.DeleteFunc(s.Locks, func(l lock) bool { return !s.Now.Before(l.Until) })
}

// start begins the work of a write. New values show at once, while the state tells the progress. [assumed]
func (s Scope) start(it *item, now phase, old props) {
	k := it.kind()
	s.Aim(it.ref())
	if it.Phase == creating && now == updating { // A PUT that is sent again joins the first. [assumed]
		return
	}
	lag := s.lag(it, now, old)
	if now == updating && it.Phase != updating {
		it.Undo = old
	}
	for name, overlay := range it.Overlays { // The state that a twin's item was read in ends here.
		it.Overlays[name] = overlay.Without("metadata", kinds[name].api.stateField)
	}
	it.Phase, it.Work = now, it.Work+1
	if now == deleting { // It serves no longer. [assumed]
		s.touch(it)
	}
	due := effect{Key: it.key(), Work: it.Work}
	if parent := s.parentOf(it); k.busiesParent { // [report]
		parent.BusyUntil = later(parent.BusyUntil, s.Now).Add(s.Draw(childTime, 2*childTime) + s.stall())
	}
	if k.takes == 0 {
		s.end(due)
		return
	}
	takes := k.takes
	if now != creating { // [assumed]
		takes /= 3
	}
	due.Fails = s.Strikes(kernel.Fail)
	s.Effects.At(s.Env, s.Now.Add(lag+s.Draw(takes, takes*3/2)+s.stall()), due)
}

// lag keeps a write from readers for a while, and returns for how long.
func (s Scope) lag(it *item, now phase, old props) (lag time.Duration) {
	switch {
	case s.Strikes(kernel.Lag):
		lag = s.Draw(leastLag, mostLag)
	case now == updating && it.kind().takes > 0 && s.Strict(staleAvailable):
		lag = s.Scale(staleTime)
	}
	it.Stale, it.StalePhase, it.LagsUntil = nil, ready, time.Time{}
	if lag > 0 {
		it.Stale, it.StalePhase, it.LagsUntil = old, it.Phase, s.Now.Add(lag)
	}
	return lag
}

func (s Scope) stall() time.Duration {
	if s.Strikes(kernel.Stall) {
		return s.Draw(leastStall, mostStall)
	}
	return 0
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (s Scope) end(due effect) {
	it := s.Items.Get(due.Key)
	if it == nil || it.Work != due.Work {
		return
	}
	k, was := it.kind(), it.Phase
	switch {
	case was == deleting && due.Fails: // The cloud takes a failed deletion up again by itself. [assumed]
		due.Fails = false
		s.Effects.At(s.Env, s.Now.Add(s.Scale(k.takes/3)), due)
		return
	case was == deleting:
		s.remove(it)
		return
	case due.Fails: // A failed create stays, and a failed update has no effect. [assumed]
		it.Phase, it.Failure = failed, faultReason
		if it.Undo != nil {
			it.Props = it.Undo
		}
	case k.flaw != nil && k.flaw(it) != "":
		it.Phase, it.Failure = failed, k.flaw(it)
	default:
		if !it.Born { // An update mends a failed create. [assumed]
			was = creating
		}
		s.countRestart(it)
		it.Phase, it.Failure, it.Born = ready, "", true
	}
	it.Undo = nil
	s.touch(it)
	if k.finish != nil {
		k.finish(s, it, was)
	}
}

func (s Scope) phaseOf(it *item) phase {
	if it.Phase == ready && s.Now.Before(it.BusyUntil) {
		return updating
	}
	return it.Phase
}

func (s Scope) shows(it *item) bool { return it.Stale != nil || !s.Now.Before(it.LagsUntil) }

// readable is an item as a reader gets it now.
func (s Scope) readable(it *item) (props, phase) {
	if it.Stale != nil && s.Now.Before(it.LagsUntil) {
		return it.Stale, it.StalePhase
	}
	return it.Props, s.phaseOf(it)
}

// onceReady makes a hook that runs when an item has become ready for the first time.
func onceReady(run func(Scope, *item)) func(Scope, *item, phase) {
	return func(s Scope, it *item, was phase) {
		if was == creating && it.Phase == ready {
			run(s, it)
		}
	}
}
