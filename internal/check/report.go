package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web/page"
)

// Status is how a phase or a run ended.
type Status string

// The statuses. Broken means that the set-up was wrong, so nothing was judged.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
	Broken  Status = "error"
)

// Report is the outcome of one command.
type Report struct {
	Status Status `json:"status"`
	Engine string `json:"engine"`
	Runs   []*Run `json:"runs"`
}

// Run is the lifecycle of one directory on one simulator.
type Run struct {
	Dir  string `json:"dir"`
	Seed uint64 `json:"seed"`
	// Baseline marks the run with no faults that the others are compared with.
	Baseline bool    `json:"baseline,omitempty"`
	Status   Status  `json:"status"`
	Error    string  `json:"error,omitempty"`
	Seconds  float64 `json:"seconds"`
	Phases   []Phase `json:"phases"`
	// StandIns are what the run did not cover.
	StandIns []standin.StandIn `json:"stand_ins"`
	// Repeat is the command that runs just this again.
	Repeat string `json:"repeat"`
	// Faults are the requests that a fault hit.
	Faults []kernel.Entry `json:"faults,omitempty"`

	// Title tells the run from the command's others.
	Title string `json:"-"`
	// Cloud is what the simulator held before the destroy, or when the run stopped. Its log goes on to the end.
	Cloud *page.Snapshot `json:"-"`
}

// Phase is one step of a run.
type Phase struct {
	Name     string  `json:"name"`
	Status   Status  `json:"status"`
	Seconds  float64 `json:"seconds"`
	Requests uint64  `json:"requests"`
	// Note says what the phase did, or why it was skipped.
	Note     string    `json:"note,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
}

// Finding is one thing that did not hold.
type Finding struct {
	// Resource is an address, an output or an object in the cloud.
	Resource string `json:"resource,omitempty"`
	Message  string `json:"message"`
	// Place is a file and a line.
	Place string `json:"place,omitempty"`
}

func (f Finding) String() string {
	text := f.Message
	if f.Place != "" {
		text += "\n(" + f.Place + ")"
	}
	if f.Resource != "" {
		text = f.Resource + ": " + text
	}
	return text
}

// Grouped says once what the instances of one block have in common.
func Grouped(findings []Finding) (grouped []Finding) {
	for i, finding := range findings {
		isAlike := func(other Finding) bool { return other.Place == finding.Place && other.Message == finding.Message }
		switch alike := lists.Where(findings, isAlike); {
		case finding.Place == "" || finding.Resource == "" || len(alike) == 1:
			grouped = append(grouped, finding)
		case slices.IndexFunc(findings, isAlike) == i:
			first := slices.Min(lists.Each(alike, func(f Finding) string { return f.Resource }))
			finding.Resource = fmt.Sprintf("%s and %d more like it", first, len(alike)-1)
			grouped = append(grouped, finding)
		}
	}
	return grouped
}

func (r *Run) conclude() {
	switch {
	case r.Error != "":
		r.Status = Broken
	case slices.ContainsFunc(r.Phases, func(p Phase) bool { return p.Status == Failed }):
		r.Status = Failed
	default:
		r.Status = Passed
	}
}

func worst(runs []*Run) Status {
	for _, status := range []Status{Broken, Failed} {
		if slices.ContainsFunc(runs, func(r *Run) bool { return r.Status == status }) {
			return status
		}
	}
	return Passed
}

func secondsSince(start time.Time) float64 {
	return float64(time.Since(start).Milliseconds()) / 1000
}
