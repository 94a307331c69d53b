//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/simtest"
)

// workload is a configuration to disturb.
type workload struct {
	name, source, variables string
	// writes is how many its apply sends, and servers how many of those it has.
	writes, servers int
	// uniqueNames says whether its cloud refuses a second object of a name.
	uniqueNames bool
}

var workloads = []workload{
	{"fleet", "testdata/workloads/fleet", "n = 5", 30, 5, true},
	{"web", "examples/hetzner-web", "", 17, 2, true},
	{"classroom", "testdata/cases/founding-classroom/1", "", 45, 12, false},
}

// trial is one workload on a cloud of its own, ready to apply.
type trial struct {
	*user
	workload
	seed   int
	random *rand.Rand
	sim    *simtest.Sim
}

// trials runs a test for each of the workloads and seeds.
func trials(t *testing.T, of []workload, seeds int, test func(trial)) {
	t.Parallel()
	for _, w := range of {
		for seed := range seeds {
			t.Run(fmt.Sprint(w.name, "/", seed), func(t *testing.T) {
				u := newUser(t)
				sim := u.cloud(simtest.Speed(100), simtest.Seed(uint64(seed)))
				u.take(w)
				u.run("", "init").exits(0)
				test(trial{u, w, seed, rand.New(rand.NewPCG(uint64(seed), 0)), sim})
			})
		}
	}
}

func (u *user) apply() *process { return u.run("", "apply", "-auto-approve", "-no-color") }

// applying starts an apply, and returns it at a random moment: shortly after one of its first writes.
func (tr trial) applying(writes int) *process {
	moment, pause := 1+tr.random.IntN(writes), time.Duration(tr.random.IntN(30))*time.Millisecond
	apply := tr.apply()
	apply.until(fmt.Sprint("write ", moment), func() bool {
		return len(lists.Where(tr.sim.Requests(), simtest.Request.IsWrite)) >= moment
	})
	time.Sleep(pause)
	return apply
}

func (u *user) take(w workload) {
	u.copyIn(w.source)
	u.write("test.auto.tfvars", w.variables)
}

// converged wants an empty plan, and a destroy that leaves nothing, so no duplicate either.
func (u *user) converged(sim *simtest.Sim) {
	u.t.Helper()
	u.run("", "plan", "-detailed-exitcode", "-no-color").exits(0)
	u.run("", "destroy", "-auto-approve", "-no-color").exits(0)
	if left := sim.Objects(); len(left) > 0 {
		u.t.Errorf("left after the destroy: %v", left)
	}
}
