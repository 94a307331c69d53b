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
			if err := l.replace(ctx, withContents(instance, state),
				found); err != nil || found.skipped != "" ||
				len(found.findings) > 0 {
				return err
			}
			return l.emptyPlan(ctx, found)
		})
		if err != nil {
			return err
		}
	}
	return l.importAll(ctx)
}

// withContents adds what lives in an object whose id is its name, such as a bucket. A new one has the same
// name, so the engine sees no reason to replace what refers to it, and a user has to ask for that too.
func withContents(container engine.Instance, state *engine.State) []engine.Instance {
	name := container.Text("name")
	return append([]engine.Instance{container}, lists.Where(state.Served(), func(other engine.Instance) bool {
		declared, _ := providers.Resource(other.Type)
		return name != "" && name == container.Text("id") && slices.ContainsFunc(declared.References,
			func(r tfkit.Reference) bool {
				return slices.Contains(r.Types, container.Type) && other.Text(r.Path.String()) == name
			})
	})...)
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
		return l.replace(ctx, servers, found)
	})
	if err != nil || l.lastPhaseSkipped() {
		return err
	}
	return l.phase("empty plan after replace", func(found *verdict) error { return l.emptyPlan(ctx, found) })
}

// replace replaces those of the instances that nothing protects.
func (l *lifecycle) replace(ctx context.Context, instances []engine.Instance, found *verdict) error {
	var spared []string
	for len(instances) > 0 {
		args := lists.Each(instances, func(i engine.Instance) string { return "-replace=" + i.Address })
		result, guards, err := l.unlessProtected(ctx, args)
		if err != nil {
			return err
		}
		if len(guards) == 0 {
			if found.failedWith(result.Errors) {
				return nil
			}
			found.note = strings.Join(append([]string{engine.Summarise(result.Changes)}, spared...), "; ")
			return l.expectOutputs(ctx, result, found)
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
