//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/rehearse"
	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web"
)

// byHand makes an object in production that no state holds.
func (p *production) byHand(collection, body string) {
	p.post(sim.HcloudPath+"/"+collection, body)
}

func (p *production) post(path, body string) {
	request, err := http.NewRequest(http.MethodPost, p.server.URL+path, strings.NewReader(body))
	must(p.t, err)
	request.Header.Set("Authorization", "Bearer "+web.Token)
	response, err := http.DefaultClient.Do(request)
	must(p.t, err)
	defer response.Body.Close()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode >= http.StatusMultipleChoices {
		p.t.Fatalf("making %s: %s", body, answer)
	}
}

func TestTheExampleIsRehearsedWithNoAccount(t *testing.T) {
	u := newUser(t)
	u.realWorld()
	u.copyIn("examples/rehearsal")
	u.rehearse("--base", "before", "--fail-on", "Data-Loss", "after").exits(
		1,
		`^The apply will succeed. Its worst effect is data-loss: server "web-0" and 2 more like it`,
		`Monthly cost: from [\d.]+ to [\d.]+ EUR \(\+3.00\)`,
		`downtime +server "db": is off for about \d+ .* \(hcloud_server.db\)`,
		`address-change +server "web-0" and 2 more like it: a public address changes \(hcloud_server.web\)`,
		`keep_disk`,
		`create_before_destroy`,
		`hcloud_primary_ip`,
	)
}

func TestEachKindOfEffectIsObserved(t *testing.T) {
	p := newUser(t).produces()
	firewall := func(selector, source string) string {
		return fmt.Sprintf(`resource "hcloud_firewall" "f" {
  name = "f"
  apply_to { label_selector = %q }
  rule {
    direction  = "in"
    protocol   = "tcp"
    port       = "5432"
    source_ips = [%q]
  }
}
`, selector, source)
	}
	const volume = "resource \"hcloud_volume\" \"v\" {\n name = \"v\"\n size = 10\n location = \"fsn1\"\n}\n"
	db := func(more ...string) string { return providers + server("db", append(more, `keep_disk = true`)...) }
	p.write("main.tf", db(`labels = { role = "db" }`)+volume+firewall("role=db", "192.0.2.0/24"))
	p.byHand("servers", `{"name": "by-hand", "server_type": "cx23", "image": "debian-13", "labels": {"role": "other"}}`)
	p.apply()
	must(t, p.server.Sim.SetAccess(kernel.ProjectID(web.Token), kernel.AccessRead))

	p.write("main.tf", db(`labels = { role = "db", team = "a" }`)+volume+firewall("role=db", "192.0.2.0/24"))
	p.rehearse("--fail-on", "downtime,data-loss,exposure,address-change,collateral").exits(0, `puts nothing at risk`,
		`1 updated`)

	p.write("main.tf",
		db(`labels = { role = "db" }`, "public_net { ipv6_enabled = false }")+firewall("role", "0.0.0.0/0"))
	report := p.rehearse("--json").exits(0).report()
	got := lists.Each(report.Effects, func(e rehearse.Effect) string {
		return fmt.Sprintf("%s %s by %s, timed: %t", e.Kind, e.Object, e.Address, e.Seconds != nil)
	})
	want := []string{
		`data-loss volume "v" by hcloud_volume.v, timed: false`,
		`downtime server "db" by hcloud_server.db, timed: true`,
		`exposure server "db" by hcloud_firewall.f, timed: false`,
		`address-change server "db" by hcloud_server.db, timed: false`,
		`collateral server "by-hand" by hcloud_firewall.f, timed: false`,
	}
	if diff := cmp.Diff(want, got); diff != "" || *report.MonthlyCost.After >= *report.MonthlyCost.Before {
		t.Errorf("%s\nthe cost goes from %v to %v", diff, *report.MonthlyCost.Before, *report.MonthlyCost.After)
	}
}

func TestAnApplyThatStopsHalfWayIsForetold(t *testing.T) {
	p := newUser(t).produces()
	p.byHand("networks", `{"name": "taken", "ip_range": "10.0.0.0/8"}`)
	p.write(
		"main.tf",
		providers+network("first", "first")+network("second", "taken", "depends_on = [hcloud_network.first]")+
			network("third", "third", "depends_on = [hcloud_network.second]"),
	)
	p.rehearse("--markdown").exits(1, `stop half-way`, `failed: create hcloud\\_network.second`,
		`not started: create hcloud\\_network.third`, `done: create hcloud\\_network.first`)
}

