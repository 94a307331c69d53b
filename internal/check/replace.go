package check

import (
	"context"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/tfkit"
)

func isServer(instance engine.Instance) bool {
	declared, _ := providers.Resource(instance.Type)
	return declared.Server
}

// exercise runs the phases between the last apply and the destroy.
func (l *lifecycle) exercise(ctx context.Context) error {
	if !l.subject.isCase {
		if err := l.replaceServers(ctx); err != nil {
			return err
		}
	}
	if !l.Thorough {
		return nil
	}
	state, err := l.state()
	if err != nil {
		return err
	}
	for _, instance := range state.Served() {
		err := l.phase("replace "+instance.Address, func(found *verdict) error {
			return l.replaceOne(ctx, instance.Address, found)
		})
		if err != nil {
			return err
		}
	}
	return l.importAll(ctx)
}

func (l *lifecycle) replaceOne(ctx context.Context, address string, found *verdict) error {
	state, err := l.state()
	if err != nil {
		return err
	}
	instance, _ := state.Find(address)
	guards, err := l.replace(ctx, withDependants(instance, state), found)
	if len(guards) > 0 {
		found.skipped = reasons(guards)
	}
	if err != nil || found.skipped != "" || len(found.findings) > 0 {
		return err
	}
	return l.emptyPlan(ctx, found)
}

// withDependants adds what a user would have to replace along with an object, though the engine sees no reason to:
// what keeps it from being deleted, and what lives in it if a new one has the same id, as a bucket has.
func withDependants(replaced engine.Instance, state *engine.State) []engine.Instance {
	keepsID := replaced.Text("name") == replaced.Text("id")
	names := []string{replaced.Text("id")}
	own, _ := providers.Resource(replaced.Type)
	for _, attribute := range slices.Concat(own.Identity[max(len(own.Identity)-1, 0):], own.Assigned) {
		names = append(names, replaced.TextsAt(attribute)...)
	}
	namesIt := func(value string) bool { return slices.Contains(names, value) }
	return append([]engine.Instance{replaced}, lists.Where(state.Served(), func(other engine.Instance) bool {
		declared, _ := providers.Resource(other.Type)
		return (keepsID || declared.Occupies) && slices.ContainsFunc(declared.References, func(r tfkit.Reference) bool {
			return slices.Contains(r.Types, replaced.Type) && slices.ContainsFunc(other.TextsAt(r.Path...), namesIt)
		})
	})...)
}

// namesToRenew returns the random values in the names of objects that are made before their predecessors go.
// That is the usual way to keep two names apart, and a user would replace them too.
func namesToRenew(replaced []engine.Instance, state *engine.State) []engine.Instance {
	return lists.Where(state.Instances, func(random engine.Instance) bool {
		values := lists.Without(lists.Each([]string{"id", "hex", "dec", "result"}, random.Text), "")
		return random.Source == "hashicorp/random" && slices.ContainsFunc(replaced, func(named engine.Instance) bool {
			name := strings.ToLower(named.Text("name"))
			isInName := func(value string) bool { return strings.Contains(name, strings.ToLower(value)) }
			return named.CreatesFirst && slices.ContainsFunc(values, isInName)
		})
	})
}

func (l *lifecycle) replaceServers(ctx context.Context) error {
	err := l.phase("replace servers", func(found *verdict) error {
		state, err := l.state()
		if err != nil {
			return err
		}
		servers := lists.Where(state.Instances, isServer)
		if len(servers) == 0 {
			found.skipped = "there is no server"
			return nil
		}
		return l.replaceEach(ctx, servers, found)
	})
	if err != nil || l.lastPhaseSkipped() {
		return err
	}
	return l.phase("empty plan after replace", func(found *verdict) error { return l.emptyPlan(ctx, found) })
}

// replaceEach replaces those of the instances that nothing protects.
func (l *lifecycle) replaceEach(ctx context.Context, instances []engine.Instance, found *verdict) error {
	var spared []string
	for len(instances) > 0 {
		guards, err := l.replace(ctx, instances, found)
		if err != nil || len(guards) == 0 {
			found.note = strings.Join(lists.Without(append([]string{found.note}, spared...), ""), "; ")
			return err
		}
		spared = append(spared, reasons(guards))
		rest := lists.Where(instances, func(i engine.Instance) bool {
			return !slices.ContainsFunc(guards, func(g guard) bool { return g.address == i.Address })
		})
		if len(rest) == len(instances) {
			break // What is protected depends on them.
		}
		instances = rest
	}
	found.skipped = strings.Join(spared, "; ")
	return nil
}

// replace replaces all the instances, or returns what protects them.
func (l *lifecycle) replace(ctx context.Context, instances []engine.Instance, found *verdict) ([]guard, error) {
	state, err := l.state()
	if err != nil {
		return nil, err
	}
	instances = slices.Concat(instances, namesToRenew(instances, state))
	args := lists.Each(instances, func(i engine.Instance) string { return "-replace=" + i.Address })
	result, guards, err := l.unlessProtected(ctx, state, args)
	if err != nil || len(guards) > 0 || found.failedWith(result.Errors) {
		return guards, err
	}
	found.note = engine.Summarise(result.Changes)
	return nil, l.expectOutputs(ctx, result, found)
}
