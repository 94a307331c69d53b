//go:build unix

package e2e

import (
	"errors"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestOneSignalLosesNothing(t *testing.T) {
	ways := []struct {
		name string
		send func(*process) error
	}{
		{"SIGINT to the group", func(p *process) error { return p.signalGroup(syscall.SIGINT) }},
		{"SIGTERM to the group", func(p *process) error { return p.signalGroup(syscall.SIGTERM) }},
		{"SIGINT to settle", func(p *process) error { return p.cmd.Process.Signal(syscall.SIGINT) }},
		{"SIGTERM to settle", func(p *process) error { return p.cmd.Process.Signal(syscall.SIGTERM) }},
	}
	trials(t, workloads, max(seeds(), len(some(ways...))), func(tr trial) {
		way := ways[(tr.seed+slices.Index(workloads, tr.workload))%len(ways)]
		apply := tr.applying(tr.writes)
		// The apply may have been all but done, or have ended.
		if err := way.send(apply); !errors.Is(err, syscall.ESRCH) && !errors.Is(err, os.ErrProcessDone) {
			must(tr.t, err)
		}
		if code := apply.code(); code > 1 || strings.Contains(apply.text(), "Two interrupts") {
			tr.t.Fatalf("after %s, the exit code is %d:\n%s", way.name, code, apply.text())
		}
		// Whatever were outside the state would be made again, and left by the destroy.
		tr.apply().exits(0, ` 0 destroyed`)
		tr.converged(tr.sim)
	})
}
