//go:build unix

package e2e

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/check"
	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/lists"
)

// realProviders is a mirror of official providers, under both registries' names.
func realProviders(t *testing.T) string {
	plugins := os.Getenv("SETTLE_TEST_PROVIDERS")
	if plugins == "" {
		t.Skip("SETTLE_TEST_PROVIDERS names no mirror of official providers; .ci/run shows how to make one")
	}
	mirror, official := t.TempDir(), filepath.Join(plugins, "registry.terraform.io")
	programs, err := fs.Glob(os.DirFS(official), "*/*/*/*/terraform-provider-*")
	must(t, err)
	for _, program := range programs {
		for _, host := range engine.Hosts {
			must(t, engine.LinkProgram(filepath.Join(official, program), filepath.Join(mirror, host, program)))
		}
	}
	return mirror
}

// serveModule offers a module with one file for download, and returns its source.
func (u *user) serveModule(content string) string {
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		archive := zip.NewWriter(w)
		file, _ := archive.Create("main.tf") // A broken archive fails the test.
		fmt.Fprint(file, providers, content)
		_ = archive.Close()
	}))
	u.t.Cleanup(registry.Close)
	return registry.URL + "/module.zip"
}

// reachingOut writes live/, in which everything that can reach outside aims at the user's home or at url.
func (u *user) reachingOut(url string) {
	touch := func(name string) string { return "touch " + filepath.Join(u.home, name) }
	u.write(
		"live/main.tf",
		providers+fmt.Sprintf(`
module "packed" { source = %[1]q }
module "json" { source = "../json" }
resource "local_file" "inventory" {
  filename = "%[2]s/written"
  content  = "x"
}
data "external" "program" { program = ["sh", "-c", %[3]q] }
data "http" "lookup" { url = %[4]q }
data "http" "late" {
  url        = %[4]q
  depends_on = [local_file.inventory]
  retry { attempts = 2 }
}
data "tls_certificate" "site" { url = %[4]q }
data "terraform_remote_state" "other" {
  backend = "local"
}
check "remote" {
  data "terraform_remote_state" "scoped" {
    backend = "http"
    config  = { address = %[4]q }
  }
  assert {
    condition     = data.terraform_remote_state.scoped.outputs.name != ""
    error_message = "empty"
  }
}
resource "terraform_data" "plain" {}
output "ok_values" {
  value = data.external.program.result.name != "" && data.http.lookup.status_code == 200
}`, u.serveModule(network("p", "p", "provisioner \"local-exec\" {\n command = \""+touch("packed")+"\"\n}")),
			u.home, touch("external"), url),
		"live/zzzz_override.tf",
		fmt.Sprintf(`
resource "terraform_data" "plain" {
  provisioner "local-exec" {
    when    = destroy
    command = %q
  }
}
data "terraform_remote_state" "other" {
  provider = terraform
  backend  = "http"
  config   = { address = %q }
}`, touch("override"), url),
		"json/main.tf.json",
		fmt.Sprintf(`{
  "data": {"terraform_remote_state": {"s": {"backend": "http", "config": {"address": %q}}}},
  "resource": {"null_resource": {"n": {
    "provisioner": [{"local-exec": {"command": "%s ${data.terraform_remote_state.s.outputs.id}"}}]
  }}}}`, url, touch("json")),
		"json/extra.tofu",
		"resource \"terraform_data\" \"t\" {\n provisioner \"local-exec\" {\n command = \""+touch("tofu")+"\"\n}\n}",
	)
}

func (u *user) homeIsUntouched() {
	u.t.Helper()
	for _, name := range []string{"written", "external", "packed", "override", "json", "tofu", ".ssh"} {
		if _, err := os.Stat(filepath.Join(u.home, name)); err == nil {
			u.t.Errorf("~/%s was written", name)
		}
	}
}

func TestStandInsTouchNothingReal(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		u.reachingOut(u.realWorld())
		before := tree(t, u.dir)
		u.check("live").exits(0, `local_file.inventory: made up, in the shape of its uses \(live/main.tf:\d+\)`,
			`module.packed.hcloud_network.p: local-exec skipped \(modules/packed/main.tf:\d+\)`,
			`module.json.null_resource.n: local-exec skipped`, `terraform_data.plain: local-exec skipped`,
			`remote-state +module.json.data.terraform_remote_state.s`, `passed in .*, with 1[12] stand-ins\n`)
		if diff := cmp.Diff(before, tree(t, u.dir)); diff != "" {
			t.Errorf("the user's files changed:\n%s", diff)
		}
		u.homeIsUntouched()
		u.leftNothing()
	})
}

