package check

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
)

// expectOutputs judges the ok_ outputs after an apply. No configuration can make a data
// source wait for the deletion of what it no longer declares, so one that the engine
// read too early for that is read again.
func (l *lifecycle) expectOutputs(ctx context.Context, apply *engine.Result, found *verdict) error {
	var first verdict
	if err := l.judgeOutputs(&first); err != nil || len(first.findings) == 0 || !apply.ReadBeforeDelete {
		found.findings = append(found.findings, first.findings...)
		return err
	}
	// Terraform 1.9 cannot apply a -refresh-only plan that changes only outputs.
	plan, err := l.stream(ctx, "plan", "-out="+l.planFile())
	if err != nil || found.failedWith(plan.Errors) {
		return err
	}
	if slices.ContainsFunc(plan.Changes, func(c engine.Change) bool { return c.Action != "read" }) {
		return l.judgeOutputs(found) // A second apply must not mend what the first left undone.
	}
	refresh, err := l.sandbox.Session.Stream(ctx, "apply", l.planFile())
	if err != nil || found.failedWith(refresh.Errors) {
		return err
	}
	found.note += "; data read again after the deletions"
	return l.judgeOutputs(found)
}

// judgeOutputs goes by the configuration, since the state leaves out an output that is null.
func (l *lifecycle) judgeOutputs(found *verdict) error {
	state, err := l.state()
	if err != nil {
		return err
	}
	names := map[string]bool{}
	for _, output := range l.sandbox.Root.Blocks("output", "name") {
		if name := output.Labels[0]; strings.HasPrefix(name, "ok_") {
			names[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if value, isBool := state.Outputs[name].(bool); !isBool {
			found.find("output."+name, "must be true, but is null or no boolean")
		} else if !value {
			found.find("output."+name, "must be true, but is false")
		}
	}
	return nil
}
