//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/export"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
	"github.com/settle/settle/internal/tfkit"
)

func ownProviders() engine.Binaries {
	return engine.Binaries{engine.Hcloud.Official(): binary, engine.Ionoscloud.Official(): binary}
}

// build applies the directory with Settle's providers, whichever are to import it. A case may mean it to fail.
func (p *production) build(args ...string) (applied bool) {
	p.t.Helper()
	session := *p.session
	var err error
	session.Wiring, err = engine.Wire(p.t.TempDir(), p.engine, ownProviders(), p.env)
	must(p.t, err)
	_, err = session.Output(p.t.Context(), "init")
	must(p.t, err)
	result, err := session.Stream(p.t.Context(), "apply", append(args, "-auto-approve", "-parallelism=50")...)
	must(p.t, err)
	must(p.t, p.server.Sim.Advance(time.Minute))
	return len(result.Errors) == 0
}

func instancesIn(t *testing.T, dir string) []engine.Instance {
	t.Helper()
	state, err := engine.ReadState(filepath.Join(dir, "terraform.tfstate"))
	must(t, err)
	return state.Served()
}

// exports requires that the command's files only import, and that a check builds the same cloud from them.
func (p *production) exports(original []engine.Instance) {
	p.t.Helper()
	dir, sim := filepath.Join(p.t.TempDir(), "exported"), p.server.Sim
	requests := sim.Requests()
	p.settle("export", dir).exits(0)
	// The same again in this process, which tells what the variables stand for.
	getenv := func(name string) string { return engine.Getenv(p.env, name) }
	result, err := export.Run(p.t.Context(), export.Options{Environment: tfkit.Environment{Getenv: getenv}})
	must(p.t, err)
	if len(result.Resources) == 0 {
		p.t.Fatal("nothing was exported")
	}
	testbed.CheckExportedText(p.t, result, sim.Projects())
	for name, content := range result.Files {
		if written, _ := os.ReadFile(filepath.Join(dir, name)); string(written) != string(content) {
			p.t.Errorf("two exports differ in %s", name)
		}
	}
	p.imports(dir, result)
	if writes := lists.Where(sim.Trace(requests), kernel.Entry.IsWrite); len(writes) > 0 {
		p.t.Errorf("the export and its import wrote: %v", writes)
	}
	if officialProviders == "" && original != nil {
		p.rebuilds(result, testbed.VariableValues(result, original), instancesIn(p.t, dir))
	}
}

// imports gives the variables other values than the true ones, as a user would who does not know them.
func (p *production) imports(dir string, result *export.Result) {
	p.t.Helper()
	var values string
	for name, value := range testbed.VariableValues(result, nil) {
		values += name + " = " + testbed.WithValues("var.v", map[string]any{"v": value}, nil) + "\n"
	}
	must(p.t, os.WriteFile(filepath.Join(dir, "terraform.tfvars"), []byte(values), 0o600))
	session := *p.session
	session.Dir = dir
	_, err := session.Output(p.t.Context(), "init")
	must(p.t, err)
	for _, args := range [][]string{{"plan", "-out=plan"}, {"apply", "plan"}, {"plan"}} {
		ran, err := session.Stream(p.t.Context(), args[0], args[1:]...)
		must(p.t, err)
		imported := lists.Where(ran.Changes, func(c engine.Change) bool { return c.Action == "import" })
		if officialProviders != "" && len(args) > 1 { // They fill in what their import leaves null, with no request.
			imported = lists.Where(ran.Changes, func(c engine.Change) bool {
				if c.Action == "update" && args[0] == "plan" {
					p.t.Log("the import updates", c.Resource.Address)
				}
				return c.Action == "import" || c.Action == "update"
			})
		}
		if len(ran.Errors) > 0 || len(imported) < len(ran.Changes) {
			plan, _ := session.Output(p.t.Context(), "plan", "-no-color", "-concise")
			p.t.Fatalf("%s does more than import: %v\n%s", args, ran.Errors, changesIn(string(plan)))
		}
		if len(args) > 1 && args[0] == "plan" && len(imported) != len(result.Resources) {
			p.t.Errorf("the plan imports %d of %d", len(imported), len(result.Resources))
		}
	}
}

// changesIn cuts a printed plan down to what is no plain import.
func changesIn(plan string) string {
	return strings.Join(lists.Where(strings.Split(plan, "\n"), func(line string) bool {
		line = strings.TrimSpace(line)
		return line != "" && strings.ContainsAny(line[:1], "#~+-") && !strings.HasSuffix(line, "will be imported")
	}), "\n")
}

