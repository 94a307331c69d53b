//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/hcltext"
	"github.com/settle/settle/simtest"
)

// workload is a configuration to interrupt, with the writes that its apply sends at least.
type workload struct {
	name, dir, variables string
	writes               int
}

var workloads = []workload{
	{"fleet", "testdata/workloads/fleet", "n = 5", 25},
	{"web", "examples/hetzner-web", "", 15},
	{"classroom", "testdata/cases/founding-classroom/1", "", 15},
}

func (u *user) take(w workload) {
	u.copyIn(w.dir)
	u.write("test.auto.tfvars", w.variables)
}

// interrupted starts an apply and returns it once a number of writes, drawn from the seed, have arrived.
func (u *user) interrupted(w workload, seed int) (*simtest.Sim, *process) {
	sim := u.cloud(simtest.Speed(100), simtest.Seed(uint64(seed)))
	u.take(w)
	u.run("", "init").exits(0)
	moment := 1 + rand.New(rand.NewPCG(uint64(seed), 0)).IntN(w.writes)
	apply := u.run("", "apply", "-auto-approve", "-no-color")
	apply.until(fmt.Sprintf("write %d", moment), func() bool {
		return len(slices.DeleteFunc(sim.Requests(), func(r simtest.Request) bool { return !r.IsWrite() })) >= moment
	})
	return sim, apply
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

func (u *user) state() *engine.State {
	u.t.Helper()
	state, err := engine.ReadState(filepath.Join(u.dir, "terraform.tfstate"))
	must(u.t, err)
	return state
}

func (u *user) orphans() *process { return u.settle("orphans", "--engine", u.engine.Path) }

func TestOneSignalLosesNothing(t *testing.T) {
	t.Parallel()
	ways := []struct {
		name string
		send func(*process) error
	}{
		{"SIGINT to the group", func(p *process) error { return p.signalGroup(syscall.SIGINT) }},
		{"SIGTERM to the group", func(p *process) error { return p.signalGroup(syscall.SIGTERM) }},
		{"SIGINT to settle", func(p *process) error { return p.cmd.Process.Signal(syscall.SIGINT) }},
		{"SIGTERM to settle", func(p *process) error { return p.cmd.Process.Signal(syscall.SIGTERM) }},
	}
	for i, w := range workloads {
		for seed := range max(seeds(), len(some(ways...))) {
			way := ways[(i+seed)%len(ways)]
			t.Run(fmt.Sprintf("%s/%d/%s", w.name, seed, way.name), func(t *testing.T) {
				u := newUser(t)
				sim, apply := u.interrupted(w, seed)
				must(t, way.send(apply))
				// The apply may have been all but done.
				if code := apply.code(); code > 1 || strings.Contains(apply.text(), "Two interrupts") {
					t.Fatalf("exit code %d:\n%s", code, apply.text())
				}
				// Whatever were outside the state would be made again, and left by the destroy.
				u.run("", "apply", "-auto-approve", "-no-color").exits(0)
				u.converged(sim)
			})
		}
	}
}

func TestOrphansRecoverAKilledApply(t *testing.T) {
	t.Parallel()
	for _, w := range workloads {
		for seed := range seeds() {
			t.Run(fmt.Sprintf("%s/%d", w.name, seed), func(t *testing.T) {
				u := newUser(t)
				if !u.engine.AtLeast("1.5") {
					t.Skipf("%s has no import block", u.engine)
				}
				sim, apply := u.interrupted(w, seed)
				must(t, apply.signalGroup(syscall.SIGKILL))
				apply.code()
				for round := 1; ; round++ {
					u.write("imports.tf", "")
					imports := u.orphans().exits(0).stdout.String()
					u.write("imports.tf", imports)
					again := u.run("", "apply", "-auto-approve", "-no-color")
					if again.code() == 0 {
						break
					}
					if round == 3 {
						t.Fatalf("three rounds did not converge:\n%s\n%s", imports, again.text())
					}
				}
				if more := u.orphans().exits(0).stdout.String(); more != "" {
					t.Errorf("orphans are left:\n%s", more)
				}
				u.converged(sim)
			})
		}
	}
}

func TestOrphansKeepNamesAsTextAndChangeNothing(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		sim := u.cloud()
		u.write("main.tf", providers+network("a", markup, "for_each = toset(["+hcltext.Quote(markup+"\n")+"])"))
		u.run("", "init").exits(0)
		post(t, sim, "/networks", fmt.Sprintf(`{"name": %q, "ip_range": "10.0.0.0/16", "labels": {"by": "hand"}}`, markup))
		files, requests := tree(t, u.dir), len(sim.Requests())
		imports := u.orphans().exits(0, `(?m)^# .*As planned: ip_range, name`, `(?m)^# Differs: labels`, `id = "`+sim.Objects()[0].ID+`"`).stdout.String()
		if diff := cmp.Diff(files, tree(t, u.dir)); diff != "" || slices.ContainsFunc(sim.Requests()[requests:], simtest.Request.IsWrite) {
			t.Errorf("orphans changed something:\n%s", diff)
		}
		if u.write("imports.tf", imports); u.engine.AtLeast("1.5") {
			u.run("", "apply", "-auto-approve").exits(0, `1 imported, 0 added`)
		}
	})
}

