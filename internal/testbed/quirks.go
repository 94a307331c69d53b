package testbed

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// TestQuirks takes all samples through their lifecycle on slightly different APIs: one with every
// quirk, and some with half of them and the other faults as well. A plan may show differences,
// but no apply fails, nothing is tainted or replaced, and as many objects exist as on the usual API.
func (s *Samples) TestQuirks(t *testing.T) {
	for seed := range Seeds(2) {
		options := kernel.Options{Seed: seed, Faults: kernel.Faults{Quirk: 1}}
		if seed > 0 {
			options.Faults = must(kernel.ParseFaults("all,quirk=0.5"))
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			Run(t, s.provider, options, func(b *Bed) {
				usual := b.Fork(kernel.Options{Seed: seed})
				for _, config := range []string{s.Whole(false), s.Whole(true)} {
					usual.Apply(config).Succeeds()
					b.Apply(config).Succeeds()
					b.keepsAll(config, usual)
				}
				b.Destroy()
			})
		})
	}
}

func (b *Bed) keepsAll(config string, usual *Bed) {
	b.T.Helper()
	if got, want := b.census(), usual.census(); !maps.Equal(got, want) {
		b.T.Errorf("the cloud holds %v, want %v", got, want)
	}
	planned := b.Plan(config).Succeeds()
	if len(lists.Without(slices.Collect(maps.Values(planned.Changes)), "update")) > 0 {
		b.T.Errorf("the next plan does more than update: %s", b.describe(planned))
	}
}

// census counts the simulator's objects of each kind.
func (b *Bed) census() map[string]int {
	counts := map[string]int{}
	for _, object := range kernel.Objects(b.Sim.Projects()) {
		counts[object.Kind]++
	}
	return counts
}