// spyOnEngine replaces the user's engine by one that also logs, for each apply, all that it could read.
func (u *user) spyOnEngine() (log string) {
	log, spy := filepath.Join(u.home, "spied"), filepath.Join(u.home, "spy")
	script := fmt.Sprintf(
		"#!/bin/sh\nif [ \"$1\" = apply ]; then { echo \"$@\"; env; cat *.tf *.tfvars; } >> '%s'; fi\nexec '%s' \"$@\"\n",
		log,
		u.engine.Path,
	)
	must(u.t, os.WriteFile(spy, []byte(script), 0o700))
	u.engine.Path = spy
	return log
}

func TestRehearsalOnlyReadsAndKeepsSecrets(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		p := u.produces()
		otherToken, password := strings.Repeat("O", 64), "hunter2-hunter2"
		config := providers + `
variable "other_token" { sensitive = true }
variable "password" { sensitive = true }
provider "hcloud" {
  alias = "other"
  token = var.other_token
}
resource "terraform_data" "secret" { input = var.password }
` + network("a", "same") + network("b", "same", "provider = hcloud.other") + server("web")
		u.write("main.tf", config, "terraform.tfvars",
			fmt.Sprintf("other_token = %q\npassword = %q\n", otherToken, password))
		p.apply()
		// The state moves to a remote backend.
		state := u.read("terraform.tfstate")
		backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if fmt.Fprint(w, state); r.Method != http.MethodGet {
				t.Errorf("the backend got %s", r.Method)
			}
		}))
		t.Cleanup(backend.Close)
		must(t, os.Remove(filepath.Join(u.dir, "terraform.tfstate")))
		u.write(
			"backend.tf",
			fmt.Sprintf("terraform {\n backend \"http\" {\n address = %q\n lock_address = %[1]q\n}\n}", backend.URL),
			"main.tf",
			strings.Replace(config, `name = "web"`,
				`name = "web"`+"\nlabels = { leak = \"${nonsensitive(var.password)}!\" }", 1),
		)
		spied, before, requests := u.spyOnEngine(), tree(t, u.dir), p.server.Sim.Requests()

		run := u.rehearse("--save", "../twin").exits(1, `hcloud_server.web`, `sensitive value`)
		seen, err := os.ReadFile(spied)
		must(t, err)
		if strings.Contains(run.text()+string(seen), otherToken) || strings.Contains(run.text(), password) {
			t.Errorf("a secret is in the report or reached the engine:\n%s\n%s", run.text(), seen)
		}
		if info, err := os.Stat(filepath.Join(u.dir, "../twin")); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("the saved twin: %v, %v", info, err)
		}
		if writes := lists.Where(p.server.Sim.Trace(requests), kernel.Entry.IsWrite); len(writes) > 0 {
			t.Errorf("production got %v", writes)
		}
		if diff := cmp.Diff(before, tree(t, u.dir)); diff != "" {
			t.Errorf("the user's files changed:\n%s", diff)
		}

		u.env = engine.Without(u.env, "HCLOUD_TOKEN")
		u.write("main.tf", config)
		requests = p.server.Sim.Requests()
		if u.rehearse("--from", "../twin").exits(0, `nothing to change`); p.server.Sim.Requests() != requests {
			t.Error("a saved twin needs no request")
		}
		u.leftNothing()
	})
}

