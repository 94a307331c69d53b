package testbed

import (
	"testing"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// TestPicks builds a configuration twice, the second time as the second clean run of a check does.
// No address may repeat but those that it chose, and yet the clouds must count as the same.
func TestPicks(t *testing.T, provider, config string, chosen ...string) {
	Run(t, provider, kernel.Options{}, func(usual *Bed) {
		other := usual.Fork(kernel.Options{Seed: 1, OtherPicks: true})
		usual.Converge(config)
		other.Converge(config)
		if differences := other.Differences(usual); len(differences) > 0 {
			t.Errorf("what the cloud picked counts as a difference: %q", differences)
		}
		picked := lists.Without(usual.addresses(), chosen...)
		if len(picked) == 0 {
			t.Fatal("the cloud picked no address")
		}
		if repeated := lists.Among(other.addresses(), picked); len(repeated) > 0 {
			t.Errorf("both runs picked %q", repeated)
		}
	})
}

func (b *Bed) addresses() (all []string) {
	for _, object := range kernel.Objects(b.Sim.Projects()) {
		all = append(all, object.Addresses...)
	}
	return all
}
