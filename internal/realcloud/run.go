package realcloud

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/testbed"
)

// Options say what to run, and at what pace.
type Options struct {
	// Only picks lives by name. Nil means all.
	Only *regexp.Regexp
	// Progress gets the cost, and a line for each life.
	Progress io.Writer
	// Pause is the time to interrupt after the cost is shown, and that between two rounds of a sweep.
	Pause time.Duration
	// SweepLimit bounds the destroy after a life, and again the sweep after that.
	SweepLimit time.Duration
}

// Report is what a run found. It holds no secret.
type Report struct {
	Provider string
	// Passed names lives. Each line of Failed and Skipped starts with a name.
	Passed, Failed, Skipped []string
	// Differences are those between the cloud's answers and the simulator's.
	Differences []string
}

// run is the tests of one project.
type run struct {
	Options
	t       *testing.T
	project *project
	answers shapes
	secrets secrets
	report  Report
}

// Run takes the samples through their lives in an empty project, the cheapest first, and sweeps up after
// each, also when ctx ends. The error says why it stopped early or left something. If it began, there is a report.
func Run(ctx context.Context, t *testing.T, target Target, options Options) (*Report, error) {
	transport := converge.NewTransport()
	defer transport.CloseIdleConnections()
	r := &run{Options: options, t: t, project: newProject(target, transport), report: Report{Provider: target.Provider}}
	r.secrets.add(target.Token)
	r.secrets.add(target.Contract)
	if err := r.project.leftovers(ctx); err != nil {
		return nil, fmt.Errorf("%s; the tests run only in an empty project", r.secrets.hide(err.Error()))
	}
	folder := map[string]string{hcloud: "hetzner", ionoscloud: "ionos"}[target.Provider]
	samples := testbed.Load(t, target.Provider, filepath.Join("..", folder, "provider", "testdata", "samples"))
	lives, skipped := choose(samples.Lifecycles(t), options.Only)
	if r.report.Skipped = skipped; len(lives) == 0 {
		return &r.report, nil
	}
	expected := rehearse(t, target.Provider, lives)
	r.announce(lives)
	wait(ctx, r.Pause)

	var err error
	for i := 0; i < len(lives) && err == nil && ctx.Err() == nil; i++ {
		fmt.Fprintf(r.Progress, "%d/%d %s\n", i+1, len(lives), lives[i].Name)
		err = r.live(ctx, lives[i])
	}
	if left := r.project.leftovers(context.WithoutCancel(ctx)); left != nil {
		err = errors.Join(err, fmt.Errorf("%s; look at it now, since objects cost money", r.secrets.hide(left.Error())))
	}
	for _, line := range r.answers.differences(expected) {
		r.report.Differences = append(r.report.Differences, r.secrets.hide(line))
	}
	return &r.report, errors.Join(context.Cause(ctx), err)
}

func (r *run) announce(lives []*life) {
	var total life
	for _, l := range lives {
		total.euros, total.objects, total.takes = total.euros+l.euros, total.objects+l.objects, total.takes+l.takes
	}
	fmt.Fprintf(r.Progress, "%s: %d tests will create and delete %d objects, in about %s.\n"+
		"Likely cost: %.2f EUR before VAT. Starting in %s; Ctrl-C stops and sweeps up.\n",
		r.project.Endpoint, len(lives), total.objects, total.takes.Round(time.Minute), total.euros, r.Pause)
}

func (r *run) observe(e exchange) {
	r.secrets.note(e)
	r.project.note(e)
	r.answers.add(e)
}

// live runs one life and cleans up. Only a sweep that fails is an error, since the next life needs an empty project.
func (r *run) live(ctx context.Context, l *life) error {
	target := r.project.Target
	bed := testbed.Elsewhere(r.t, target.Provider, target.environment(tap{target, r.project.transport, r.observe}))
	failure := bed.RunLifecycle(ctx, l.Lifecycle, func() {})
	interrupted := ctx.Err() != nil

	r.bounded(ctx, func(ctx context.Context) {
		if failure != nil {
			r.project.unprotect(ctx)
		}
		if failures := bed.ApplyUntil(ctx, "").Errors; len(failures) > 0 {
			failure = errors.Join(failure, fmt.Errorf("the destroy fails: %s", strings.Join(failures, "\n")))
		}
	})
	r.bounded(ctx, func(ctx context.Context) {
		if swept := r.project.sweep(ctx, r.Pause); failure == nil && len(swept) > 0 {
			failure = fmt.Errorf("the destroy left %s", strings.Join(swept, ", "))
		}
	})
	switch {
	case failure == nil:
		r.report.Passed = append(r.report.Passed, l.Name)
	case interrupted:
		r.report.Skipped = append(r.report.Skipped, l.Name+" was interrupted")
	default:
		line := r.secrets.hide(l.Name + ": " + failure.Error())
		r.report.Failed = append(r.report.Failed, line)
		fmt.Fprintln(r.Progress, line)
	}
	if len(r.project.made) > 0 {
		return fmt.Errorf("the sweep after %s did not finish in %s", l.Name, r.SweepLimit)
	}
	return nil
}

// bounded does clean-up work, which an interrupt does not stop.
func (r *run) bounded(ctx context.Context, work func(context.Context)) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.SweepLimit)
	defer cancel()
	work(ctx)
}

// Markdown words the report for a bug tracker.
func (r *Report) Markdown() string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Settle's %s provider on a real project\n\n%d passed, %d failed, %d skipped.\n",
		r.Provider, len(r.Passed), len(r.Failed), len(r.Skipped))
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&page, "\n## %s\n\n", title)
		}
		for _, line := range lines {
			fmt.Fprintf(&page, "- %s\n", strings.ReplaceAll(line, "\n", "\n  "))
		}
	}
	section("Failed", r.Failed)
	section("Answers that differ from the simulator's", r.Differences)
	section("Skipped", r.Skipped)
	section("Passed", r.Passed)
	return page.String()
}
