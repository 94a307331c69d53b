package rehearse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/sandbox"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/lists"
)

// reportFormat is the version of the JSON. Fields may be added within a version.
const reportFormat = 1

// Report is what a rehearsal showed. Times are at the cloud's own speed, and estimates.
type Report struct {
	Format    int     `json:"format"`
	Applies   bool    `json:"applies"`
	Converges bool    `json:"converges"`
	Errors    []Error `json:"errors"`
	Seconds   float64 `json:"seconds"`

	MonthlyCost Cost              `json:"monthly_cost"`
	Effects     []Effect          `json:"effects"`
	StandIns    []standin.StandIn `json:"stand_ins"`
	NotModelled []string          `json:"not_modelled"`

	// Changes are those of the first plan, each with how far the apply got with it.
	Changes []Change `json:"changes"`

	summary string
}

// Error is one of the apply, or a change in the next plan.
type Error struct {
	Address string `json:"address,omitempty"`
	Message string `json:"message"`
	Place   string `json:"place,omitempty"`
}

// Change is what the plan means to do with one resource.
type Change struct {
	Address string  `json:"address"`
	Action  string  `json:"action"`
	Outcome Outcome `json:"outcome"`
}

func errorsOf(diagnostics engine.Diagnostics) []Error {
	return lists.Each(diagnostics, func(d engine.Diagnostic) Error { return Error{d.Address, d.Message(), d.Place()} })
}

// ChangesOf lists what a plan or an apply meant to do. It leaves out reads and moves, which change nothing.
func ChangesOf(result *engine.Result) []Change {
	changes := []Change{}
	for _, change := range result.Changes {
		if slices.Contains([]string{"create", "update", "replace", "delete"}, change.Action) {
			changes = append(changes, Change{Address: change.Resource.Address, Action: change.Action})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Address, b.Address) })
	return changes
}

func (r *rehearsal) newReport(opened *sandbox.Sandbox, apply *engine.Result, work *Work) *Report {
	report := &Report{
		Format:      reportFormat,
		Applies:     len(apply.Errors) == 0,
		Errors:      errorsOf(opened.Shown(apply.Errors)),
		Seconds:     realSeconds(work.duration(), r.Sim.Speed),
		Changes:     ChangesOf(apply),
		summary:     engine.Summarise(apply.Changes),
		StandIns:    standin.Sorted(slices.Concat(r.standIns, opened.StandIns(), r.desk.StandIns())),
		NotModelled: append([]string{}, r.notModelled...),
	}
	for i, change := range report.Changes {
		report.Changes[i].Outcome = work.outcome(change)
	}
	if twin := r.sandboxes.Twin; twin != nil && len(twin.Credentials) > 0 {
		for _, name := range opened.CredentialsInUse() {
			report.NotModelled = append(report.NotModelled, fmt.Sprintf(
				"var.%s kept its real value on the twin, since more than a provider block uses it", name))
		}
	}
	return report
}

// Fails reports whether the apply fails, does not converge, or has an effect of one of the kinds.
func (r *Report) Fails(on []Kind) bool {
	return !r.Converges || slices.ContainsFunc(r.Effects, func(e Effect) bool { return slices.Contains(on, e.Kind) })
}

// hide passes every text that a configuration or a cloud had a part in through a filter.
func (r *Report) hide(filter func(string) string) {
	var texts []*string
	for i := range r.Errors {
		texts = append(texts, &r.Errors[i].Message, &r.Errors[i].Address)
	}
	for i := range r.Effects {
		texts = append(texts, &r.Effects[i].Object, &r.Effects[i].Address, &r.Effects[i].Detail, &r.Effects[i].gist)
	}
	for i := range r.StandIns {
		texts = append(texts, &r.StandIns[i].Subject)
	}
	for _, text := range texts {
		*text = filter(*text)
	}
	r.NotModelled, r.MonthlyCost.Unpriced = lists.Each(r.NotModelled, filter), lists.Each(r.MonthlyCost.Unpriced,
		filter)
}
