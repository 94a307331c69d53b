package cli

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/settle/settle/internal/check"
)

const (
	// A terminal's line is redrawn often; a log gets a line for each phase that takes a while.
	redrawInterval = 200 * time.Millisecond
	logInterval    = 5 * time.Second
)

// progress shows on stderr what is under way. Its user holds a lock around it.
type progress struct {
	terminal bool
	drawn    bool
	active   []*activity
}

type activity struct {
	run           *check.Run
	phase         string
	done, planned int
	since, logged time.Time
}

func (a *activity) String() string {
	text := a.run.Title + ": " + a.phase
	if a.planned > 0 {
		text += fmt.Sprintf(" %d/%d", a.done, a.planned)
	}
	return fmt.Sprintf("%s (%s)", text, time.Since(a.since).Round(time.Second))
}

// isTerminal reports whether escape sequences work. Windows' old console would print them.
func isTerminal(file *os.File) bool {
	oldConsole := runtime.GOOS == "windows" && os.Getenv("WT_SESSION") == ""
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && !oldConsole
}

func (p *progress) update(run *check.Run, phase string, done, planned int) {
	i := slices.IndexFunc(p.active, func(a *activity) bool { return a.run == run })
	if i < 0 {
		i, p.active = len(p.active), append(p.active, &activity{run: run})
	}
	a := p.active[i]
	if a.phase != phase {
		a.since, a.logged = time.Now(), time.Now()
	}
	a.phase, a.done, a.planned = phase, done, planned
}

func (p *progress) remove(run *check.Run) {
	p.active = slices.DeleteFunc(p.active, func(a *activity) bool { return a.run == run })
}

func (p *progress) erase() {
	if p.drawn {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
	p.drawn = false
}

func (p *progress) draw() {
	var parts []string
	for _, a := range p.active {
		if p.terminal {
			parts = append(parts, a.String())
		} else if time.Since(a.logged) >= logInterval {
			a.logged = time.Now()
			fmt.Fprintln(os.Stderr, "  ...", printable(a.String()))
		}
	}
	if p.erase(); len(parts) == 0 {
		return
	}
	line := []rune("  ... " + printable(strings.Join(parts, " | ")))
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 1 {
		line = line[:min(len(line), width-1)]
	}
	fmt.Fprint(os.Stderr, string(line))
	p.drawn = true
}
