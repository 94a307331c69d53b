package kernel

import (
	"cmp"
	"container/heap"
	"encoding/json"
	"slices"
	"time"

	"github.com/settle/settle/internal/sim/records"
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
	for q.Events.Len() > 0 && !q.Events.heap[0].At.After(now) {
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

// events is a heap, with the next event first.
type events[E any] struct {
	records.Shelf
	heap []event[E]
}

func (e event[E]) compare(other event[E]) int {
	return cmp.Or(e.At.Compare(other.At), cmp.Compare(e.Seq, other.Seq))
}

func (h *events[E]) Len() int           { return len(h.heap) }
func (h *events[E]) Swap(i, j int)      { h.heap[i], h.heap[j] = h.heap[j], h.heap[i] }
func (h *events[E]) Less(i, j int) bool { return h.heap[i].compare(h.heap[j]) < 0 }

func (h *events[E]) Push(x any) {
	added, _ := x.(event[E])
	h.heap = append(h.heap, added)
	h.Add(added.Seq, added)
}

func (h *events[E]) Pop() any {
	last := len(h.heap) - 1
	removed := h.heap[last]
	h.heap = slices.Delete(h.heap, last, last+1)
	h.Remove(removed.Seq, removed)
	return removed
}

// EachRecord implements [records.Collection].
func (h *events[E]) EachRecord(visit func(name, item any)) {
	for _, e := range h.heap {
		visit(e.Seq, e)
	}
}

func (h *events[E]) MarshalJSON() ([]byte, error) { return records.MarshalArray(&h.Shelf, h.heap) }

// UnmarshalJSON takes the events in any order.
func (h *events[E]) UnmarshalJSON(data []byte) error {
	err := json.Unmarshal(data, &h.heap)
	heap.Init(h)
	return err
}
