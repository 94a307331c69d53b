package hetzner

import (
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/kernel"
)

// ref names an object in an action.
type ref struct {
	ID   int64  `json:"id"`
	Type string `json:"type"`
}

func (r ref) common() kernel.Ref { return kernel.Ref{Kind: r.Type, ID: decimal(r.ID)} }

// span is a range of seconds at speed 1.
type span struct{ least, most time.Duration }

func (c *call) draw(s span) time.Duration { return c.env.Draw(s.least*time.Second, s.most*time.Second) }

var (
	lagTime   = span{2, 10}   // [assumed]
	stallTime = span{30, 120} // [assumed]
)

// task is work to be run as an action.
type task struct {
	command string
	// on lists the objects concerned. The first one owns the action and alone lists it [live].
	on    []ref
	takes span
	// queue, if set, is the end of the queue that the work joins.
	queue  *time.Time
	effect effect
	// lingers delays the effect beyond the action's success.
	lingers span
	// sure exempts the work from the fault that makes it fail.
	sure bool
}

type action struct {
	ID        int64         `json:"id"`
	Command   string        `json:"command"`
	Resources []ref         `json:"resources"`
	Accepted  time.Time     `json:"accepted"`
	Begins    time.Time     `json:"begins"`
	Ends      time.Time     `json:"ends"`
	Done      bool          `json:"done,omitempty"`
	Error     *refuse.Error `json:"error,omitempty"`
	// Open holds until the effect has happened or failed, which may be after Done.
	Open bool `json:"open,omitempty"`
	// Doomed work ends in an error and has no effect.
	Doomed bool          `json:"doomed,omitempty"`
	Lag    time.Duration `json:"lag_ns,omitempty"`
	// Names are those of the Resources, for a view to show after they are gone. Queue is whose queue it is in.
	Names []string `json:"names,omitempty"`
	Queue ref      `json:"queue,omitzero"`
}

const (
	firstActionID = 600_000_000_000_001 // Action ids have 15 digits [live].
	keptActions   = 100_000             // Actions outlive their objects [sdk].
)

// accept checks a task's effect, starts it and answers with the action [spec].
func (c *call) accept(t task) (reply, error) {
	if err := checkEffect(c, t.effect); err != nil {
		return failed(err)
	}
	return created(obj{"action": c.start(t)})
}

func (c *call) start(t task) *action {
	now := c.env.Now
	a := &action{ID: firstActionID, Command: t.command, Resources: t.on, Accepted: now, Begins: now, Open: true}
	if count := c.Actions.Len(); count > 0 {
		a.ID = c.Actions.At(count-1).ID + 1
	}
	if t.queue != nil && t.queue.After(now) {
		a.Begins = *t.queue
	}
	a.Ends, a.Lag = a.Begins.Add(c.draw(t.takes)), c.draw(t.lingers)
	if c.req != nil { // Faults strike only the work that a client asked for.
		a.Doomed = !t.sure && c.env.Strikes(kernel.Fail)
		if c.env.Strikes(kernel.Stall) {
			a.Ends = a.Ends.Add(c.draw(stallTime))
		}
		if !a.Doomed && t.effect != nil && c.env.Strikes(kernel.Lag) {
			a.Lag += c.draw(lagTime)
		}
	}
	if t.queue != nil {
		*t.queue = a.Ends.Add(a.Lag)
	}
	for c.Actions.Len() >= keptActions && !c.Actions.At(0).Open {
		c.Actions.Shift()
	}
	c.describeAction(a, t)
	c.Actions.Append(a)
	c.track(a)
	c.touch(t.on...)
	c.thaw(t.on)
	c.Queue.At(c.env, a.Ends, event{a.ID, t.effect})
	return a
}

func (w *world) describeAction(a *action, t task) {
	a.Names = make([]string, len(t.on))
	for i, object := range t.on {
		if rows := w.tableOf(object.Type); rows != nil {
			a.Names[i] = rows.lastName(object.ID)
		}
		if b := w.baseOf(object); b != nil && t.queue == &b.QueueEnd {
			a.Queue = object
		}
	}
}

// thaw ends the status that a twin's objects were read in, once work on them begins.
func (w *world) thaw(objects []ref) {
	for _, object := range objects {
		if b := w.baseOf(object); b != nil {
			b.Overlay = b.Overlay.Without("status")
		}
	}
}

// after schedules an effect that no action announces.
func (c *call) after(s span, e effect) { c.Queue.At(c.env, c.env.Now.Add(c.draw(s)), event{effect: e}) }

func (c *call) happen(e event) {
	c.watch()
	a := c.action(e.action)
	var err error
	if a != nil && a.Doomed {
		err = refuse.New(http.StatusInternalServerError, "action_failed", "Action failed") // [report]
	} else {
		err = checkEffect(c, e.effect)
	}
	if a != nil && err == nil && !a.Done && a.Lag > 0 {
		a.Done = true
		c.Queue.At(c.env, c.env.Now.Add(a.Lag), e)
		return
	}
	if a != nil {
		c.untrack(a)
		c.touch(a.Resources...)
	}
	if err == nil && e.effect != nil {
		err = e.effect.apply(c)
	}
	if u, is := e.effect.(undoer); is && err != nil {
		u.undo(c)
	}
	if a != nil && !a.Done {
		a.Done = true
		a.Error, _ = errors.AsType[*refuse.Error](err)
	}
}

func (w *world) action(id int64) *action {
	if w.Actions.Len() == 0 {
		return nil
	}
	if i := id - w.Actions.At(0).ID; i >= 0 && i < int64(w.Actions.Len()) {
		return w.Actions.At(int(i))
	}
	return nil
}

func (w *world) track(a *action) {
	if w.open == nil {
		w.open = map[ref][]*action{}
	}
	for _, r := range a.Resources {
		w.open[r] = append(w.open[r], a)
	}
}

func (w *world) untrack(a *action) {
	a.Open = false
	for _, r := range a.Resources {
		w.open[r] = slices.DeleteFunc(w.open[r], func(other *action) bool { return other == a })
		if len(w.open[r]) == 0 {
			delete(w.open, r)
		}
	}
}

// busy reports whether one of the commands, or with none given any command, is at work on an object.
func (w *world) busy(object ref, commands ...string) bool {
	return slices.ContainsFunc(w.open[object], func(a *action) bool {
		return len(commands) == 0 || slices.Contains(commands, a.Command)
	})
}

// busyWith is busy for work that concerns a second object too.
func (w *world) busyWith(object ref, other int64, commands ...string) bool {
	return slices.ContainsFunc(w.open[object], func(a *action) bool {
		return slices.Contains(commands, a.Command) &&
			slices.ContainsFunc(a.Resources, func(r ref) bool { return r.ID == other })
	})
}

func (a *action) status() string {
	switch {
	case !a.Done:
		return "running"
	case a.Error != nil:
		return "error"
	default:
		return "success"
	}
}

func (a *action) render(c *call) obj {
	var finished any
	progress := 0 // Progress is coarse [live].
	switch {
	case a.Done:
		finished, progress = kernel.Stamp(a.Ends), 100
	case c.env.Now.Sub(a.Begins) > a.Ends.Sub(a.Begins)/2:
		progress = 50
	}
	return obj{
		"id": a.ID, "command": a.Command, "status": a.status(), "progress": progress,
		"started": kernel.Stamp(a.Accepted), "finished": finished, "resources": a.Resources, "error": a.Error,
	}
}

// unasked is the same moment for work that the cloud starts by itself, which no fault strikes.
func (c *call) unasked() *call { return &call{world: c.world, env: c.env} }
