//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/settle/settle/internal/engine/sandbox"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web"
)

// usage is what a command took. Memory is the peak of its largest process.
type usage struct{ seconds, memory, requests float64 }

// fleetCosts applies a fleet of n servers, and measures a plain plan and a rehearsal of a change to one of them.
// Production answers at the real cloud's speed.
func fleetCosts(b *testing.B, n int) (plan, rehearsal usage) {
	dir, data := b.TempDir(), b.TempDir()
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	check(os.CopyFS(dir, os.DirFS(filepath.Join(repository, "testdata/workloads/fleet"))))
	check(os.WriteFile(filepath.Join(dir, "terraform.tfvars"), fmt.Appendf(nil, "n = %d\n", n), 0o600))
	measure := func(speed kernel.Speed, args ...string) usage {
		server, err := web.Start(web.Config{Options: kernel.Options{Speed: speed, DataDir: data}})
		check(err)
		defer server.Close()
		cmd, start := exec.Command(binary, args...), time.Now()
		cmd.Dir, cmd.Env = dir, slices.Concat(sandbox.Environment(), server.Environment())
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		used, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
		return usage{time.Since(start).Seconds(), float64(used.Maxrss), float64(server.Sim.Requests())}
	}
	measure(kernel.Instant, "run", "--", engines[0].Path, "apply", "-auto-approve", "-parallelism=50")
	file := filepath.Join(dir, "main.tf")
	content, err := os.ReadFile(file)
	check(err)
	check(
		os.WriteFile(file,
			[]byte(strings.Replace(string(content), `"cx23"`, `count.index == 0 ? "cx33" : "cx23"`, 1)), 0o600),
	)
	return measure(1, "run", "--", engines[0].Path, "plan"), measure(1, "rehearse", "--engine", engines[0].Path)
}

func BenchmarkRehearsal(b *testing.B) {
	for b.Loop() {
		_, small := fleetCosts(b, 10)
		plan, large := fleetCosts(b, 100)
		b.ReportMetric(large.requests, "requests")
		b.ReportMetric(large.seconds/plan.seconds, "x-plan")
		b.ReportMetric(large.seconds/small.seconds, "x-time-for-10x")
		b.ReportMetric(large.memory/small.memory, "x-memory-for-10x")
	}
}
