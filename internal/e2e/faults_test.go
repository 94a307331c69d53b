//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/simtest"
)

func TestFaultsEndInTheSameCloud(t *testing.T) {
	t.Parallel()
	for _, w := range some(workloads...) {
		for _, mix := range some("--faults all", "--faults refuse=0.05", "--faults lose=0.05",
			"--faults refuse=0.05,lose=0.05", "--rate-limit 30") {
			for first := 1; first <= seeds(); first += seedsAtOnce {
				t.Run(fmt.Sprint(w.name, "/", mix, "/", first), func(t *testing.T) {
					u := newUser(t)
					u.take(w)
					count := min(seedsAtOnce, seeds()-first+1)
					checked := u.check(
						append(
							strings.Fields(mix), "--seed", strconv.Itoa(first), "--seeds", strconv.Itoa(count), ".",
						)...).exits(
						0,
					)
					last := `ok +nothing left`
					if strings.HasPrefix(mix, "--faults") {
						last = `ok +same cloud as without faults`
					}
					if passed := len(
						regexp.MustCompile(last).FindAllString(checked.stdout.String(), -1),
					); passed != count {
						t.Errorf("%d seeds got to %q, want %d:\n%s", passed, last, count, checked.text())
					}
				})
			}
		}
	}
}

// seedsAtOnce share one run with no faults, and yet end well within the test's patience.
const seedsAtOnce = 5

// Somebody else has applied the same configuration, so every object has a twin. Then
// half of our writes lose their answer.
func TestAStrangersTwinIsNeverAdopted(t *testing.T) {
	trials(t, some(workloads...), seeds(), func(tr trial) {
		tr.apply().exits(0)
		theirs := tr.sim.Objects()
		must(tr.t, os.Remove(filepath.Join(tr.dir, "terraform.tfstate")))
		time.Sleep(2 * time.Second) // The APIs date objects to the second.

		must(tr.t, tr.sim.SetFaults(simtest.Faults{Lose: 0.5}))
		if tr.uniqueNames {
			tr.apply().exits(1, `Nothing was adopted`, `import \{\s+to = hcloud_network.NAME\s+id = "\d+"`)
		} else {
			tr.apply().exits(0, fmt.Sprint(tr.writes, " added"))
		}
		must(tr.t, tr.sim.SetFaults(simtest.Faults{}))
		tr.run("", "destroy", "-auto-approve").exits(0)
		if left := tr.sim.Objects(); !slices.Equal(lists.Each(left, identity), lists.Each(theirs, identity)) {
			tr.t.Errorf("the stranger had %v, and our destroy has left %v", theirs, left)
		}
	})
}

func identity(o simtest.Object) string { return o.Kind + " " + o.ID }

func (tr trial) setAccess(level string) {
	send(tr.t, http.MethodPut, tr.sim.URL+"/_settle/access", "",
		fmt.Sprintf(`{"token": %q, "access": %q}`, tr.sim.Token, level))
}

// Each strikes in the middle of an apply. Once it is over, the next apply converges and a destroy
// leaves nothing, so the state had lost nothing.
func TestHopelessErrorsArePlainAndLoseNothing(t *testing.T) {
	t.Parallel()
	// early is a moment at which slow work has yet to end, and more writes have to follow it.
	early := func(tr trial) *process { return tr.applying(tr.writes / 3) }
	for name, c := range map[string]struct {
		spoil func(trial) *process
		want  string
	}{
		"an API that stays down": {func(tr trial) *process {
			apply := early(tr)
			must(tr.t, tr.sim.SetFaults(simtest.Faults{Refuse: 1}))
			return apply
		}, `has been failing for \d+s`},
		"a wrong token": {func(tr trial) *process {
			defer tr.setAccess("none")
			return early(tr)
		}, `Check the (provider's )?token`},
		"a read-only token": {func(tr trial) *process {
			defer tr.setAccess("read")
			return early(tr)
		}, `read-only`},
		"a used-up quota": {func(tr trial) *process {
			quotas := map[string]int{"server": tr.random.IntN(tr.servers)}
			must(tr.t, tr.sim.SetConditions(simtest.Conditions{Quotas: quotas}))
			return tr.apply()
		}, `limit`},
	} {
		t.Run(name, func(t *testing.T) {
			trials(t, oneForEachCloud(), seeds(), func(tr trial) {
				c.spoil(tr).exits(1, `(?s)Error: .*`+strings.ReplaceAll(c.want, " ", `\s+`))
				must(tr.t, tr.sim.SetFaults(simtest.Faults{}))
				must(tr.t, tr.sim.SetConditions(simtest.Conditions{}))
				tr.setAccess("full")
				tr.apply().exits(0)
				tr.converged(tr.sim)
			})
		})
	}
}

// oneForEachCloud is two of the workloads, or in a full run all.
func oneForEachCloud() []workload {
	if full() {
		return workloads
	}
	return []workload{workloads[0], workloads[2]}
}
