package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/settle/settle/internal/check"
	"github.com/settle/settle/internal/engine/standin"
)

// The text report shows this many findings of a phase, and faults of a run. JSON has all.
const (
	shownFindings = 12
	shownFaults   = 20
)

// printer writes a check's text report, with the progress beneath it.
type printer struct {
	out    *os.File
	colour bool
	// byRun holds a run's lines back until it ends, so that runs do not interleave.
	byRun bool
	start time.Time
	stop  chan struct{}

	mu       sync.Mutex
	progress progress
	// listed holds the directories whose stand-ins have been printed, and standIns counts them.
	listed   map[string]bool
	standIns int
}

func newPrinter(stdoutTaken, byRun bool) *printer {
	p := &printer{out: os.Stdout, byRun: byRun, start: time.Now(), stop: make(chan struct{}), listed: map[string]bool{}}
	if stdoutTaken {
		p.out = os.Stderr
	}
	p.colour = isTerminal(p.out) && os.Getenv("NO_COLOR") == ""
	p.progress.terminal = isTerminal(os.Stderr)
	go func() {
		for ticks := time.Tick(redrawInterval); ; {
			select {
			case <-ticks:
				p.locked(p.progress.draw)
			case <-p.stop:
				return
			}
		}
	}()
	return p
}

func (p *printer) locked(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

func (p *printer) close() {
	p.stop <- struct{}{}
	p.locked(p.progress.erase)
}

func (p *printer) Working(run *check.Run, phase string, done, planned int) {
	p.locked(func() { p.progress.update(run, phase, done, planned) })
}

func (p *printer) PhaseEnded(run *check.Run, phase check.Phase) {
	if p.byRun {
		return
	}
	p.locked(func() {
		if p.progress.erase(); len(run.Phases) == 1 {
			p.line(0, run.Title)
		}
		p.phase(phase)
	})
}

func (p *printer) RunEnded(run *check.Run) {
	p.locked(func() {
		p.progress.remove(run)
		if p.progress.erase(); p.byRun && len(run.Phases) > 0 {
			p.line(0, run.Title)
			for _, phase := range run.Phases {
				p.phase(phase)
			}
		}
		if !p.listed[run.Dir] && len(run.Phases) > 0 {
			p.listed[run.Dir], p.standIns = true, p.standIns+len(run.StandIns)
			p.line(2, listStandIns(run.StandIns))
		}
		switch run.Status {
		case check.Broken:
			fmt.Fprintf(os.Stderr, "settle: %s: %s\n", printable(run.Title), printable(run.Error))
		case check.Failed:
			p.faults(run)
			p.line(2, "Repeat with: "+run.Repeat)
		}
	})
}

func (p *printer) phase(phase check.Phase) {
	line := fmt.Sprintf("%-28s %6.1fs %5d requests  %s", phase.Name, phase.Seconds, phase.Requests, phase.Note)
	if phase.Status == check.Skipped {
		line = fmt.Sprintf("%-28s skipped: %s", phase.Name, phase.Note)
	}
	fmt.Fprintf(p.out, "  %s  %s\n", p.mark(phase.Status), printable(strings.TrimSpace(line)))
	findings := check.Grouped(phase.Findings)
	for i, finding := range findings {
		if i == shownFindings {
			p.line(8, fmt.Sprintf("and %d more findings, which --json lists", len(findings)-i))
			break
		}
		first, rest, _ := strings.Cut(finding.String(), "\n")
		p.line(8, first)
		p.line(10, rest)
	}
}

func (p *printer) faults(run *check.Run) {
	if len(run.Faults) == 0 {
		return
	}
	shown := run.Faults[max(len(run.Faults)-shownFaults, 0):]
	heading := fmt.Sprintf("With seed %d, %d faults fired", run.Seed, len(run.Faults))
	if len(shown) < len(run.Faults) {
		heading += fmt.Sprintf(". --json lists all; the last %d were", len(shown))
	}
	p.line(2, heading+":")
	for _, request := range shown {
		p.line(
			4,
			fmt.Sprintf("request %-5d %-13s %s %s", request.Seq,
				strings.Trim(fmt.Sprint(request.Faults), "[]"), request.Method, request.Path),
		)
	}
}

func (p *printer) summary(report *check.Report) {
	counts := map[check.Status]int{}
	for _, run := range report.Runs {
		counts[run.Status]++
	}
	if counts[check.Broken] > 0 && len(report.Runs) == 1 {
		return
	}
	text := fmt.Sprintf("%d of %d passed", counts[check.Passed], len(report.Runs))
	if n := counts[check.Broken]; n > 0 {
		text += fmt.Sprintf(", %d could not be checked", n)
	}
	text += fmt.Sprintf(" in %.1fs", time.Since(p.start).Seconds())
	if p.standIns > 0 {
		text += ", with " + standin.Count(p.standIns)
	}
	fmt.Fprintf(p.out, "%s  %s\n", p.mark(report.Status), text)
}

func (p *printer) mark(status check.Status) string {
	word, colour := "FAIL", 31
	switch status {
	case check.Passed:
		word, colour = "ok  ", 32
	case check.Skipped:
		word, colour = "skip", 33
	}
	if p.colour {
		return fmt.Sprintf("\x1b[%dm%s\x1b[0m", colour, word)
	}
	return word
}

func (p *printer) line(indent int, text string) {
	for line := range strings.Lines(printable(text)) {
		if line = strings.TrimRight(line, " \n"); line != "" {
			fmt.Fprintln(p.out, strings.Repeat(" ", indent)+line)
		}
	}
}

// printable keeps a name from a configuration or an API from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
