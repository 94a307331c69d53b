package check

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
)

// step applies one version, and reports whether the engine could plan it.
func (l *lifecycle) step(ctx context.Context, v version) (planned bool, err error) {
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

func (l *lifecycle) applyVersion(ctx context.Context, expect expectation, found *verdict) (planned bool, err error) {
	command, wanted := "apply", expect.applyError
	if expect.planError != nil {
		command, wanted = "plan", expect.planError
	}
	result, err := l.stream(ctx, command)
	if err != nil {
		return false, err
	}
	unfilled := l.sandbox.Unfilled(result.Errors)
	switch result.Errors = l.sandbox.Shown(result.Errors); {
	case wanted != nil && len(result.Errors) == 0:
		found.find("", "the %s succeeded, but %s expects an error that matches %q", command, expectFile, wanted.text)
	case wanted != nil && wanted.matches(result.Errors.Error()):
		found.note = "failed, as expected"
	case unfilled != nil:
		return false, unfilled
	case wanted != nil && result.IsSetupError():
		return false, fmt.Errorf(
			"%s expects an error that matches %q, but the engine cannot use the configuration:\n%w",
			expectFile, wanted.text, result.Errors)
	case result.IsSetupError():
		return false, l.sandbox.WithPins(result.Errors)
	case wanted != nil:
		found.find("", "the %s failed, but with no error that matches %q", command, wanted.text)
		found.failedWith(result.Errors)
	case !found.failedWith(result.Errors):
		found.note = engine.Summarise(result.Changes)
		return true, l.expectOutputs(ctx, result, found)
	}
	return result.Began, nil
}

func (l *lifecycle) expectWarning(ctx context.Context, wanted *pattern, found *verdict) error {
	if wanted == nil {
		return nil
	}
	output, err := l.sandbox.Session.Output(ctx, append([]string{"plan", "-no-color"}, l.variables...)...)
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

func (l *lifecycle) expectNoRequest(banned *pattern, after uint64, found *verdict) {
	if banned == nil {
		return
	}
	for _, request := range l.server.Sim.Trace(after) {
		if banned.matches(request.Path) {
			found.find("", "the request %s %s matches %q, which %s forbids", request.Method, request.Path,
				banned.text, expectFile)
		}
	}
}

func (l *lifecycle) expectKept(v version, before *engine.State, found *verdict) error {
	after, err := l.state()
	if err != nil {
		return err
	}
	for _, address := range v.expect.keep {
		kept := lists.Where(before.Instances, func(i engine.Instance) bool { return covers(address, i.Address) })
		if len(kept) == 0 {
			return fmt.Errorf(
				"%s in %s is to keep %s, but the state held no such resource before that version",
				expectFile,
				v.dir,
				address,
			)
		}
		for _, was := range kept {
			if is, there := after.Find(was.Address); !there {
				found.find(was.Address, "was to be kept, but is gone")
			} else if is.Text("id") != was.Text("id") {
				found.find(was.Address, "was to be kept, but its id changed from %s to %s", was.Text("id"),
					is.Text("id"))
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
