package check

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

func (l *lifecycle) planFile() string { return filepath.Join(l.home, "plan") }

// emptyPlan finds whatever the engine would still change.
func (l *lifecycle) emptyPlan(ctx context.Context, found *verdict) error {
	result, err := l.stream(ctx, "plan", "-detailed-exitcode", "-out="+l.planFile())
	if err != nil || found.failedWith(result.Errors) || !result.Differs {
		return err
	}
	plan, err := l.savedPlan(ctx)
	if err != nil {
		return err
	}
	before := len(found.findings)
	for _, resource := range plan.ResourceChanges {
		if actions := resource.Change.Actions; !actions.NoOp() && !actions.Read() {
			found.find(resource.Address, "the next plan is not empty: it would %s", describe(resource.Change))
		}
	}
	// Outputs and reads that follow from those would only repeat them.
	if len(found.findings) > before {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(plan.OutputChanges)) {
		if change := plan.OutputChanges[name]; !change.Actions.NoOp() {
			found.find("output."+name, "the next plan is not empty: it would %s", describe(change))
		}
	}
	onlyChecks := false
	for _, resource := range plan.ResourceChanges {
		// The engines read a check block's data source in every apply, and that changes nothing.
		if l.sandbox.Cast.IsInCheck(resource.Address) {
			onlyChecks = true
		} else if resource.Change.Actions.Read() {
			found.find(resource.Address, "the next plan is not empty: it can be read only during an apply")
		}
	}
	if len(found.findings) == before && !onlyChecks {
		found.find("", "the next plan is not empty")
	}
	return nil
}

func (l *lifecycle) savedPlan(ctx context.Context) (*tfjson.Plan, error) {
	output, err := l.sandbox.Session.Output(ctx, "show", "-json", l.planFile())
	if err != nil {
		return nil, err
	}
	plan := &tfjson.Plan{}
	plan.UseJSONNumber(true)
	if err := plan.UnmarshalJSON(output); err != nil {
		return nil, fmt.Errorf("reading the plan: %w", err)
	}
	return plan, nil
}