func TestInstalledProvidersLendOnlyTheirSchemas(t *testing.T) {
	u := newUser(t)
	u.installsFrom(realProviders(t))
	u.reachingOut(u.realWorld())
	u.write("typo/main.tf", "resource \"local_file\" \"f\" {\n filename = \"f\"\n contnet = \"x\"\n}",
		"function/main.tf", `
terraform {
  required_providers {
    local = { source = "hashicorp/local" }
  }
}
output "ok_real" { value = provider::local::direxists("..") && !provider::local::direxists("absent") }`)
	u.check("live").exits(0, `local_file.inventory: made up, with its provider's schema`)
	u.check("typo").exits(2, `"contnet" is not expected here`)
	if u.engine.AtLeast("1.8") {
		u.check("function").exits(0, `passed in [\d.]+s\n`)
	}
	u.homeIsUntouched()
	u.leftNothing()
}

// A provider that is dropped from the configuration is still needed to delete its objects.
func TestRunSimStandsInFromCommandToCommand(t *testing.T) {
	u := newUser(t)
	u.installsFrom(t.TempDir())
	u.reachingOut(u.realWorld())
	const sim = "--sim --speed " + fast
	const skipped = `module.packed.hcloud_network.p: local-exec skipped`
	u.run(sim, "-chdir=live", "apply", "-auto-approve").exits(0, `Stand-ins:`, skipped)
	// The engine always plans to read a check block's data source, so -detailed-exitcode would give 2.
	u.run(sim, "-chdir=live", "plan", "-no-color").exits(0, `0 to add, 0 to change, 0 to destroy|No changes`, skipped)
	must(t, os.WriteFile(filepath.Join(u.home, "written"), []byte("mine"), 0o600))
	u.write("live/main.tf", providers, "live/zzzz_override.tf", "")
	u.run(sim, "-chdir=live", "apply", "-auto-approve").exits(0, `local_file.inventory: Destruction complete`)
	must(t, os.Remove(filepath.Join(u.home, "written")))
	u.homeIsUntouched()
}

