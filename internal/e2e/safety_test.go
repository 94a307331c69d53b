//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var realToken = strings.Repeat("R", 64)

// realWorld is an endpoint that nothing may reach, and that the user's environment points at.
func (u *user) realWorld() string {
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		u.t.Errorf("a request left the simulator: %s %s", r.Method, r.URL)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	u.t.Cleanup(listener.Close)
	u.env = append(u.env, "HCLOUD_TOKEN="+realToken, "IONOS_TOKEN=real",
		"TF_CLI_ARGS_init=-backend-config=address="+listener.URL, "TF_WORKSPACE=production")
	for _, name := range []string{"HCLOUD_ENDPOINT", "HETZNER_ENDPOINT", "IONOS_API_URL", "TF_HTTP_ADDRESS"} {
		u.env = append(u.env, name+"="+listener.URL)
	}
	return listener.URL
}

// production writes live/, which names the real world in every place that it can.
func (u *user) production(url string) {
	settings := fmt.Sprintf("  token = %q\n  endpoint = %q\n", realToken, url)
	const state = `{"version": 4, "serial": 9, "lineage": "real", "resources": [{"mode": "managed", "type": "hcloud_network", "name": "old",
	  "provider": "provider[\"registry.terraform.io/hetznercloud/hcloud\"]", "instances": [{"attributes": {"id": "1"}}]}]}`
	u.write(
		"live/main.tf",
		providers+fmt.Sprintf(`
terraform {
  backend "http" {
    address = %q
  }
}
variable "token" {}
provider "hcloud" {
  token    = var.token
  endpoint = %[1]q
}
module "outside" { source = "../modules/outside" }
module "linked" { source = "./linked" }
output "ok_file" { value = file("../name.txt") == "shared" }
`, url)+network("a", "a")+network("b", "a", "provider = hcloud.other"),
		"live/other.tfstate.tf.json",
		fmt.Sprintf(`{"provider": {"hcloud": {"alias": "other", "token": "%s", "endpoint": %q}}}`,
			strings.Repeat("O", 64), url),
		"live/zz_override.tf.json",
		fmt.Sprintf(`{"terraform": {"backend": {"http": {"address": %q}}}}`, url),
		"live/terraform.tfstate",
		state,
		"live/.terraform/terraform.tfstate",
		fmt.Sprintf(`{"version": 3, "backend": {"type": "http", "config": {"address": %q}}}`, url),
		"modules/outside/main.tf",
		providers+"provider \"hcloud\" {\n"+settings+"}\n"+network("c", "c"),
		"modules/linked/main.tf",
		`module "deep" { source = "../deep" }`,
		"modules/deep/main.tf",
		providers+"provider \"hcloud\" {\n"+settings+"}\n"+network("d", "d"),
		"name.txt",
		"shared",
	)
	must(u.t, os.Symlink("../modules/linked", filepath.Join(u.dir, "live/linked")))
}

func TestCheckTouchesNothingReal(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		u.production(u.realWorld())
		before := tree(t, u.dir)
		u.check("live").exits(0, `apply .* 4 created\n`, `ok +nothing left`)
		if diff := cmp.Diff(before, tree(t, u.dir)); diff != "" {
			t.Errorf("the user's files changed:\n%s", diff)
		}
		u.leftNothing()
	})
}

func TestRunSimTouchesNothingRealAndLasts(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		u.production(u.realWorld())
		before := tree(t, u.dir)
		const sim = "--sim --speed " + fast
		u.run(sim, "-chdir=live", "plan", "-out", "saved").exits(0, `4 to add, 0 to change, 0 to destroy`,
			`dashboard at http://127.0.0.1:`)
		u.run(sim, "-chdir=live", "apply", "saved").exits(0, `4 added`)
		u.run(sim, "-chdir=live", "plan", "-detailed-exitcode").exits(0)
		u.run(sim, "-chdir=live", "apply", "main.tf").exits(2, `not a plan that .* saved here`)
		u.run(sim, "-chdir=live", "apply", "-state", "terraform.tfstate").exits(2, `-state cannot be used with --sim`)
		must(t, os.RemoveAll(filepath.Join(u.dir, "live/.settle")))
		must(t, os.Remove(filepath.Join(u.dir, "live/saved")))
		if diff := cmp.Diff(before, tree(t, u.dir)); diff != "" {
			t.Errorf("the user's files changed:\n%s", diff)
		}
		u.leftNothing()
	})
}

