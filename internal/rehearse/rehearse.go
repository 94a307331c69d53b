// Package rehearse applies a configuration to a twin of production in the simulator, and reports what happened there.
package rehearse

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/settle/settle/internal/assume"
	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/sandbox"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web"
)

// Options say what to rehearse, and on which twin.
type Options struct {
	Engine   engine.Engine
	Binaries engine.Binaries
	Sim      kernel.Options
	Dir      string
	// Variables are the engine's -var and -var-file options, with absolute paths.
	Variables []string
	// Parallelism is the engine's, or 0 to have it chosen.
	Parallelism uint
	StandIns    sandbox.StandIns
	Existing    []string

	// From is a saved twin, and Base an earlier version of the configuration. With
	// neither, the twin is the live project's.
	From, Base string
	// State is a file to use in place of the twin's state, and Save one to write the twin to.
	State, Save string

	Destroy         bool
	Replace, Target []string

	Version string
	// Progress is told of each step.
	Progress func(step string)
}

// lateEffects is ample time, at speed 1, for whatever a cloud still does by itself.
const lateEffects = 30 * time.Minute

// rehearsal is one in progress.
type rehearsal struct {
	Options
	scratch string
	server  *web.Server
	// sandboxes are the options of all its sandboxes, less their own folder.
	sandboxes sandbox.Options
	desk      *assume.Desk

	secrets     secrets
	standIns    []standin.StandIn
	notModelled []string
	// gaps tell what could not be read of the live projects.
	gaps []string
}

// Rehearse returns an error for a wrong set-up, with no secret in it. An apply that fails is in the report.
func Rehearse(ctx context.Context, options Options) (*Report, error) {
	r := &rehearsal{Options: options}
	var err error
	if r.scratch, err = os.MkdirTemp("", "settle-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(r.scratch)
	calm := options.Sim
	calm.Faults = kernel.Faults{}
	if r.server, err = web.Start(web.Config{Options: calm}); err != nil {
		return nil, err
	}
	defer r.server.Close()
	if r.desk, err = assume.Open(r.server.Sim, web.Token); err != nil {
		return nil, err
	}
	defer r.desk.Close()
	report, err := r.run(ctx)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), r.secrets.hideIn(err))
	}
	report.hide(r.secrets.hider())
	return report, nil
}

func (r *rehearsal) run(ctx context.Context) (*Report, error) {
	wiring, err := engine.Wire(filepath.Join(r.scratch, "wiring"), r.Engine, r.Binaries, os.Environ())
	if err != nil {
		return nil, err
	}
	r.sandboxes = sandbox.Options{
		Engine: r.Engine, Wiring: wiring, Dir: r.Dir, Home: filepath.Join(r.scratch, "home"), Variables: r.Variables,
		Simulator: append(r.server.Environment(), "TMPDIR="+r.scratch), Proxy: r.server.ProxyEnvironment(),
		StandIns: r.StandIns, Parallelism: r.Parallelism,
	}
	r.sandboxes.Installer = &standin.Installer{Dir: filepath.Join(r.scratch, "providers")}
	if r.Base != "" {
		err = r.applyBase(ctx)
	} else {
		err = r.copyProduction(ctx)
	}
	if err != nil {
		return nil, err
	}
	opened, err := sandbox.Open(ctx, r.sandboxIn("change"))
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(sandbox.Unmatched(r.StandIns.Given, opened), r.server.Sim.SetFaults(r.Sim.Faults)); err != nil {
		return nil, err
	}
	return r.perform(ctx, opened)
}

func (r *rehearsal) sandboxIn(folder string) sandbox.Options {
	options := r.sandboxes
	options.Scratch = filepath.Join(r.scratch, folder)
	return options
}

func (r *rehearsal) stateFile() string {
	return cmp.Or(r.sandboxes.Twin, &sandbox.Twin{}).StateFile(r.sandboxes.Home)
}

func (r *rehearsal) look() (moment Moment, err error) {
	moment.Projects = r.server.Sim.Projects()
	if moment.State, err = engine.ReadState(r.stateFile()); err == nil {
		r.secrets.learn(moment.State)
	}
	return moment, err
}

// scope are the options that say what the plans cover.
func (r *rehearsal) scope(opened *sandbox.Sandbox) []string {
	args := slices.Concat(opened.Variables(),
		lists.Each(r.Target, func(address string) string { return "-target=" + address }))
	if r.Destroy {
		args = append(args, "-destroy")
	}
	return args
}

// perform applies the change, watches the simulator meanwhile, and plans again.
func (r *rehearsal) perform(ctx context.Context, opened *sandbox.Sandbox) (*Report, error) {
	sim := r.server.Sim
	before, err := r.look()
	if err != nil {
		return nil, err
	}
	r.Progress("Applying the change to the twin")
	firstEvent, work := sim.EventCount(), &Work{}
	opened.Session.Watch = func(event engine.Event) { work.Note(event, sim.Now()) }
	replace := lists.Each(r.Replace, func(address string) string { return "-replace=" + address })
	args := slices.Concat(r.scope(opened), replace, []string{"-auto-approve"})
	apply, err := opened.Session.Stream(ctx, "apply", args...)
	if err != nil {
		return nil, err
	}
	if unfilled := opened.Unfilled(apply.Errors); unfilled != nil || apply.IsSetupError() {
		return nil, cmp.Or(unfilled, opened.WithPins(opened.Shown(apply.Errors)))
	}
	opened.Session.Watch = nil
	if err := sim.Advance(r.Sim.Speed.Scale(lateEffects)); err != nil {
		return nil, err
	}
	after, err := r.look()
	if err != nil {
		return nil, err
	}
	report := r.newReport(opened, apply, work)
	report.NotModelled = slices.Insert(report.NotModelled, 0, r.unseen(before, report.Changes)...)
	report.Effects = Observe(before, after, sim.Events(firstEvent), work, r.Sim.Speed)
	report.MonthlyCost = costOf(before, after)
	if !report.Applies {
		return report, nil
	}
	return report, r.planAgain(ctx, opened, report)
}

// unseen names the resources that the twin may have created only because their objects could not be read.
func (r *rehearsal) unseen(before Moment, changes []Change) (notes []string) {
	held := before.inventory().byAddress
	for _, change := range changes {
		if _, inState := held[change.Address]; inState && change.Action == "create" && len(r.gaps) > 0 {
			notes = append(notes, change.Address+" is in the state but not in the twin. If it exists, "+
				"its real change and the effects of that are not seen")
		}
	}
	return notes
}

func (r *rehearsal) planAgain(ctx context.Context, opened *sandbox.Sandbox, report *Report) error {
	r.Progress("Planning again")
	plan, err := opened.Session.Stream(ctx, "plan", r.scope(opened)...)
	if err != nil {
		return err
	}
	report.Errors = append(report.Errors, errorsOf(opened.Shown(plan.Errors))...)
	for _, change := range ChangesOf(plan) {
		report.Errors = append(report.Errors, Error{
			Address: change.Address, Message: fmt.Sprintf("the next plan is not empty: it would %s it", change.Action),
		})
	}
	report.Converges = len(report.Errors) == 0
	return nil
}
