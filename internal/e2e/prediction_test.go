//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/rehearse"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web"
)

// production is a simulator that stands for the user's real cloud, with the state in their directory.
type production struct {
	*user
	server  *web.Server
	session *engine.Session
	// flags are for rehearse.
	flags []string
}

// officialProviders is a folder of other builds to predict, in place of Settle's.
var officialProviders = os.Getenv("SETTLE_TEST_OFFICIAL")

func (u *user) produces() *production { return u.producesFrom("") }

// producesFrom starts with the cloud in a simulator's data folder, if one is named.
func (u *user) producesFrom(data string) *production {
	const speed = 200
	options := kernel.Options{Speed: speed, Seed: 7, DataDir: data}
	p := &production{user: u}
	binaries := ownProviders()
	var err error
	if officialProviders != "" {
		const lastDayOfV168 = "2026-08-17"
		options.APIDate, _ = kernel.ParseAPIDate(lastDayOfV168)
		p.flags = []string{"--providers", officialProviders, "--api-date", lastDayOfV168}
		binaries, err = engine.BinariesIn(officialProviders)
		must(u.t, err)
	}
	p.server, err = web.Start(web.Config{Options: options})
	must(u.t, err)
	u.t.Cleanup(func() { _ = p.server.Close() })
	u.installsFrom(u.t.TempDir())
	u.env = append(u.env, p.server.Environment()...)
	wiring, err := engine.Wire(u.t.TempDir(), u.engine, binaries, u.env)
	must(u.t, err)
	p.session = &engine.Session{Engine: u.engine, Wiring: wiring, Dir: u.dir, Env: u.env}
	if officialProviders != "" { // Some of IONOS's clients would go to the real hosts.
		p.session.Env = slices.Concat(u.env, p.server.ProxyEnvironment(), []string{"IONOS_ALLOW_INSECURE=true"})
	}
	return p
}

func (u *user) rehearse(args ...string) *process {
	return u.settle(append([]string{"rehearse", "--engine", u.engine.Path, "--speed", fast}, args...)...)
}

func (p *process) report() (report rehearse.Report) {
	p.t.Helper()
	if p.code(); json.Unmarshal([]byte(p.stdout.String()), &report) != nil {
		p.t.Fatalf("%q printed no report:\n%s", p.cmd.Args, p.text())
	}
	return report
}

// outcome is what a rehearsal and a real apply must agree on.
type outcome struct {
	Applies, Converges bool
	Changes, Effects   []string
}

// Addresses and ids that a cloud picks during the apply differ between the twin and production.
var pickedInApply = regexp.MustCompile(`\d{7,}|[0-9a-f-]{36}`)

func outcomeOf(report rehearse.Report) outcome {
	// Which servers outlive their firewall in a destroy is a race, in production too.
	isRace := func(e rehearse.Effect) bool {
		isGone := func(other rehearse.Effect) bool { return other.Object == e.Object && other.Detail == "is deleted" }
		return e.Kind == rehearse.Exposure && e.Seconds != nil && slices.ContainsFunc(report.Effects, isGone)
	}
	report.Effects = slices.DeleteFunc(slices.Clone(report.Effects), isRace)
	return outcome{
		report.Applies, report.Converges,
		lists.Each(report.Changes, func(c rehearse.Change) string { return c.Action + " " + c.Address }),
		slices.Sorted(slices.Values(lists.Each(report.Effects, func(e rehearse.Effect) string {
			return pickedInApply.ReplaceAllString(
				fmt.Sprintf("%s: %s %s, ends: %t", e.Kind, e.Object, e.Detail, e.Seconds != nil), "*")
		}))),
	}
}

func (p *production) moment() rehearse.Moment {
	state, err := engine.ReadState(filepath.Join(p.dir, "terraform.tfstate"))
	must(p.t, err)
	return rehearse.Moment{Projects: p.server.Sim.Projects(), State: state}
}

// apply changes production, and reports as a rehearsal would.
func (p *production) apply(args ...string) outcome {
	p.t.Helper()
	sim, ctx := p.server.Sim, p.t.Context()
	_, err := p.session.Output(ctx, "init")
	must(p.t, err)
	before, first, work := p.moment(), sim.EventCount(), &rehearse.Work{}
	p.session.Watch = func(event engine.Event) { work.Note(event, sim.Now()) }
	result, err := p.session.Stream(ctx, "apply", append(args, "-auto-approve")...)
	must(p.t, err)
	p.session.Watch = nil
	must(p.t, sim.Advance(time.Minute))
	report := rehearse.Report{Applies: len(result.Errors) == 0, Changes: rehearse.ChangesOf(result)}
	report.Effects = rehearse.Observe(before, p.moment(), sim.Events(first), work, sim.Options().Speed)
	if report.Applies {
		plan, err := p.session.Stream(ctx, "plan", args...)
		must(p.t, err)
		report.Converges = len(plan.Errors)+len(rehearse.ChangesOf(plan)) == 0
	}
	return outcomeOf(report)
}