// rebuilds checks an export. A check prints no cloud, so for the comparison it is also applied to an empty one.
func (p *production) rebuilds(result *export.Result, values map[string]any, imported []engine.Instance) {
	p.t.Helper()
	builder := *p.user
	builder.dir, builder.env = p.t.TempDir(), slices.Clone(p.env)
	for name, content := range result.Files {
		if name != "variables.tf" {
			builder.write(name, testbed.WithValues(string(content), values, imported))
		}
	}
	builder.settle("check", "--engine", p.engine.Path, "--speed", "instant", ".").exits(0, `ok +nothing left`)
	builder.write("imports.tf", "")
	other := builder.produces()
	if !other.build() {
		p.t.Fatal("the export cannot be applied to an empty cloud")
	}
	testbed.CheckRebuilt(p.t, other.server.Sim.Projects(), p.server.Sim.Projects())
}

func TestExportOfTheCases(t *testing.T) {
	t.Parallel()
	pattern := "testdata/cases/both-clouds"
	if full() {
		pattern = "testdata/cases/*"
	}
	for _, dir := range directories(t, pattern) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			p, exported := newUser(t).produces(), false
			versions, _ := filepath.Glob(filepath.Join(dir, "[0-9]"))
			for _, version := range versions {
				p.use(version)
				if p.build(); len(kernel.Objects(p.server.Sim.Projects())) > 0 {
					p.exports(instancesIn(t, p.dir))
					exported = true
				}
			}
			if !exported {
				t.Skip("the case makes nothing")
			}
		})
	}
}

func TestExportOfTheExamples(t *testing.T) {
	if t.Parallel(); !full() {
		t.Skip("set SETTLE_TEST_FULL")
	}
	for _, name := range []string{
		"hetzner-web", "hetzner-cluster", "ionos-classroom", "ionos-kubernetes", "rehearsal/before", "rehearsal/after",
	} {
		t.Run(name, func(t *testing.T) {
			p := newUser(t).produces()
			if p.copyIn("examples/" + name); !p.build() {
				t.Fatal("the apply failed")
			}
			p.exports(instancesIn(t, p.dir))
		})
	}
	t.Run("stand-ins", func(t *testing.T) {
		p := newUser(t).producesWithStandIns("examples/stand-ins", "-var=hcloud_token=x", "-var=cloudflare_token=x")
		p.exports(nil) // Its snapshot is of no server, so nothing could build it again.
	})
}

// producesWithStandIns takes the cloud that run --sim leaves for production.
func (u *user) producesWithStandIns(dir string, args ...string) *production {
	u.copyIn(dir)
	u.installsFrom(u.t.TempDir())
	u.run("--sim --speed instant", "init").exits(0)
	u.run("--sim --speed instant", append([]string{"apply", "-auto-approve"}, args...)...).exits(0)
	return u.producesFrom(filepath.Join(u.dir, ".settle", "cloud"))
}

// describingCrossConnects gives each a description, without which the official provider's import crashes.
func describingCrossConnects(config string) string {
	block := regexp.MustCompile(`resource "ionoscloud_private_crossconnect" "\w+" \{([^}]*)\}`)
	return block.ReplaceAllStringFunc(config, func(resource string) string {
		if strings.Contains(resource, "description") {
			return resource
		}
		return strings.NewReplacer("{", "{\ndescription = \"any\"\n", "}", "\n}").Replace(resource)
	})
}

func TestExportOfTheSamples(t *testing.T) {
	if t.Parallel(); !full() {
		t.Skip("set SETTLE_TEST_FULL; the providers' own tests export the samples with no engine")
	}
	for _, provider := range []struct{ name, source, folder string }{
		{"hcloud", "hetznercloud/hcloud", "hetzner"}, {"ionoscloud", "ionos-cloud/ionoscloud", "ionos"},
	} {
		t.Run(provider.name, func(t *testing.T) {
			p := newUser(t).produces()
			samples := testbed.Load(t, provider.name,
				filepath.Join(repository, "internal", provider.folder, "provider/testdata/samples")).Managed(t)
			required := "terraform {\n required_providers {\n " + provider.name + ` = { source = "` + provider.source +
				"\" }\n }\n}\n"
			for _, updated := range []bool{false, true} {
				whole := samples.Whole(updated)
				if officialProviders != "" {
					whole = describingCrossConnects(whole)
				}
				if p.write("main.tf", required+whole); !p.build() {
					t.Fatal("the apply failed")
				}
				p.exports(instancesIn(t, p.dir))
			}
		})
	}
}
