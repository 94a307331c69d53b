package ionos

import (
	"maps"
	"slices"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// The statuses of a request, in order. [spec]
const (
	statusQueued  = "QUEUED"
	statusRunning = "RUNNING"
	statusDone    = "DONE"
	statusFailed  = "FAILED"
)

const (
	retention   = 24 * time.Hour // [report]
	maxLog      = 10_000
	usualWork   = 3 * time.Second // [assumed]
	pickup      = time.Second     // [assumed]
	leastLag    = 3 * time.Second
	mostLag     = 15 * time.Second
	leastStall  = time.Minute
	mostStall   = 3 * time.Minute
	faultReason = "[VDC-5-0] An unexpected error occurred" // [live]
)

// request is an accepted write.
type request struct {
	ID    string `json:"id"`
	Work  work   `json:"work"`
	Queue string `json:"line"`
	// Targets stay as they were accepted, whatever becomes of the entities.
	Targets []target `json:"targets"`
	// Concerns names the entities for a view, which may come after they are gone.
	Concerns concerns `json:"concerns,omitzero"`
	// Call is what the log shows. It is nil for writes that are not logged.
	Call *loggedCall `json:"call,omitempty"`

	Status   string    `json:"status"`
	Reason   string    `json:"reason,omitempty"`
	Accepted time.Time `json:"accepted"`
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`

	Delay     time.Duration `json:"delay_ns"`
	Takes     time.Duration `json:"takes_ns"`
	Scheduled bool          `json:"scheduled,omitempty"`
	Fails     bool          `json:"fails,omitempty"`
	Lag       time.Duration `json:"lag_ns,omitempty"`

	// cause is the write, for the events. The work ahead in the queue is what schedules this one.
	cause *kernel.Cause
}

type target struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	Path string `json:"path"`
}

// effect moves a request on to its next status.
type effect struct {
	Request string `json:"request"`
}

// Advance implements [kernel.World].
func (w *world) Advance(env *kernel.Env) {
	s := scope{w, env}
	w.Effects.Run(env, s.step)
	for _, queue := range w.Queues.Keys() {
		s.schedule(queue)
	}
	w.Effects.Run(env, s.step)
	s.products().Advance()
	maps.DeleteFunc(w.Ghosts, func(_ string, e *entity) bool { return !env.Now.Before(e.LagsUntil) })
	for w.Log.Len() > 0 {
		oldest := w.Requests.Get(w.Log.At(0))
		if oldest.Finished.IsZero() || w.Log.Len() <= maxLog && env.Now.Sub(oldest.Finished) < retention {
			break
		}
		w.Requests.Delete(w.Log.Shift())
	}
}

// enqueue accepts work. Writes to a busy object are queued, never refused. [spec]
func (s scope) enqueue(job work, subject *entity, call *loggedCall) *request {
	takes := usualWork
	if k := subject.kind(); k.takes > 0 && job.Verb == verbCreate {
		takes = k.takes
	} else if k.takes > 0 {
		takes = max(k.takes/3, usualWork)
	}
	r := &request{
		ID: s.newID(), Work: job, Queue: s.queueOf(subject, job), Call: call, Status: statusQueued, Accepted: s.Now,
		Delay: s.Draw(pickup/2, pickup), Takes: s.Draw(takes, 2*takes), Fails: s.Strikes(kernel.Fail),
	}
	if s.Strikes(kernel.Stall) {
		r.Delay += s.Draw(leastStall, mostStall)
	}
	if s.Strikes(kernel.Lag) {
		r.Lag = s.Draw(leastLag, mostLag)
	}
	// A composite create lists all that it makes. [assumed]
	paths := job.Created
	if len(paths) == 0 || s.Strict(terseLog) {
		paths = []string{subject.Path}
	}
	for _, e := range lists.Each(paths, s.find) {
		r.Targets = append(r.Targets, target{e.Kind, e.ID, e.Path})
	}
	r.cause, r.Concerns = s.Cause(), s.concernsOf(r)
	for _, e := range []*entity{subject, s.datacenterOf(subject)} {
		if e != nil { // The state that a twin's entity was read in ends here.
			e.Overlay = e.Overlay.Without("metadata", "state")
		}
	}
	subject.Pending++
	if subject.kind().style == stateful && (job.Verb != verbUpdate || !s.Strict(staleActive)) {
		subject.State = statesOf[job.Verb].during
	}
	s.Requests.Set(r.ID, r)
	s.Log.Append(r.ID)
	s.Queues.Join(r.Queue, r.ID)
	s.schedule(r.Queue)
	return r
}

// queueOf names the queue: one for each data center, and one for each object
// outside them. One request of a queue runs at a time. [assumed]
func (s scope) queueOf(subject *entity, job work) string {
	switch {
	case subject.datacenterPath() != "":
		return subject.datacenterPath()
	case subject.Kind == "snapshot" && job.Verb == verbCreate:
		return s.find(subject.Props.Str(sourceVolume)).datacenterPath()
	case subject.kind().style == queued && s.Strict(sharedQueue):
		return "contract"
	case subject.kind().style == queued && subject.Parent != "":
		return subject.Parent
	default:
		return subject.Path
	}
}

func (s scope) schedule(queue string) {
	if len(s.Queues.Of(queue)) == 0 {
		return
	}
	if head := s.Requests.Get(s.Queues.Of(queue)[0]); !head.Scheduled && !s.stalled(queue) {
		head.Scheduled = true
		s.Effects.At(s.Env, s.Now.Add(head.Delay), effect{head.ID})
	}
}

// stalled holds a queue for as long as a test likes: hours have been seen. [report]
func (s scope) stalled(queue string) bool {
	dc := s.Entities.Get(queue)
	if dc == nil || dc.Kind != "datacenter" || dc.Unborn {
		return false
	}
	return slices.Contains(s.Conditions.Stalled, dc.ID) || slices.Contains(s.Conditions.Stalled, dc.name())
}

func (s scope) step(due effect) {
	r := s.Requests.Get(due.Request)
	s.Attribute(r.cause)
	subject := s.Entities.Get(r.Targets[0].Path)
	switch {
	case r.Status == statusRunning:
		s.finish(r, subject)
	case s.stalled(r.Queue):
		r.Scheduled = false
	default:
		r.Status, r.Started = statusRunning, s.Now
		if subject != nil && subject.kind().style == stateful {
			subject.State = statesOf[r.Work.Verb].during
		}
		s.Effects.At(s.Env, s.Now.Add(r.Takes), due)
	}
}

func (s scope) finish(r *request, subject *entity) {
	r.Status = statusDone
	if r.Fails {
		r.Status, r.Reason = statusFailed, faultReason
	} else if no := s.perform(r.Work, r.Lag); no != nil {
		r.Status, r.Reason = statusFailed, no.message
	}
	if subject != nil && subject.kind().style == stateful {
		if s.concludeState(r, subject) {
			return
		}
	} else if r.Status == statusFailed { // A failed create leaves nothing. [assumed]
		s.discard(r.Work.Created)
	}
	if subject != nil {
		subject.Pending = max(subject.Pending-1, 0)
	}
	if dc := s.Entities.Get(r.Queue); dc != nil && dc.Kind == "datacenter" && r.Status == statusDone {
		dc.Props["version"] = dc.Props.Num("version") + 1 // [spec]
	}
	r.Finished, r.Work = s.Now, work{Verb: r.Work.Verb, Action: r.Work.Action}
	s.Queues.Leave(r.Queue, r.ID)
	s.schedule(r.Queue) // A failure does not hold up later requests. [assumed]
}

const failedDestroying = "FAILED_DESTROYING"

// The states of Kubernetes objects. [spec]
var statesOf = map[verb]struct{ during, failed string }{
	verbCreate: {"DEPLOYING", "FAILED"},
	verbUpdate: {"UPDATING", "FAILED_UPDATING"},
	verbDelete: {"DESTROYING", failedDestroying},
}

// concludeState shows the outcome in metadata.state, and reports whether the work
// goes on: the cloud takes a failed deletion up again by itself. [assumed]
func (s scope) concludeState(r *request, subject *entity) bool {
	if r.Status == statusDone {
		if subject.Pending <= 1 {
			subject.State = "ACTIVE"
		}
		return false
	}
	subject.State = statesOf[r.Work.Verb].failed
	if r.Work.Verb != verbDelete || !r.Fails {
		return false
	}
	r.Status, r.Fails = statusRunning, false
	s.Effects.At(s.Env, s.Now.Add(r.Takes), effect{r.ID})
	return true
}