// comesTrue rehearses the directory as it is, then applies it, and compares.
func (p *production) comesTrue(step string, destroy bool) {
	p.t.Helper()
	flags, args := append([]string{"--json"}, p.flags...), []string(nil)
	if destroy {
		flags, args = append(flags, "--destroy"), []string{"-destroy"}
	}
	requests := p.server.Sim.Requests()
	predicted := outcomeOf(p.rehearse(flags...).report())
	if writes := lists.Where(p.server.Sim.Trace(requests), kernel.Entry.IsWrite); len(writes) > 0 {
		p.t.Errorf("%s: the rehearsal wrote to production: %v", step, writes)
	}
	diff := cmp.Diff(p.apply(args...), predicted)
	if p.t.Logf("prediction of %s came true: %t (%d effects)", step, diff == "", len(predicted.Effects)); diff != "" {
		p.t.Errorf("%s: (-production +predicted)\n%s", step, diff)
	}
}

// use makes a directory's configuration the user's.
func (p *production) use(dir string) {
	old, _ := filepath.Glob(filepath.Join(p.dir, "*.tf"))
	for _, file := range append(old, filepath.Join(p.dir, "expect.json")) {
		must(p.t, os.RemoveAll(file))
	}
	must(p.t, os.CopyFS(p.dir, os.DirFS(dir)))
}

func TestPredictionsComeTrueForTheCases(t *testing.T) {
	t.Parallel()
	cases := []string{"testdata/cases/founding-primary-ip-handover", "testdata/cases/ionos-move-and-delete"}
	if full() {
		cases = []string{"testdata/cases/*"}
	}
	for _, pattern := range cases {
		for _, dir := range directories(t, pattern) {
			t.Run(filepath.Base(dir), func(t *testing.T) {
				p := newUser(t).produces()
				versions, _ := filepath.Glob(filepath.Join(dir, "[0-9]"))
				for _, version := range versions {
					p.use(version)
					p.comesTrue("version "+filepath.Base(version), false)
				}
			})
		}
	}
}

func TestTheTwinOfAnExamplePlansAsItsSource(t *testing.T) {
	t.Parallel()
	for _, name := range some("hetzner-web", "hetzner-cluster", "ionos-classroom", "ionos-kubernetes") {
		t.Run(name, func(t *testing.T) {
			p := newUser(t).produces()
			p.copyIn("examples/" + name)
			p.apply()
			p.comesTrue("no change", false)
			p.comesTrue("the destroy", true)
		})
	}
}

// knobs are the choices in a configuration that a random change turns.
var knobs = [][]string{
	{`"cx23"`, `"cx33"`}, {`"debian-13"`, `"ubuntu-24.04"`}, {`"443"`, `"22"`}, {`"0.0.0.0/0"`, `"192.0.2.0/24"`},
	{"1", "0"}, {"true", "false"}, {`"10.0.1.5"`, `"10.0.1.6"`}, {`"a"`, `"b"`}, {"false", "true"},
}

const turnable = providers + `
resource "hcloud_network" "n" {
  name              = "n"
  ip_range          = "10.0.0.0/16"
  delete_protection = %[9]s
}
resource "hcloud_network_subnet" "s" {
  network_id   = hcloud_network.n.id
  type         = "cloud"
  network_zone = "eu-central"
  ip_range     = "10.0.1.0/24"
}
resource "hcloud_firewall" "f" {
  name = "f"
  rule {
    direction  = "in"
    protocol   = "tcp"
    port       = %[3]s
    source_ips = [%[4]s]
  }
}
resource "hcloud_server" "s" {
  name         = "s"
  server_type  = %[1]s
  image        = %[2]s
  location     = "fsn1"
  keep_disk    = true
  firewall_ids = [hcloud_firewall.f.id]
  labels       = { tier = %[8]s }
  public_net { ipv6_enabled = %[6]s }
  network {
    subnet_id = hcloud_network_subnet.s.id
    ip        = %[7]s
  }
}
resource "hcloud_volume" "v" {
  count     = %[5]s
  name      = "v"
  size      = 10
  server_id = hcloud_server.s.id
}`

func TestPredictionsComeTrueForRandomChanges(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds()) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p, random, chosen := newUser(t).produces(), rand.New(rand.NewPCG(seed, 1)), make([]int, len(knobs))
			write := func() string {
				values := make([]any, len(knobs))
				for i, choices := range knobs {
					values[i] = choices[chosen[i]]
				}
				p.write("main.tf", fmt.Sprintf(turnable, values...))
				return strings.TrimSpace(fmt.Sprintln(values...))
			}
			write()
			p.apply()
			for range 3 {
				for _, knob := range random.Perm(len(knobs))[:2] {
					chosen[knob] = 1 - chosen[knob]
				}
				p.comesTrue(write(), false)
			}
		})
	}
}
