//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/engine"
)

func TestRunKeepsTheLockFileAndTheTokens(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		sim := u.cloud()
		host := map[string]string{engine.OpenTofu: engine.Hosts[0], engine.Terraform: engine.Hosts[1]}[u.engine.Name]
		lock := fmt.Sprintf(
			"provider \"%s/hetznercloud/hcloud\" {\n  version = \"1.48.1\"\n  constraints = \"~> 1.45\"\n  hashes = [\"h1:%s=\"]\n}\n",
			host,
			strings.Repeat("A", 43),
		)
		// Both networks have one name, which works only in two projects.
		u.write(
			".terraform.lock.hcl",
			lock,
			"main.tf",
			providers+network("a", "same")+network("b", "same", "provider = hcloud.other")+
				fmt.Sprintf("provider \"hcloud\" {\n alias = \"other\"\n token = \"%s\\n\"\n}",
					strings.Repeat("O", 64)),
		)
		must(
			t,
			os.WriteFile(filepath.Join(u.home, ".terraformrc"),
				[]byte("provider_installation {\n  direct {}\n}\n"), 0o600),
		)
		u.run("", "init").exits(0)
		u.run("", "plan", "-detailed-exitcode").exits(2, `2 to add`)
		u.run("", "apply", "-auto-approve").exits(0)
		if len(sim.Objects()) != 2 || u.read(".terraform.lock.hcl") != lock {
			t.Errorf("the cloud has %v, and the lock file is:\n%s", sim.Objects(), u.read(".terraform.lock.hcl"))
		}
		u.leftNothing()
	})
}

func TestEngineTestsRunOnTheSimulator(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		if !u.engine.AtLeast("1.6") {
			t.Skipf("%s has no test command", u.engine)
		}
		u.write(
			"main.tf",
			providers+server("web"),
			"tests/setup/main.tf",
			providers+network("a", "a"),
			"tests/web.tftest.hcl",
			fmt.Sprintf(`
provider "hcloud" {
  token    = %q
  endpoint = %q
}
run "setup" {
  module {
    source = "./tests/setup"
  }
}
run "runs" {
  assert {
    condition     = hcloud_server.web.status == "running"
    error_message = "not running"
  }
}`, realToken, u.realWorld()),
		)
		u.run("--sim --speed "+fast, "test", "-no-color").exits(0, `2 passed, 0 failed`)
	})
}

// The provider under the official address is a script that leaves a trace and then acts as Settle's.
func TestOwnAddressStandsBesideTheOfficialProvider(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		sim := u.cloud()
		program, trace := filepath.Join(u.home, engine.Hcloud.Program()), filepath.Join(u.home, "official-ran")
		must(t, os.Symlink(binary, program))
		for _, host := range engine.Hosts {
			dir := filepath.Join(u.home, ".terraform.d/plugins", host, "hetznercloud/hcloud/1.50.0",
				runtime.GOOS+"_"+runtime.GOARCH)
			must(t, os.MkdirAll(dir, 0o755))
			must(
				t,
				os.WriteFile(filepath.Join(dir, engine.Hcloud.Program()+"_v1.50.0"),
					fmt.Appendf(nil, "#!/bin/sh\ntouch '%s'\nexec '%s'\n", trace, program), 0o755),
			)
		}
		u.write("main.tf", `terraform {
  required_providers {
    hcloud   = { source = "settle/hcloud" }
    official = { source = "hetznercloud/hcloud" }
  }
}
`+network("a", "a")+network("b", "b", "provider = official"))
		u.run("--own-address", "init").exits(0, `Installed hetznercloud/hcloud v1.50.0`)
		u.run("--own-address", "apply", "-auto-approve").exits(0)
		if _, err := os.Stat(
			trace); err != nil || len(sim.Objects()) != 2 ||
			!strings.Contains(u.read("terraform.tfstate"), "/settle/hcloud") {
			t.Fatalf("both providers should have run: %v, %v", err, sim.Objects())
		}

		u.settle("install").exits(2, `is not Settle's, so nothing was installed`)
		u.settle("install", "--own-address").exits(0, `settle/hcloud`)
		u.start(u.engine.Path, "init").exits(0, `Installed settle/hcloud`,
			`previously-installed hetznercloud/hcloud v1.50.0`)
		u.start(u.engine.Path, "destroy", "-auto-approve").exits(0, `2 destroyed`)
	})
}

func TestRunNamesTheTypesThatSettleLacks(t *testing.T) {
	u := newUser(t)
	u.write(
		"main.tf",
		`module "db" { source = "./db" }`,
		"db/main.tf",
		"terraform {\n required_providers {\n ionoscloud = { source = \"ionos-cloud/ionoscloud\" }\n }\n}\nresource \"ionoscloud_added_later\" \"db\" {}",
	)
	u.run("", "init").exits(0, `(?s)Warning: .*ionoscloud_added_later.db.*keep the official provider`)
	u.run("--sim", "plan").exits(2, `(?s)ionoscloud_added_later.db.*keep the official provider`)
}

func TestInstallServesPlainEngines(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		u.env = engine.Without(u.env, "TF_DISABLE_PLUGIN_TLS")
		sim := u.settle("sim", "--listen", "127.0.0.1:0", "--speed", fast)
		sim.until("it printed its settings",
			func() bool { return strings.Contains(sim.stdout.String(), "IONOS_TOKEN") })
		u.env = append(u.env, strings.Fields(strings.ReplaceAll(sim.stdout.String(), "export ", ""))...)
		u.write("main.tf", strings.Replace(providers, "~> 1.45", "1.48.1", 1)+server("web"))
		before := tree(t, u.home)

		u.settle("install").exits(0, `\.terraform\.lock\.hcl`)
		u.start(u.engine.Path, "init").exits(0, `hetznercloud/hcloud v1.48.1`)
		u.start(u.engine.Path, "apply", "-auto-approve").exits(0, `1 added`)
		// An upgrade needs no new init.
		u.settle("install").exits(0)
		u.start(u.engine.Path, "destroy", "-auto-approve").exits(0, `1 destroyed`)
		u.settle("uninstall").exits(0, `Removed`)
		if diff := cmp.Diff(before, tree(t, u.home)); diff != "" {
			t.Errorf("the home is not as it was:\n%s", diff)
		}
		u.settle("uninstall").exits(0, `not installed`)
	})
}

func TestNohupHoldsForTheEngine(t *testing.T) {
	u := newUser(t)
	u.write("engine", "#!/bin/sh\n[ $1 = version ] || kill -HUP 0\necho OpenTofu v1.11.5 survived\n")
	must(t, os.Chmod(filepath.Join(u.dir, "engine"), 0o755))
	// The script's signal goes to the process group, which is this command's own.
	u.start("nohup", binary, "run", "--", "./engine", "apply").exits(0, `survived`)
}

func TestCompletion(t *testing.T) {
	u := newUser(t)
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		u.settle("completion", shell).exits(0, `settle`)
	}
	u.settle("__complete", "check", "--faults", "").exits(0, `refuse=0.05`)
	u.settle("__complete", "orph").exits(0, `orphans`)
}