func TestOrphansChooseNothingDoubtful(t *testing.T) {
	u := newUser(t)
	sim := u.cloud()
	u.write("main.tf", providers+network("a", "twice", "count = 2"))
	u.run("", "init").exits(0)
	post(t, sim, "/networks", `{"name": "twice", "ip_range": "10.0.0.0/16"}`)
	p := u.orphans().exits(1, `fits each of hcloud_network.a\[0\], hcloud_network.a\[1\]`)
	if strings.Contains(p.stdout.String(), "import {") {
		t.Errorf("it chose:\n%s", p.stdout.String())
	}
}

func TestHopelessErrorsArePlainAndLoseNothing(t *testing.T) {
	t.Parallel()
	access := func(level string) func(*testing.T, *simtest.Sim) {
		return func(t *testing.T, sim *simtest.Sim) {
			send(t, http.MethodPut, sim.URL+"/_settle/access", "", fmt.Sprintf(`{"token": %q, "access": %q}`, sim.Token, level))
		}
	}
	for name, c := range map[string]struct {
		spoil func(*testing.T, *simtest.Sim)
		want  string
	}{
		"an API that stays down": {func(t *testing.T, sim *simtest.Sim) { must(t, sim.SetFaults(simtest.Faults{Refuse: 1})) }, `50[23]|unavailable`},
		"a wrong token":          {access("none"), `token`},
		"a read-only token":      {access("read"), `read.?only`},
		"a used-up quota": {func(_ *testing.T, sim *simtest.Sim) {
			sim.SetConditions(simtest.Conditions{Quotas: map[string]int{"network": 1}})
		}, `limit|quota`},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			sim := u.cloud(simtest.Speed(200))
			u.write("main.tf", providers+network("a", "a"))
			u.run("", "init").exits(0)
			u.run("", "apply", "-auto-approve").exits(0)
			before := u.state().Instances
			c.spoil(t, sim)
			u.write("more.tf", network("b", "b"))
			u.run("", "apply", "-auto-approve", "-no-color").exits(1, `(?is)Error: .*(`+c.want+`)`)
			if after := u.state().Instances; len(after) != 1 || after[0].Text("id") != before[0].Text("id") || after[0].Unsound {
				t.Errorf("the state was %v, and is %v", before, after)
			}
		})
	}
}

func post(t *testing.T, sim *simtest.Sim, path, body string) {
	t.Helper()
	send(t, http.MethodPost, sim.HcloudEndpoint+path, sim.Token, body)
}

func send(t *testing.T, method, url, token, body string) {
	t.Helper()
	must(t, trySend(method, url, token, body))
}

func trySend(method, url, token, body string) error {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s %s answered %s", method, url, answer.Status)
	}
	return nil
}
