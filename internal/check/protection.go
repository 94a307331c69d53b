package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/providers"
)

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
func (l *lifecycle) unlessProtected(
	ctx context.Context, state *engine.State, args []string,
) (*engine.Result, []guard, error) {
	// The engine knows of prevent_destroy, but not of the clouds' protections.
	if slices.ContainsFunc(state.Instances, func(i engine.Instance) bool { return protection(i) != "" }) {
		plan, err := l.stream(ctx, "plan", args...)
		if err != nil {
			return nil, nil, err
		}
		var guards []guard
		for _, change := range plan.Changes {
			instance, _ := state.Find(change.Resource.Address)
			setting := protection(instance)
			if setting != "" && (change.Action == "delete" || change.Action == "replace") {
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
	declared, _ := providers.Resource(instance.Type)
	if declared.Protection != "" && instance.Values[declared.Protection] == true {
		return declared.Protection
	}
	return ""
}

// prevented returns the resources that prevent_destroy or a lack of allow_replace keeps, if that is all that
// went wrong.
func prevented(errs engine.Diagnostics, state *engine.State) []guard {
	var guards []guard
	for _, d := range errs {
		if strings.Contains(d.Detail, "set allow_replace = true") {
			guards = append(guards, guard{d.Address, "no allow_replace"})
			continue
		}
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
