package testbed

import (
	"net/http"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
)

// TestStore holds the simulator's data directory against its memory, while all samples are made, changed and
// destroyed. With SETTLE_TEST_FULL it also does so before each request of each lifecycle, with and without faults.
func (s *Samples) TestStore(t *testing.T) {
	s.runStored(t, kernel.Options{Seed: 1}, 100, s.Whole(false), s.Whole(true))
	if !full {
		return
	}
	for _, lifecycle := range s.Lifecycles(t) {
		t.Run(lifecycle.Name, func(t *testing.T) {
			s.runStored(t, kernel.Options{Speed: kernel.Instant}, 1, lifecycle.Configs...)
			s.runStored(t, kernel.Options{Faults: kernel.Faults{Fail: 0.1, Lag: 0.3}}, 1, lifecycle.Configs...)
		})
	}
}

// runStored compares after each apply, and once in every so many requests.
func (s *Samples) runStored(t *testing.T, options kernel.Options, every uint64, configs ...string) {
	options.DataDir = t.TempDir()
	Run(t, s.provider, options, func(b *Bed) {
		defer b.Sim.Close()
		compare := func() {
			if err := b.Sim.CheckStored(); err != nil && !b.T.Failed() {
				b.T.Errorf("after %d requests %v", b.Sim.Requests(), err)
			}
		}
		b.Before = func(*http.Request) {
			if b.Sim.Requests()%every == 0 {
				compare()
			}
		}
		for _, config := range append(configs, "") {
			if outcome := b.Apply(config); options.Faults == (kernel.Faults{}) {
				outcome.Succeeds()
			}
			compare()
		}
	})
}
