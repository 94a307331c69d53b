package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
)

// step applies one version, and reports whether the engine could plan it.
func (l *life) step(ctx context.Context, v version) (planned bool, err error) {
	before, err := l.state()
	if err != nil {
		return false, err
	}
	firstRequest := l.server.Sim.Requests()
	name := "apply"
	if v.expect.planError != nil {
		name = "plan"
	}
	err = l.phase(v.phase(name), func(found *verdict) (err error) {
		if err := l.expectWarning(ctx, v.expect.planWarning, found); err != nil {
			return err
		}
		if planned, err = l.applyVersion(ctx, v.expect, found); err != nil || len(found.findings) > 0 {
			return err
		}
		l.expectNoRequest(v.expect.noRequest, firstRequest, found)
		return l.expectKept(v, before, found)
	})
	if err != nil || v.expect.planError != nil || v.expect.applyError != nil {
		return planned, err
	}
	return true, l.phase(v.phase("empty plan"), func(found *verdict) error {
		defer l.expectNoRequest(v.expect.noRequest, firstRequest, found)
		return l.emptyPlan(ctx, found)
	})
}

func (l *life) applyVersion(ctx context.Context, expect expectation, found *verdict) (planned bool, err error) {
	command, wanted := "apply", expect.applyError
	if expect.planError != nil {
		command, wanted = "plan", expect.planError
	}
	result, err := l.stream(ctx, command)
	switch {
	case err != nil:
		return false, err
	case wanted != nil && len(result.Errors) == 0:
		found.find("", "the %s succeeded, but %s expects an error that matches %q", command, expectFile, wanted.text)
	case wanted != nil && wanted.matches(result.Errors.Error()):
		found.note = "failed, as expected"
	case isSetupError(result):
		return false, setupError(result.Errors)
	case wanted != nil:
		found.find("", "the %s failed, but with no error that matches %q", command, wanted.text)
		found.failedWith(result.Errors)
	case !found.failedWith(result.Errors):
		found.note = summarise(result.Changes)
		return true, l.expectOutputs(ctx, result, found)
	}
	return result.Began, nil
}

// aboutTheRun matches errors that name no resource and yet say how the run went.
var aboutTheRun = regexp.MustCompile(`(?i)provider produced|plugin|condition failed|engine ended|cannot be destroyed`)

// isSetupError tells a configuration that the engine cannot use from one that fails.
func isSetupError(result *engine.Result) bool {
	return len(result.Errors) > 0 && !result.Began && !slices.ContainsFunc(result.Errors, func(d engine.Diagnostic) bool {
		return d.Address != "" && !aboutTheText.MatchString(d.Summary) || aboutTheRun.MatchString(d.Summary)
	})
}

var aboutTheText = regexp.MustCompile(`^(Unsupported (argument|block type|attribute)|Missing required argument|Reference to undeclared)`)

func setupError(errs engine.Diagnostics) error {
	if strings.Contains(errs.Error(), "No value for required variable") {
		return fmt.Errorf("%w\nGive it to Settle with --var NAME=VALUE or --var-file FILE", errs)
	}
	return errs
}

func summarise(changes []engine.Change) string {
	var parts []string
	for _, action := range []string{"create", "update", "replace", "delete", "import"} {
		if n := len(filter(changes, func(c engine.Change) bool { return c.Action == action })); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %sed", n, strings.TrimSuffix(action, "e")))
		}
	}
	if len(parts) == 0 {
		return "no change"
	}
	return strings.Join(parts, ", ")
}

func (l *life) expectWarning(ctx context.Context, wanted *pattern, found *verdict) error {
	if wanted == nil {
		return nil
	}
	output, err := l.box.Session.Output(ctx, append([]string{"plan", "-no-color"}, l.Variables...)...)
	text := string(output)
	// A plan that fails is judged by the command that follows.
	if failure, failed := errors.AsType[*engine.Failure](err); failed {
		text += failure.Output
	} else if err != nil {
		return err
	}
	if !wanted.matches(text) {
		found.find("", "nothing in the plan's output matches %q", wanted.text)
	}
	return nil
}

func (l *life) expectNoRequest(banned *pattern, after uint64, found *verdict) {
	if banned == nil {
		return
	}
	for _, request := range l.server.Sim.Trace(after) {
		if banned.matches(request.Path) {
			found.find("", "the request %s %s matches %q, which %s forbids", request.Method, request.Path, banned.text, expectFile)
		}
	}
}

func (l *life) expectKept(v version, before *engine.State, found *verdict) error {
	after, err := l.state()
	if err != nil {
		return err
	}
	for _, address := range v.expect.keep {
		kept := filter(before.Instances, func(i engine.Instance) bool { return covers(address, i.Address) })
		if len(kept) == 0 {
			return fmt.Errorf("%s in %s is to keep %s, but the state held no such resource before that version", expectFile, v.dir, address)
		}
		for _, was := range kept {
			if is, there := after.Find(was.Address); !there {
				found.find(was.Address, "was to be kept, but is gone")
			} else if is.Text("id") != was.Text("id") {
				found.find(was.Address, "was to be kept, but its id changed from %s to %s", was.Text("id"), is.Text("id"))
			}
		}
	}
	return nil
}

// covers reports whether an address names an instance, or its resource or module.
func covers(address, instance string) bool {
	rest, found := strings.CutPrefix(instance, address)
	return found && (rest == "" || rest[0] == '[' || rest[0] == '.')
}

// expectOutputs judges the ok_ outputs after an apply. No configuration can make a data
// source wait for the deletion of what it no longer declares, so one that the engine
// read too early for that is read again.
func (l *life) expectOutputs(ctx context.Context, apply *engine.Result, found *verdict) error {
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
	refresh, err := l.box.Session.Stream(ctx, "apply", l.planFile())
	if err != nil || found.failedWith(refresh.Errors) {
		return err
	}
	found.note += "; data read again after the deletions"
	return l.judgeOutputs(found)
}

// judgeOutputs goes by the configuration, since the state leaves out an output that is null.
func (l *life) judgeOutputs(found *verdict) error {
	state, err := l.state()
	if err != nil {
		return err
	}
	names := map[string]bool{}
	for _, output := range l.box.Root.Blocks("output", "name") {
		names[output.Labels[0]] = true
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if value, isBool := state.Outputs[name].(bool); strings.HasPrefix(name, "ok_") && !isBool {
			found.find("output."+name, "must be true, but is null or no boolean")
		} else if strings.HasPrefix(name, "ok_") && !value {
			found.find("output."+name, "must be true, but is false")
		}
	}
	return nil
}