func TestRehearsalFollowsTheWorkspaceAndKeepsOtherProvidersValues(t *testing.T) {
	p := newUser(t).produces()
	const tail = "resource \"hcloud_network\" \"n\" {\n name = \"${terraform.workspace}-%s\"\n ip_range = \"10.0.0.0/16\"\n}\n"
	p.write("main.tf", providers+fmt.Sprintf(tail, "real-id-real-zone"))
	p.session.Env = append(p.session.Env, "TF_WORKSPACE=staging")
	_, err := p.session.Stream(t.Context(), "apply", "-auto-approve")
	must(t, err)
	const file = "terraform.tfstate.d/staging/terraform.tfstate"
	other := func(mode, attributes string) string {
		return fmt.Sprintf(
			`{"mode": %q, "type": "dns_record", "name": "r", "provider": "provider[\"%s/hashicorp/dns\"]",
		  "instances": [{"schema_version": 2, "attributes": {%s}}]},`,
			mode,
			map[string]string{
				engine.OpenTofu: engine.Hosts[0], engine.Terraform: engine.Hosts[1]}[p.engine.Name],
			attributes,
		)
	}
	records := other("managed", `"id": "real-id", "ttl": 300, "values": ["a"], "unread": true`) +
		other("data", `"zone": "real-zone"`)
	state := regexp.MustCompile(`"resources": ?\[`).ReplaceAllLiteralString(p.read(file), `"resources": [`+records)
	const record = "resource \"dns_record\" \"r\" {\n ttl = \"300\"\n values = [\"a\"]\n}\n" +
		"data \"dns_record\" \"r\" {}\n"
	p.write(file, state, ".terraform/environment", "staging",
		"main.tf", providers+record+fmt.Sprintf(tail, "${dns_record.r.id}-${data.dns_record.r.zone}"))
	p.rehearse().exits(0, `nothing to change`, `dns_record.r: values from the state`)
}

func TestRehearsalOfAGitRevision(t *testing.T) {
	u := newUser(t)
	git := func(args ...string) {
		u.start("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).exits(0)
	}
	const module = "variable \"name\" {}\nmodule \"m\" { source = \"../m\" }"
	u.write("infra/main.tf", module, "m/main.tf", providers+server("web"), ".gitignore", "*.tfvars",
		"infra/terraform.tfvars", `name = "x"`)
	git("init")
	git("add", ".")
	git("commit", "-m", "first")
	u.write("m/main.tf", providers)
	before := tree(t, u.dir)
	u.rehearse("--base", "HEAD", "infra").exits(0, `server "web": is deleted for good \(module.m.hcloud_server.web\)`)
	u.rehearse("--base", "--help", "infra").exits(2, `--base --help is neither a directory nor a commit`)
	if diff := cmp.Diff(before, tree(t, u.dir)); diff != "" {
		t.Errorf("the repository changed:\n%s", diff)
	}
}

func TestBadInputToARehearsal(t *testing.T) {
	p := newUser(t).produces()
	p.write("main.tf", providers+network("a", "a"), "newer", `{"format": "settle-twin", "version": 2, "projects": 1}`,
		"cut", `{"format": "settle-twin", "vers`)
	p.apply()
	p.rehearse("--from", "newer").exits(2, `from a newer Settle`)
	p.rehearse("--from", "cut").exits(2, `cut short or damaged`)
	p.rehearse("--from", "terraform.tfstate").exits(2, `is not a twin`)
	p.rehearse("--state", "cut").exits(2, `reading the state`)
	p.rehearse("--fail-on", "outage").exits(2, `no kind of effect: use any of data-loss`)
	p.rehearse("--allow-side-effects").exits(2, `needs --base`)
	p.env = append(p.env, "HCLOUD_TOKEN="+realToken)
	p.rehearse().exits(2, `the state is of another project: .*hcloud_network.a`)
	must(t, p.server.Sim.SetAccess(kernel.ProjectID(realToken), kernel.AccessNone))
	p.rehearse().exits(2, `the API refused the token`)
	p.env = engine.Without(p.env, "HCLOUD_TOKEN")
	p.rehearse().exits(2, `cannot log in: no credentials: no API token`, `--base or --from`)
}

func TestInterruptEndsARehearsal(t *testing.T) {
	p := newUser(t).produces()
	p.write("main.tf", providers+server("web"))
	before := tree(t, p.dir)
	run := p.rehearse("--speed", "0.01")
	run.until("a provider ran", func() bool { return strings.Contains(p.processes(), "terraform-provider-hcloud") })
	must(t, run.signalGroup(syscall.SIGINT))
	run.exits(130, `interrupted`)
	if diff := cmp.Diff(before, tree(t, p.dir)); diff != "" {
		t.Errorf("the user's files changed:\n%s", diff)
	}
	p.leftNothing()
}
