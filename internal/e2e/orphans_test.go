//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/hcltext"
	"github.com/settle/settle/simtest"
)

func (u *user) orphans() *process { return u.settle("orphans", "--engine", u.engine.Path) }

func TestOrphansRecoverAKilledApply(t *testing.T) {
	trials(t, workloads, seeds(), func(tr trial) {
		if !tr.engine.AtLeast("1.5") {
			tr.t.Skipf("%s has no import block", tr.engine)
		}
		apply := tr.applying(tr.writes)
		if err := apply.signalGroup(syscall.SIGKILL); !errors.Is(err, syscall.ESRCH) {
			must(tr.t, err)
		}
		apply.code()
		for round := 1; ; round++ {
			tr.write("imports.tf", "")
			imports := tr.orphans().exits(0).stdout.String()
			tr.write("imports.tf", imports)
			again := tr.apply()
			if again.code() == 0 {
				tr.t.Logf("converged in round %d", round)
				break
			}
			if round == 3 {
				tr.t.Fatalf("three rounds did not converge:\n%s\n%s", imports, again.text())
			}
		}
		if more := tr.orphans().exits(0).stdout.String(); more != "" {
			tr.t.Errorf("orphans are left:\n%s", more)
		}
		tr.converged(tr.sim)
	})
}

func TestOrphansKeepNamesAsTextAndChangeNothing(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		sim := u.cloud()
		u.write("main.tf", providers+network("a", markup, "for_each = toset(["+hcltext.Quote(markup+"\n")+"])"))
		u.run("", "init").exits(0)
		post(t, sim, "/networks",
			fmt.Sprintf(`{"name": %q, "ip_range": "10.0.0.0/16", "labels": {"by": "hand"}}`, markup))
		files, requests := tree(t, u.dir), len(sim.Requests())
		imports := u.orphans().exits(0, `(?m)^# .*As planned: ip_range, name`, `(?m)^# Differs: labels`,
			`id = "`+sim.Objects()[0].ID+`"`).stdout.String()
		if diff := cmp.Diff(files,
			tree(t, u.dir)); diff != "" ||
			slices.ContainsFunc(sim.Requests()[requests:], simtest.Request.IsWrite) {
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