func TestTheExampleWithStandInsIsReportedInEveryForm(t *testing.T) {
	u := newUser(t)
	u.copyIn("examples/stand-ins")
	p := u.check("--json", "--junit", "junit.xml", "--html", "report.html", ".").exits(0, `with 6 stand-ins\n`)
	var report check.Report
	must(t, json.Unmarshal([]byte(p.stdout.String()), &report))
	got := lists.Each(report.Runs[0].StandIns,
		func(s standin.StandIn) string { return string(s.Kind) + " " + s.Subject })
	want := []string{
		"provisioner hcloud_server.web", "object cloudflare_dns_record.www", "object data.cloudflare_zone.site",
		"object local_file.inventory", `assumed ssh key "deploy"`, `assumed x86 image with labels "role=web"`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, file := range []string{"junit.xml", "report.html"} {
		if !strings.Contains(u.read(file), "remote-exec skipped") {
			t.Errorf("%s lists no stand-in", file)
		}
	}
}

func TestSkippedProvisionersKeepTheirOrder(t *testing.T) {
	u := newUser(t)
	u.write("main.tf", `
resource "time_sleep" "first" { create_duration = "200s" }
resource "time_static" "before" { depends_on = [time_sleep.first] }
resource "terraform_data" "script" {
  provisioner "local-exec" { command = "echo ${time_static.before.unix}" }
}
resource "time_static" "after" { depends_on = [terraform_data.script] }
output "ok_order" { value = time_static.after.unix >= time_static.before.unix }`)
	u.check(".").exits(0)
}

const givenSubject = `
variable "tier" {}
variable "sizes" { type = list(number) }
module "site" {
  source   = "./site"
  for_each = toset(["a", "b"])
}
data "http" "release" { url = "https://releases.example.com" }
data "aws_ssm_parameter" "pair" { name = "pair" }
output "version" { value = regex("^v(\\d+)", data.http.release.response_body) }
output "second" { value = regex("=(.*)", data.aws_ssm_parameter.pair.value) }
output "ok_given" { value = var.tier == "gold" && module.site["a"].zone == "one" && module.site["b"].zone == "all" }
`

func TestWhatCannotBeGuessedIsAskedForAndTaken(t *testing.T) {
	u := newUser(t)
	u.write("main.tf", givenSubject, "site/main.tf",
		"data \"dns_zone\" \"z\" {}\noutput \"zone\" { value = data.dns_zone.z.name }")
	u.check(".").exits(2, `(?s)settle.hcl:\s+variables \{\n  tier  = ""\n  sizes = \[0\]\n\}`)
	const variables = "\ufeffvariables {\r\n  tier = \"gold\"\r\n  sizes = [1]\r\n}\r\n"
	u.write("settle.hcl", variables)
	u.check(".").exits(2, `(?s)override_data \{\n  target = data.aws_ssm_parameter.pair\n  values = \{\n    value = `+
		`.*target = data.http.release\n  values = \{\n    response_body = `)
	override := func(target, values string) string {
		return fmt.Sprintf("override_data {\n  target = %s\n  values = { %s }\n}\n", target, values)
	}
	u.write("given.hcl", variables+override("data.http.release", `response_body = "v2"`)+
		override("data.aws_ssm_parameter.pair", `value = "a=b"`)+
		override(`module.site["a"].data.dns_zone.z`,
			`name = "one"`)+override("module.site.data.dns_zone.z", `name = "all"`))
	u.check("--given", "given.hcl", ".").exits(0, `data.http.release: values from given.hcl`)
	u.write("settle.hcl", "variables {\n  teir = 1\n}\n"+override("data.dns_zone.z", ""))
	u.check(".").exits(2, `settle.hcl:2: the configuration declares no variable teir`,
		`settle.hcl:5: the target data.dns_zone.z matches nothing: did you mean module.site.data.dns_zone.z\?`)
}

func TestAnExistingConfigurationServesAsRemoteState(t *testing.T) {
	u := newUser(t)
	u.write("base/main.tf", providers+"variable \"name\" {}\n"+strings.Replace(network("n", "x"), `"x"`, "var.name", 1)+
		`output "network_id" { value = hcloud_network.n.id }`,
		"app/main.tf", providers+`
data "terraform_remote_state" "base" {
  backend = "s3"
  config  = { bucket = "states", key = "base" }
}
data "hcloud_network" "n" { id = data.terraform_remote_state.base.outputs.network_id }
resource "hcloud_network_subnet" "s" {
  network_id   = data.hcloud_network.n.id
  type         = "cloud"
  network_zone = "eu-central"
  ip_range     = "10.0.1.0/24"
}
output "ok_shared" { value = data.hcloud_network.n.name == "shared" }`)
	u.check("--existing", "base", "--var", "name=shared", "app").
		exits(0, `existing base .* 1 created`, `the outputs of base`,
			`ok +nothing left`)
	u.check("app").exits(1, `output.ok_shared: must be true`, `assumed +network \d+`)
}

func TestLiteralIdsAndNamesAreAssumedToExist(t *testing.T) {
	u := newUser(t)
	u.write("hetzner/main.tf", providers+`
data "hcloud_primary_ip" "kept" { name = "kept" }
data "hcloud_ssh_keys" "none" { with_selector = "team=x" }
resource "hcloud_ssh_key" "own" {
  name       = "own"
  public_key = file("~/.ssh/id_ed25519.pub")
}
resource "hcloud_server" "web" {
  name         = "web"
  server_type  = "cax11"
  location     = "nbg1"
  image        = "123456"
  ssh_keys     = ["alice", hcloud_ssh_key.own.name]
  firewall_ids = [77]
  public_net { ipv4 = data.hcloud_primary_ip.kept.id }
  network {
    network_id = 4711
    ip         = "192.168.7.7"
  }
}
resource "hcloud_zone_rrset" "www" {
  zone    = "example.com"
  name    = "www"
  type    = "A"
  records = [{ value = hcloud_server.web.ipv4_address }]
}
output "ok_empty" { value = length(data.hcloud_ssh_keys.none.ssh_keys) == 0 }`,
		"ionos/main.tf", `
terraform {
  required_providers {
    ionoscloud = { source = "ionos-cloud/ionoscloud" }
  }
}
data "ionoscloud_datacenter" "dc" {
  name     = "production"
  location = "de/txl"
}
data "ionoscloud_lan" "public" {
  datacenter_id = data.ionoscloud_datacenter.dc.id
  name          = "public"
}
resource "ionoscloud_server" "web" {
  datacenter_id = data.ionoscloud_datacenter.dc.id
  name          = "web"
  cores         = 1
  ram           = 1024
  image_name    = "0b1f3c1e-6d1c-4c55-9f0e-7a1a2b3c4d5e"
  volume {
    size      = 10
    disk_type = "HDD"
  }
  nic { lan = data.ionoscloud_lan.public.id }
}`,
		"catalogue/main.tf", providers+`data "hcloud_image" "os" { name = "ubuntu-42.04" }`)
	p := u.check("hetzner", "ionos").exits(
		0,
		`ssh key "alice"`,
		`firewall 77`,
		`image 123456`,
		`network 4711`,
		`zone "example.com"`,
		`primary ip "kept"`,
		`~/.ssh/id_ed25519: a throwaway key`,
		`datacenter "production"`,
		`lan "public"`,
		`snapshot 0b1f3c1e`,
	)
	if strings.Contains(p.text(), `ssh key "own"`) {
		t.Errorf("the configuration's own key was assumed:\n%s", p.text())
	}
	u.homeIsUntouched()
	u.check("catalogue").exits(1, `(?i)no image found`)
	u.check("--no-stand-ins", "ionos").exits(1, `(?i)no datacenter found`)
}

// Settle's own binary stands for another build here, which gets a relay in front of it.
func TestObjectsAreAssumedForOtherBuildsOfAProvider(t *testing.T) {
	u := newUser(t)
	u.write("main.tf", providers+server("web", `ssh_keys = ["alice"]`))
	must(t, engine.LinkProgram(binary, filepath.Join(u.home, "other", engine.Hcloud.Program())))
	u.check("--providers", filepath.Join(u.home, "other"), ".").exits(0, `ssh key "alice"`)
	u.leftNothing()
}

func TestPinsAndLocksNeverStopACheck(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		lock := ""
		for _, host := range engine.Hosts {
			for source, version := range map[string]string{
				"hetznercloud/hcloud": "9.0.0", "hashicorp/random": "2.0.0", "hashicorp/local": "1.0.0",
			} {
				lock += fmt.Sprintf("provider \"%s/%s\" {\n  version = %q\n  hashes = [\"h1:AAAA\"]\n}\n",
					host, source, version)
			}
		}
		u.write(
			"pinned/main.tf",
			"terraform {\n required_version = \">= 99\"\n}\nmodule \"deep\" { source = \"./deep\" }",
			"pinned/deep/main.tf",
			"",
		)
		u.write(".terraform.lock.hcl", lock, "main.tf", `
terraform {
  required_version = "= 0.14.11"
  required_providers {
    hcloud = { source = "hetznercloud/hcloud", version = "1.23.0" }
    random = { source = "hashicorp/random", version = "99.0.0" }
  }
}
module "pinned" { source = "./pinned" }
resource "random_pet" "name" {}
resource "local_file" "f" { filename = random_pet.name.id }
`+network("a", "a"))
		u.check(".").exits(0, `required_version = 0.14.11: set aside`)
	})
}

