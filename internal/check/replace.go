package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
)

var serverTypes = []string{"hcloud_server", "ionoscloud_server", "ionoscloud_cube_server", "ionoscloud_vcpu_server", "ionoscloud_gpu_server"}

// exercise runs the phases between the last apply and the destroy.
func (l *life) exercise(ctx context.Context) error {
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
	for _, instance := range filter(state.Instances, func(i engine.Instance) bool { return engine.Serves(i.Type) }) {
		err := l.phase("replace "+instance.Address, func(found *verdict) error {
			if err := l.replace(ctx, []engine.Instance{instance}, found); err != nil || found.skipped != "" || len(found.findings) > 0 {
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

func (l *life) replaceServers(ctx context.Context) error {
	err := l.phase("replace servers", func(found *verdict) error {
		state, err := l.state()
		if err != nil {
			return err
		}
		servers := filter(state.Instances, func(i engine.Instance) bool { return slices.Contains(serverTypes, i.Type) })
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
func (l *life) replace(ctx context.Context, instances []engine.Instance, found *verdict) error {
	var spared []string
	for len(instances) > 0 {
		var args []string
		for _, instance := range instances {
			args = append(args, "-replace="+instance.Address)
		}
		result, guards, err := l.unlessProtected(ctx, args)
		if err != nil {
			return err
		}
		if len(guards) == 0 {
			if found.failedWith(result.Errors) {
				return nil
			}
			found.note = strings.Join(append([]string{summarise(result.Changes)}, spared...), "; ")
			return l.expectOutputs(ctx, result, found)
		}
		spared = append(spared, reasons(guards))
		rest := filter(instances, func(i engine.Instance) bool {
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

// guard is a resource that must not be deleted, and the setting that says so.
type guard struct{ address, setting string }

func reasons(guards []guard) string {
	text := guards[0].address + " has " + guards[0].setting
	if len(guards) > 1 {
		text += fmt.Sprintf(", and %d more are protected", len(guards)-1)
	}
	return text
}

// unlessProtected applies, or returns what rules that out.
func (l *life) unlessProtected(ctx context.Context, args []string) (*engine.Result, []guard, error) {
	state, err := l.state()
	if err != nil {
		return nil, nil, err
	}
	// The engine knows of prevent_destroy, but not of the clouds' protections.
	if slices.ContainsFunc(state.Instances, func(i engine.Instance) bool { return protection(i) != "" }) {
		plan, err := l.stream(ctx, "plan", args...)
		if err != nil {
			return nil, nil, err
		}
		var guards []guard
		for _, change := range plan.Changes {
			instance, _ := state.Find(change.Resource.Address)
			if setting := protection(instance); setting != "" && (change.Action == "delete" || change.Action == "replace") {
				guards = append(guards, guard{instance.Address, setting})
			}
		}
		if len(guards) > 0 {
			return nil, guards, nil
		}
	}
	result, err := l.stream(ctx, "apply", args...)
	if err != nil {
		return nil, nil, err
	}
	return result, prevented(result.Errors, state), nil
}

func protection(instance engine.Instance) string {
	for _, setting := range []string{"delete_protection", "change_protection"} {
		if engine.Serves(instance.Type) && instance.Values[setting] == true {
			return setting
		}
	}
	return ""
}

// prevented returns the resources that prevent_destroy keeps, if that is all that went wrong.
func prevented(errs engine.Diagnostics, state *engine.State) []guard {
	var guards []guard
	for _, d := range errs {
		if !strings.Contains(d.Summary, "cannot be destroyed") {
			return nil
		}
		named := guard{d.Place(), "prevent_destroy"}
		for _, instance := range state.Instances {
			if strings.Contains(d.Detail, " "+instance.Address+" ") {
				named.address = instance.Address
			}
		}
		guards = append(guards, named)
	}
	return guards
}
