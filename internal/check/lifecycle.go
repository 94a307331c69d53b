package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/settle/settle/internal/assume"
	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/sandbox"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web"
	"github.com/settle/settle/internal/sim/web/page"
)

// lifecycle is one run in progress.
type lifecycle struct {
	*checker
	subject  Subject
	options  kernel.Options
	baseline *baseline
	observer Observer
	run      *Run

	home   string
	server *web.Server
	surroundings
	// sandbox is the version being worked on.
	sandbox *sandbox.Sandbox
	// current is the name of the phase under way.
	current string
}

// errFinding ends a run whose last phase failed: what follows would only fail from it.
var errFinding = errors.New("a phase failed")

func (c *checker) newLifecycle(subject Subject, seed uint64, faults kernel.Faults) *lifecycle {
	l := &lifecycle{checker: c, subject: subject, options: c.Sim, observer: c.Observer}
	l.options.Seed, l.options.Faults = seed, faults
	l.run = &Run{
		Dir: subject.Dir, Title: subject.Dir, Seed: seed, Phases: []Phase{}, StandIns: []standin.StandIn{},
		Repeat: c.Repeat(subject.Dir, seed, faults),
	}
	return l
}

func (l *lifecycle) perform(ctx context.Context) {
	start := time.Now()
	err := ctx.Err()
	if err == nil {
		err = l.onSimulator(ctx)
	}
	if err != nil && !errors.Is(err, errFinding) {
		l.run.Error = err.Error()
	}
	l.run.Seconds = secondsSince(start)
	if l.run.conclude(); ctx.Err() == nil {
		l.observer.RunEnded(l.run)
	}
}

func (l *lifecycle) onSimulator(ctx context.Context) (err error) {
	if l.home, err = os.MkdirTemp(l.scratch, ""); err != nil {
		return err
	}
	defer os.RemoveAll(l.home)
	if l.server, err = web.Start(web.Config{Options: l.options}); err != nil {
		return err
	}
	defer l.server.Close()
	if l.desk, err = assume.Open(l.server.Sim, web.Token); err != nil {
		return err
	}
	defer l.desk.Close()
	if err = l.applyExisting(ctx); err == nil {
		err = l.phases(ctx)
	}
	l.run.StandIns = l.standIns()
	if l.run.Cloud == nil {
		l.run.Cloud = page.Take(l.server.Sim)
	}
	l.run.Cloud.Log = page.WholeLog(l.server.Sim)
	l.run.Faults = lists.Where(l.server.Sim.Trace(0), func(e kernel.Entry) bool { return len(e.Faults) > 0 })
	return err
}

func (l *lifecycle) phases(ctx context.Context) error {
	// standing is the last version that the engine could plan: the one to destroy with.
	var standing *sandbox.Sandbox
	settled := false
	for _, v := range l.subject.versions {
		if err := l.open(ctx, v); err != nil {
			return err
		}
		planned, err := l.step(ctx, v)
		if err != nil {
			return err
		}
		if err := l.noteInstances(); err != nil {
			return err
		}
		if planned {
			standing, settled = l.sandbox, v.expect.applyError == nil
		}
	}
	l.sandbox = standing
	if settled {
		if err := l.exercise(ctx); err != nil {
			return err
		}
	}
	if err := l.compareWithBaseline(ctx); err != nil {
		return err
	}
	return l.dismantle(ctx)
}

// verdict is what a phase found. With no finding and no reason to skip, it passed.
type verdict struct {
	note, skipped string
	findings      []Finding
}

func (v *verdict) find(resource, format string, args ...any) {
	v.findings = append(v.findings, Finding{Resource: resource, Message: fmt.Sprintf(format, args...)})
}

// failedWith records an engine's errors, and reports whether there were any.
func (v *verdict) failedWith(errs engine.Diagnostics) bool {
	for _, d := range errs {
		v.findings = append(v.findings, Finding{Resource: d.Address, Message: d.Message(), Place: d.Place()})
	}
	return len(errs) > 0
}

// phase runs and records one phase. It returns errFinding if that found something.
func (l *lifecycle) phase(name string, body func(*verdict) error) error {
	l.current = name
	l.observer.Working(l.run, name, 0, 0)
	start, requests := time.Now(), l.server.Sim.Requests()
	var v verdict
	if err := body(&v); err != nil {
		return err
	}
	phase := Phase{
		Name: name, Status: Passed, Seconds: secondsSince(start), Requests: l.server.Sim.Requests() - requests,
		Note: v.note, Findings: lists.Each(v.findings, l.withCatalogue),
	}
	var err error
	if len(v.findings) > 0 {
		phase.Status, phase.Note, err = Failed, "", errFinding
	} else if v.skipped != "" {
		phase.Status, phase.Note = Skipped, v.skipped
	}
	l.run.Phases = append(l.run.Phases, phase)
	l.observer.PhaseEnded(l.run, phase)
	return err
}

// skip records a phase that cannot be run.
func (l *lifecycle) skip(name, reason string) error {
	return l.phase(name, func(found *verdict) error { found.skipped = reason; return nil })
}

func (l *lifecycle) lastPhaseSkipped() bool {
	return l.run.Phases[len(l.run.Phases)-1].Status == Skipped
}

// stream runs a command that takes the variables, and shows its progress.
func (l *lifecycle) stream(ctx context.Context, command string, args ...string) (*engine.Result, error) {
	done, planned := 0, 0
	l.sandbox.Session.Watch = func(event engine.Event) {
		switch {
		case event.Type == "planned_change" && command != "plan":
			planned += steps[event.Change.Action]
		case event.Type == "apply_complete" && planned > 0 && event.Hook.Action != "read":
			done++
			l.observer.Working(l.run, l.current, done, max(done, planned))
		}
	}
	if command != "plan" {
		args = append(args, "-auto-approve")
	}
	return l.sandbox.Session.Stream(ctx, command, slices.Concat(l.variables, args)...)
}

// steps is how many operations each planned action takes.
var steps = map[string]int{"create": 1, "update": 1, "delete": 1, "replace": 2}

func (l *lifecycle) state() (*engine.State, error) {
	return engine.ReadState(sandbox.StateFile(l.home))
}