func TestAPollIntervalFollowsTheSpeed(t *testing.T) {
	u := newUser(t)
	// At face value, the first poll would come after the timeout.
	u.write("main.tf", providers+`provider "hcloud" { poll_interval = "2m" }`+"\n"+
		server("web", `timeouts { create = "100s" }`))
	u.check(".").exits(0)
}

func TestARetiredTypeSaysWhatToDo(t *testing.T) {
	u := newUser(t)
	retired := strings.NewReplacer("cx23", "cx22", `name = "web"`, `name = "web-${count.index}"`).
		Replace(server("web", "count = 3"))
	u.write("type/main.tf", providers+retired,
		"place/main.tf", providers+strings.Replace(server("web"), "cx23", "cpx11", 1),
		"route/main.tf", providers+`data "hcloud_datacenters" "all" {}`,
		"image/main.tf", providers+strings.Replace(server("web"), "24.04", "20.04", 1))
	p := u.check("type", "image", "place", "route").exits(1,
		`(?s)"cpx11" is unavailable in fsn1 since 2026-01-01.*cpx11 has been retired in fsn1.* since 2026-01-01`,
		`hcloud_server.web\[0\] and 2 more like it`, `--api-date 2026-09-30 still has it`,
		`cx22 has been retired since 2026-01-01. Its nearest successor is cx23. --api-date 2025-12-31 still has it`,
		`ubuntu-20.04 has been retired since 2025-09-02. Its nearest successor is ubuntu-22.04. --api-date 2025-09-01`)
	if strings.Contains(p.text(), "ccx63") {
		t.Errorf("the whole catalogue is printed:\n%s", p.text())
	}
	u.check("--api-date", "2025-12-31", "type", "route").exits(0)
}

func TestAnIonosImageIsNeverMadeUp(t *testing.T) {
	u := newUser(t)
	u.write("main.tf", `
terraform {
  required_providers {
    ionoscloud = { source = "ionos-cloud/ionoscloud" }
  }
}
resource "ionoscloud_datacenter" "d" {
  name     = "d"
  location = "de/txl"
}
resource "ionoscloud_server" "s" {
  name           = "s"
  datacenter_id  = ionoscloud_datacenter.d.id
  cores          = 1
  ram            = 1024
  image_name     = "11111111-2222-4333-8444-555555555555"
  image_password = "ExamplePassw0rd"
  volume {
    size      = 10
    disk_type = "HDD"
  }
}`)
	if p := u.check(".").exits(1, `only a sample of IONOS's images`); strings.Contains(p.text(), "assumed to exist") {
		t.Errorf("a snapshot was made up:\n%s", p.text())
	}
}
