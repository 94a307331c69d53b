package check

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/settle/settle/internal/assume"
	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/sandbox"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/engine/standin/given"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// surroundings are what a run puts around its configuration: other configurations, and stand-ins.
type surroundings struct {
	desk *assume.Desk
	// existing are the sandboxes of the other configurations, and opened those of the versions so far.
	existing, opened []*sandbox.Sandbox
	// variables are the options for the version being worked on.
	variables []string
	// foreign holds the objects that the other configurations made.
	foreign map[kernel.Ref]bool
	// instantiated holds the blocks that had an instance, and applied counts the versions that it covers.
	instantiated map[string]bool
	applied      int
}

func (l *lifecycle) sandboxOptions(v version) sandbox.Options {
	return sandbox.Options{
		Engine: l.Engine, Wiring: l.wiring, Dir: v.dir, Scratch: filepath.Join(l.home, "v"+v.label), Home: l.home,
		// A killed provider leaves its socket behind.
		Simulator: append(l.server.Environment(), "TMPDIR="+l.scratch), Proxy: l.server.ProxyEnvironment(),
		Variables: l.Variables, Parallelism: l.Parallelism,
		StandIns: sandbox.StandIns{
			AllowSideEffects: l.AllowSideEffects, NoStandIns: l.NoStandIns, Given: v.given, Installer: l.installer,
			Speed: float64(l.options.Speed), Desk: l.desk.URL, EmptyCloud: !l.subject.isCase && len(l.Existing) == 0,
		},
	}
}

func (l *lifecycle) applyExisting(ctx context.Context) error {
	for _, dir := range l.Existing {
		err := l.phase("existing "+dir, func(found *verdict) error {
			opened, result, err := sandbox.ApplyExisting(ctx, dir, l.sandboxOptions(version{}))
			if err == nil {
				l.existing, found.note = append(l.existing, opened), engine.Summarise(result.Changes)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	l.foreign = map[kernel.Ref]bool{}
	for _, object := range kernel.Objects(l.server.Sim.Projects()) {
		l.foreign[object.Ref()] = true
	}
	return nil
}

// open makes a version's sandbox the one to work in.
func (l *lifecycle) open(ctx context.Context, v version) (err error) {
	l.observer.Working(l.run, v.phase("init"), 0, 0)
	options := l.sandboxOptions(v)
	// The error that it expects may be that something is not found.
	if v.expect.planError != nil || v.expect.applyError != nil {
		options.Desk = ""
	}
	if l.sandbox, err = sandbox.Open(ctx, options); err != nil {
		return err
	}
	l.opened = append(l.opened, l.sandbox)
	// A variable that no configuration declares is left for the engine to refuse.
	l.variables = lists.Where(l.Variables, func(option string) bool {
		takes := func(b *sandbox.Sandbox) bool { return len(b.Accepted([]string{option})) > 0 }
		return takes(l.sandbox) || !slices.ContainsFunc(l.existing, takes)
	})
	// A file that serves several versions need match only one, which is known by the last of them.
	later := l.subject.versions[len(l.opened):]
	if slices.ContainsFunc(later, func(other version) bool { return other.given.Path == v.given.Path }) {
		return nil
	}
	return sandbox.Unmatched(v.given, l.opened...)
}

// noteInstances remembers the blocks in the state, after a version has been applied.
func (l *lifecycle) noteInstances() error {
	state, err := l.state()
	if err != nil {
		return err
	}
	if l.applied++; l.instantiated == nil {
		l.instantiated = map[string]bool{}
	}
	for _, instance := range slices.Concat(state.Instances, state.Data) {
		l.instantiated[given.Target(instance.Address).Block()] = true
	}
	return nil
}

// standIns leaves out those for blocks that turned out to have no instance.
func (l *lifecycle) standIns() []standin.StandIn {
	all := l.desk.StandIns()
	for _, opened := range l.existing {
		all = append(all, opened.StandIns()...)
	}
	for i, opened := range l.opened {
		all = append(all, lists.Where(opened.StandIns(), func(s standin.StandIn) bool {
			return s.Block == "" || i >= l.applied || l.instantiated[s.Block]
		})...)
	}
	return standin.Sorted(all)
}

// leftOver are the objects in the cloud that the configuration answers for.
func (l *lifecycle) leftOver() []kernel.Object {
	return lists.Where(kernel.Objects(l.server.Sim.Projects()), func(object kernel.Object) bool {
		return !object.Assumed && !l.foreign[object.Ref()]
	})
}
