package check

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/sim/kernel"
)

// Options say how to check.
type Options struct {
	Engine   engine.Engine
	Binaries engine.Binaries
	Sim      kernel.Options
	// Variables are the engine's -var and -var-file options, with absolute paths.
	Variables []string
	// Parallelism is the engine's, or 0 to have it chosen.
	Parallelism uint
	Thorough    bool
	// AllowSideEffects runs for real what would get a stand-in, and NoStandIns refuses it.
	AllowSideEffects, NoStandIns bool
	// Existing are configurations to apply first, each in a state of its own.
	Existing []string
	// Seeds is how many runs each directory gets, from Sim.Seed upwards.
	Seeds int
	// Shard picks, counting from 1, one of Shards equal parts of the runs.
	Shard, Shards int
	Parallel      int
	// Repeat words the command that checks one directory with one seed.
	Repeat   func(dir string, seed uint64, faults kernel.Faults) string
	Observer Observer
}

// Observer follows the runs. It is called from several goroutines.
type Observer interface {
	// Working says that a phase is under way, and how many of its changes are done.
	Working(run *Run, phase string, done, planned int)
	PhaseEnded(run *Run, phase Phase)
	RunEnded(run *Run)
}

type checker struct {
	Options
	scratch   string
	wiring    *engine.Wiring
	installer *standin.Installer
}

// Check runs the subjects. The error is for what stops all of them.
func Check(ctx context.Context, subjects []Subject, options Options) (*Report, error) {
	scratch, err := os.MkdirTemp("", "settle-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	c := &checker{
		Options:   options,
		scratch:   scratch,
		installer: &standin.Installer{Dir: filepath.Join(scratch, "providers")},
	}
	if c.wiring, err = engine.Wire(filepath.Join(scratch, "wiring"), c.Engine, c.Binaries, os.Environ()); err != nil {
		return nil, err
	}
	report := &Report{Engine: c.Engine.String(), Runs: []*Run{}}
	var group errgroup.Group
	group.SetLimit(c.Parallel)
	for i, subject := range subjects {
		for _, job := range c.jobs(ctx, subject, i) {
			report.Runs = append(report.Runs, job.run)
			group.Go(func() error { job.perform(); return nil })
		}
	}
	_ = group.Wait() // A run records its own error.
	report.Status = worst(report.Runs)
	return report, ctx.Err()
}

type job struct {
	run     *Run
	perform func()
}

// jobs are this shard's runs of a subject. With faults, the baseline goes first.
func (c *checker) jobs(ctx context.Context, subject Subject, index int) []job {
	var jobs []job
	var clean *baseline
	for i := range c.Seeds {
		if (index*c.Seeds+i)%c.Shards != c.Shard-1 {
			continue
		}
		seed := c.Sim.Seed + uint64(i)
		if c.Sim.Faults != (kernel.Faults{}) && clean == nil {
			clean = c.newBaseline(ctx, subject, seed)
			jobs = append(jobs, job{clean.run, func() { clean.first() }})
		}
		seeded := c.newLifecycle(subject, seed, c.Sim.Faults)
		if seeded.baseline = clean; c.Seeds > 1 || clean != nil {
			seeded.run.Title += fmt.Sprintf(", seed %d", seed)
		}
		jobs = append(jobs, job{seeded.run, func() { seeded.perform(ctx) }})
	}
	return jobs
}

// baseline is what a subject's cloud holds when no fault fires.
type baseline struct {
	run *Run
	// first waits for the run. second makes another, with other ids and addresses, which tells what differs by chance.
	first, second func() *Run
}

func (c *checker) newBaseline(ctx context.Context, subject Subject, seed uint64) *baseline {
	first, second := c.newLifecycle(subject, seed, kernel.Faults{}), c.newLifecycle(subject, seed+1, kernel.Faults{})
	first.run.Baseline, first.run.Title = true, subject.Dir+", no faults"
	second.observer, second.options.OtherPicks = silent{}, true
	once := func(l *lifecycle) func() *Run {
		return sync.OnceValue(func() *Run { l.perform(ctx); return l.run })
	}
	return &baseline{run: first.run, first: once(first), second: once(second)}
}

type silent struct{}

func (silent) Working(*Run, string, int, int) {}
func (silent) PhaseEnded(*Run, Phase)         {}
func (silent) RunEnded(*Run)                  {}
