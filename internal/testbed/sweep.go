package testbed

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

// Two more faults end an apply: the user's Ctrl-C, and a token that stops working until the next apply.
const (
	interrupt kernel.Fault = "interrupt"
	revoke    kernel.Fault = "revoke"
)

var (
	readFaults  = []kernel.Fault{kernel.RefuseJSON, kernel.RefuseHTML, kernel.LoseConn, interrupt}
	writeFaults = append([]kernel.Fault{kernel.LoseAnswer, kernel.Fail, kernel.Lag, kernel.Stall}, readFaults...)
)

// Unless SETTLE_TEST_FULL is set, a resource's steps that send the same requests are swept
// once, the way back from a variation is not, and its reads take turns at the three faults that one retry meets.
var (
	full  = os.Getenv("SETTLE_TEST_FULL") != ""
	swept sync.Map
	ids   = regexp.MustCompile(`/[0-9a-f-]*[0-9][0-9a-f-]*`)
)

func signature(requests []kernel.Entry) (text string) {
	for _, request := range requests {
		if request.IsWrite() {
			text += " " + request.Method + ids.ReplaceAllString(request.Path, "/*")
		}
	}
	return text
}

// TestFaults faults each request of each subject's create, updates and delete in turn,
// with each kind of fault. The one apply must succeed, the next plan be empty, and the
// cloud equal that of a clean run. After an interrupt or a revoked token, that holds for the next apply.
// A difference that contains one of the late texts may take a minute to go: no client can see it.
func (s *Samples) TestFaults(t *testing.T, options kernel.Options, late ...string) {
	s.eachVariation(t, func(t *testing.T, address, support string, v variation) {
		Run(t, s.provider, options, func(b *Bed) {
			declared := support + s.blocks[address]
			b.late = late
			b.Converge(support)
			if b.target = address; len(v.steps) == 0 {
				b.sweep(options, declared, true)
				b.sweep(options, support, false)
				return
			}
			if b.Converge(declared); !v.replaces {
				b.sweep(options, support+v.steps[0], false)
			}
			if !v.replaces && !v.final && full {
				b.sweep(options, declared, false)
			}
		})
	})
}

// sweep applies a configuration cleanly, and then once more for each fault from the same start.
// The requests before the first write are the same in every step, and are faulted only if asked.
func (b *Bed) sweep(options kernel.Options, config string, fromStart bool) {
	start := b.Fork(options)
	requests := b.Converge(config).Requests
	firstWrite := slices.IndexFunc(requests, kernel.Entry.IsWrite)
	if _, done := swept.LoadOrStore(b.target+signature(requests), true); done && !full {
		return
	}
	same := func(i, j int) bool {
		return j >= 0 && j < len(requests) && requests[i].Method == requests[j].Method &&
			requests[i].Path == requests[j].Path
	}
	for i, request := range requests {
		// Of a row of polls, the first and the last stand for all.
		if same(i, i-1) && same(i, i+1) || !fromStart && (firstWrite < 0 || i < firstWrite-1) {
			continue
		}
		faults := readFaults
		if request.IsWrite() {
			faults = writeFaults
		} else if !full {
			faults = []kernel.Fault{readFaults[i%3], interrupt}
		}
		// Only in a creation: with no token, an update cannot restore a server's power.
		if fromStart && i > firstWrite {
			faults = append(slices.Clip(faults), revoke)
		}
		for _, fault := range faults {
			if problem := start.suffer(options, config, b, i, fault); problem != "" {
				b.T.Errorf("%s at request %d, %s %s: %s", fault, i+1, request.Method, request.Path, problem)
			}
		}
	}
}

func (b *Bed) suffer(options kernel.Options, config string, clean *Bed, index int, fault kernel.Fault) string {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	count := 0
	options.Inject = func(*kernel.Request) kernel.Fault {
		switch count++; {
		case count != index+1, fault == revoke:
		case fault == interrupt:
			cancel()
		default:
			return fault
		}
		return kernel.NoFault
	}
	run := b.Fork(options)
	setAccess := func(access kernel.Access) {
		if err := run.Sim.SetAccess(kernel.ProjectID(Token), access); err != nil {
			b.T.Error(err)
		}
	}
	run.Before = func(*http.Request) {
		if fault == revoke && count == index {
			setAccess(kernel.AccessNone)
		}
	}
	applied := run.ApplyUntil(ctx, config)
	if run.Before = nil; fault == revoke {
		setAccess(kernel.AccessFull)
		applied = run.Apply(config)
	}
	if fault == interrupt {
		for address, stored := range run.state {
			if stored.tainted {
				return address + " is tainted"
			}
		}
		applied = run.Apply(config)
	}
	if len(applied.Errors) > 0 {
		return strings.Join(applied.Errors, "; ")
	}
	return run.departsFrom(clean, config)
}

// departsFrom returns how the outcome of an apply differs from a clean run's, or "".
func (b *Bed) departsFrom(clean *Bed, config string) string {
	differences := b.Differences(clean)
	if len(differences) == 1 &&
		slices.ContainsFunc(b.late, func(text string) bool { return strings.Contains(differences[0], text) }) {
		time.Sleep(time.Minute)
		differences = b.Differences(clean)
	}
	if len(differences) > 0 {
		return fmt.Sprintf("the cloud differs from a clean run's: %q", differences)
	}
	if planned := b.Plan(config); len(planned.Errors)+len(planned.Changes) > 0 {
		return fmt.Sprintf("the next plan is not empty: %q %s", planned.Errors, b.describe(planned))
	}
	return ""
}

// Seeds is how many seeds a randomised test runs: SETTLE_TEST_SEEDS, or a few.
func Seeds(usual uint64) uint64 {
	if seeds, err := strconv.ParseUint(os.Getenv("SETTLE_TEST_SEEDS"), 10, 64); err == nil {
		return seeds
	}
	return usual
}

// TestTogether creates, updates and destroys all samples in one configuration, under all faults at once.
func (s *Samples) TestTogether(t *testing.T) {
	for seed := range Seeds(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			Run(t, s.provider, kernel.Options{Seed: seed, Strict: seed%2 == 1, Faults: must(kernel.ParseFaults("all"))},
				func(b *Bed) {
					if seed%4 == 1 || seed%4 == 2 {
						b.Parallelism = 10 // As with settle install.
					}
					b.Converge(s.Whole(false))
					b.Converge(s.Whole(true))
					b.Destroy()
				})
		})
	}
}