func TestASimulatedPlanStaysOnTheSimulator(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		u.realWorld()
		u.write("main.tf", providers+network("a", "a"), "elsewhere/main.tf", providers, "real", "the user's own plan")
		const sim = "--sim --speed " + fast
		u.run(sim, "plan", "-out=saved").exits(0)
		u.run(sim, "show", "-json", "saved").exits(0, `"address":"hcloud_network.a"`)
		u.run("", "apply", "saved").exits(2, `saved is a plan made on the simulator: add --sim`)
		u.start(u.engine.Path, "apply", "-no-color", "saved").exits(1, `Failed to load "saved" as a plan file`)
		u.run(sim, "-chdir=elsewhere", "apply", "../saved").exits(2, `not a plan that .* saved here`)
		// A command that saves nothing must not vouch for what the file held.
		if u.run(sim, "plan", "-out=real", "-no-such-option").exits(1); u.read("real") != "the user's own plan" {
			t.Errorf("the file became %q", u.read("real"))
		}
		u.run(sim+" --allow-side-effects", "plan", "-out=saved").exits(0)
		u.run(sim, "apply", "saved").exits(2, `planned with --allow-side-effects`)
	})
}

func TestSideEffectsNeedTheFlag(t *testing.T) {
	u := newUser(t)
	url, proof := u.realWorld(), filepath.Join(u.home, "ran")
	provisioner := "provisioner \"local-exec\" {\n command = \"touch ~/ran; echo changed > files/own.txt\"\n}"
	u.write(
		"provisioner/main.tf",
		`module "m" { source = "../m" }`,
		"provisioner/files/own.txt",
		"mine",
		"m/main.tf",
		providers+network("a", "a", provisioner),
		"provider/main.tf",
		`resource "local_file" "f" {}`,
		"state/main.tf",
		fmt.Sprintf("data \"terraform_remote_state\" \"s\" {\n backend = \"http\"\n config = { address = %q }\n}", url),
	)
	u.check("--no-stand-ins", "provisioner", "provider", "state").
		exits(2, `local-exec provisioner of hcloud_network.a \(m/main.tf:6\)`,
			`provider hashicorp/local, for local_file.f`, `data.terraform_remote_state.s`, `--allow-side-effects`)
	u.run("--sim --no-stand-ins", "-chdir=provisioner", "apply", "-auto-approve").exits(2, `local-exec provisioner`)
	if _, err := os.Stat(proof); err == nil {
		t.Fatal("the provisioner ran without the flag")
	}
	u.check("--allow-side-effects", "provisioner").exits(0)
	if _, err := os.Stat(proof); err != nil || u.read("provisioner/files/own.txt") != "mine" {
		t.Errorf("the provisioner should run, and in the copy: %v", err)
	}
}

func TestSimulatorFlagsNeedSim(t *testing.T) {
	u := newUser(t)
	u.realWorld()
	u.write("main.tf", providers+network("a", "a"))
	u.run("--faults all", "apply", "-auto-approve").exits(2, `--faults needs --sim`)
}

func TestInterruptEndsCheck(t *testing.T) {
	u := newUser(t)
	u.write("main.tf", providers+server("web"))
	// At this speed the apply would take most of an hour.
	p := u.check("--speed", "0.01", ".")
	p.until("a provider ran", func() bool { return strings.Contains(u.processes(), "terraform-provider-hcloud") })
	must(t, p.signalGroup(syscall.SIGINT))
	p.exits(130, `interrupted`)
	u.leftNothing()
}

// processes lists those whose command line names the user's temporary folder.
func (u *user) processes() string {
	all, err := exec.Command("ps", "-Aww", "-o", "args").Output()
	must(u.t, err)
	var own strings.Builder
	for line := range strings.Lines(string(all)) {
		if strings.Contains(line, u.temp+"/") {
			own.WriteString(line)
		}
	}
	return own.String()
}

func (u *user) leftNothing() {
	u.t.Helper()
	if left := tree(u.t, u.temp); len(left) > 1 {
		u.t.Errorf("temporary files are left: %v", left)
	}
	// A killed process takes a moment to go.
	for deadline := time.Now().Add(10 * time.Second); u.processes() != ""; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.t.Fatalf("processes are left:\n%s", u.processes())
		}
	}
}
