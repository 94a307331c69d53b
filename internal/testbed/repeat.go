package testbed

import (
	"fmt"
	"hash/fnv"
	"testing"
	"testing/cryptotest"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

// stagger delays the work on a resource by a part of a millisecond that follows from the seed. Goroutines that
// wake at one fake instant run in any order, so without it no two runs would send their requests alike.
func (b *Bed) stagger(address string) {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, address, b.Sim.Options().Seed, address) // A hash takes every write.
	time.Sleep(time.Duration(hash.Sum64()%uint64(time.Millisecond)) + 1)
}

// TestRepeatable creates, updates and destroys all samples at once under faults, twice with one seed.
// Both runs must send the same requests at the same times, and get the same answers.
func (s *Samples) TestRepeatable(t *testing.T) {
	options := kernel.Options{Seed: 7, Faults: kernel.Faults{Refuse: 0.05, Lose: 0.05, Lag: 0.05, Stall: 0.02}}
	run := func() (history []string) {
		cryptotest.SetGlobalRandom(t, options.Seed) // A provider picks some ids itself.
		Run(t, s.provider, options, func(b *Bed) {
			for _, config := range []string{s.Whole(false), s.Whole(true), ""} {
				// The query is left out, since it can hold a nonce.
				for _, r := range b.Apply(config).Requests {
					history = append(history, fmt.Sprintln(r.Time, r.Method, r.Path, r.Status, r.Faults))
				}
			}
		})
		return append(history, "the end")
	}
	first, second := run(), run()
	if len(first) < len(s.Subjects()) {
		t.Errorf("only %d requests were sent", len(first))
	}
	for i := range min(len(first), len(second)) {
		if first[i] != second[i] {
			t.Fatalf("request %d differs:\n%s\n%s\nafter:\n%s", i+1, first[i], second[i], first[max(i-5, 0):i])
		}
	}
}
