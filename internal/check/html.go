package check

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/settle/settle/internal/sim/web/page"
)

//go:embed report.html
var reportTemplate string

// WriteHTML writes the findings, the drawing and the timeline as one file that needs no other.
func (r *Report) WriteHTML(w io.Writer) error {
	return template.Must(page.Templates().Parse(reportTemplate)).ExecuteTemplate(w, "report", htmlReport{r})
}

type htmlReport struct{ *Report }

// Summary counts the runs by how they ended, and what they met.
func (r htmlReport) Summary() string {
	var findings, requests, faults int
	ended, standIns := map[Status]int{}, map[string]int{} // A directory's runs have the same stand-ins.
	for _, run := range r.Runs {
		ended[run.Status]++
		faults, standIns[run.Dir] = faults+len(run.Faults), max(standIns[run.Dir], len(run.StandIns))
		for _, phase := range run.Phases {
			findings, requests = findings+len(phase.Findings), requests+int(phase.Requests)
		}
	}
	standInCount := 0
	for _, count := range standIns {
		standInCount += count
	}
	return fmt.Sprintf("Runs: %d passed, %d failed, %d could not be judged. "+
		"Findings: %d. Stand-ins: %d. Requests: %d, of them faulted: %d.",
		ended[Passed], ended[Failed], ended[Broken], findings, standInCount, requests, faults)
}

// Gist says in one line why a run did not pass, or what it left out.
func (htmlReport) Gist(run *Run) string {
	gist := run.Error
	var skipped []string
	for _, phase := range run.Phases {
		if len(phase.Findings) > 0 {
			gist = cmp.Or(gist, phase.Name+": "+phase.Findings[0].String())
		} else if phase.Status == Skipped {
			skipped = append(skipped, phase.Name)
		}
	}
	if len(skipped) > 0 {
		gist = cmp.Or(gist, "skipped: "+strings.Join(skipped, ", "))
	}
	line, _, _ := strings.Cut(gist, "\n")
	return line
}
