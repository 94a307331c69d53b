//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/settle/settle/internal/check"
	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/hcltext"
	"github.com/settle/settle/internal/testbed"
	"github.com/settle/settle/simtest"
)

// One configuration holds every resource and data source of a provider, so one life covers them all.
func TestEveryResourceThroughARealEngine(t *testing.T) {
	t.Parallel()
	for _, p := range []struct{ name, source, folder string }{
		{"hcloud", "hetznercloud/hcloud", "hetzner"}, {"ionoscloud", "ionos-cloud/ionoscloud", "ionos"},
	} {
		t.Run(p.name, func(t *testing.T) {
			u := newUser(t)
			cloud := u.cloud(simtest.Speed(500))
			samples := testbed.Load(t, p.name,
				filepath.Join(repository, "internal", p.folder, "provider/testdata/samples"))
			u.write("providers.tf",
				"terraform {\n required_providers {\n "+p.name+" = { source = \""+p.source+"\" }\n }\n}\n")
			converge := func(config string, pattern string) {
				t.Helper()
				u.write("main.tf", config)
				u.run("", "apply", "-auto-approve", "-no-color").exits(0, pattern)
				u.run("", "plan", "-detailed-exitcode", "-no-color").exits(0)
			}
			u.write("main.tf", samples.Whole(false))
			u.run("", "init").exits(0)
			converge(samples.Whole(false), `[1-9]\d* added, 0 changed, 0 destroyed`)

			// By hand: a destroy from a copy of the state, which the real state does not learn of.
			before := u.read("terraform.tfstate")
			targets := []string{"destroy", "-auto-approve"}
			for _, address := range samples.Subjects() {
				targets = append(targets, "-target="+address)
			}
			u.run("", targets...).exits(0)
			u.write("terraform.tfstate", before)
			planned := u.run("", "plan", "-no-color").exits(0).text()
			for _, address := range samples.Subjects() {
				noticed := regexp.QuoteMeta(address) + ` (will be created|will be updated|must be replaced)`
				if !samples.Lasts(address) && !regexp.MustCompile(noticed).MatchString(planned) {
					t.Errorf("the plan does not notice that %s was deleted", address)
				}
			}
			converge(samples.Whole(false), `[1-9]\d* added`)

			u.importAll()
			converge(samples.Whole(true), `[1-9]\d* changed`)
			u.run("", "destroy", "-auto-approve").exits(0)
			if left := cloud.Objects(); len(left) > 0 {
				t.Errorf("left after the destroy: %v", left)
			}
		})
	}
}

// importAll imports every resource that has one into a copy of the state that lacks them.
func (u *user) importAll() {
	u.t.Helper()
	before := u.read("terraform.tfstate")
	state, err := engine.ParseState([]byte(before))
	must(u.t, err)
	var addresses []string
	var blocks strings.Builder
	for _, instance := range state.Instances {
		if id, importable := check.ImportID(instance.Type, instance.Text); importable {
			addresses = append(addresses, instance.Address)
			blocks.WriteString(hcltext.ImportBlock(instance.Address, id) + "\n")
		}
	}
	emptied, err := state.Without(addresses)
	must(u.t, err)
	u.write("terraform.tfstate", string(emptied), "imports.tf", blocks.String())
	u.run("", "apply", "-auto-approve", "-no-color").exits(0,
		strconv.Itoa(len(addresses))+` imported, 0 added, \d+ changed, 0 destroyed`)
	u.run("", "plan", "-detailed-exitcode", "-no-color").exits(0)
	must(u.t, os.Remove(filepath.Join(u.dir, "imports.tf")))
	u.write("terraform.tfstate", before)
}
