package kernel

import (
	"container/heap"
	"time"
)

// Queue holds timed effects. An effect is plain data, so that it can be stored.
// The zero value is empty.
type Queue[E any] struct {
	Events events[E] `json:"events"`
	Seq    uint64    `json:"seq"`
}

// At schedules an effect, which shares the cause of what is happening now.
// Effects with equal times run in the order given.
func (q *Queue[E]) At(env *Env, when time.Time, effect E) {
	q.Seq++
	heap.Push(&q.Events, event[E]{At: when, Seq: q.Seq, Effect: effect, cause: env.cause})
}

// Run applies every effect due at env.Now, each with env.Now set to its own time,
// so the outcome does not depend on when somebody looks.
func (q *Queue[E]) Run(env *Env, apply func(E)) {
	env.Observe()
	now, cause := env.Now, env.cause
	defer func() { env.Now, env.cause = now, cause }()
	for len(q.Events) > 0 && !q.Events[0].At.After(now) {
		due, _ := heap.Pop(&q.Events).(event[E])
		env.Now, env.cause, env.happened = due.At, due.cause, true
		apply(due.Effect)
		env.Observe()
	}
}

type event[E any] struct {
	At     time.Time `json:"at"`
	Seq    uint64    `json:"seq"`
	Effect E         `json:"effect"`
	// cause is not stored, since the trace is not.
	cause *Cause
}

type events[E any] []event[E]

func (h *events[E]) Len() int      { return len(*h) }
func (h *events[E]) Swap(i, j int) { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }

func (h *events[E]) Less(i, j int) bool {
	a, b := &(*h)[i], &(*h)[j]
	if a.At.Equal(b.At) {
		return a.Seq < b.Seq
	}
	return a.At.Before(b.At)
}

func (h *events[E]) Push(x any) {
	added, _ := x.(event[E])
	*h = append(*h, added)
}

func (h *events[E]) Pop() any {
	last := len(*h) - 1
	removed := (*h)[last]
	(*h)[last] = event[E]{}
	*h = (*h)[:last]
	return removed
}
