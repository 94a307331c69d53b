//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/engine"
)

func TestExportKeepsNamesAsText(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		sim := u.cloud()
		for _, name := range []string{markup, "two\nlines\n", `%{ if x }$${y} \ "`, "Сервер", "数据库", "🙂", "42"} {
			post(t, sim, "/networks",
				fmt.Sprintf(`{"name": %q, "ip_range": "10.0.0.0/16", "labels": {"for": "", "a.b/c": "d"}}`, name))
		}
		u.settle("export", "--cloud", "hcloud", ".").exits(0, `7 hcloud_network`)
		u.start(u.engine.Path, "fmt", "-check", "-diff").exits(0)
		u.run("", "init").exits(0)
		u.run("", "apply", "-auto-approve").exits(0, `7 imported, 0 added, 0 changed, 0 destroyed`)

		post(t, sim, "/networks", `{"name": "later", "ip_range": "10.0.0.0/16", "labels": {"env": "prod"}}`)
		u.settle("export", "--cloud=hcloud", "--except-state", "terraform.tfstate", "rest").
			exits(0, `1 hcloud_network\n`, `7 hcloud_network: already in the state`)
		u.settle("export", "--selector", "env in (prod, test)", "prod").exits(0, `1 hcloud_network\n`)
		u.settle("export", "--selector", "env=none", "none").exits(0, `nothing to export`)
	})
}

func TestExportRefusesBadInputAndWritesNothing(t *testing.T) {
	u := newUser(t)
	sim := u.cloud()
	post(t, sim, "/networks", `{"name": "n", "ip_range": "10.0.0.0/16"}`)
	u.write("full/main.tf", "# mine", "empty.json", "", "broken.json", "{", "plan.json", `{"format_version": "1.2"}`)
	before := tree(t, u.dir)
	for args, want := range map[string]string{
		"":                                    `1 arg`,
		"full":                                `full is not empty \(it holds main.tf\)`,
		"full/main.tf":                        `not a directory: name a new folder`,
		"--cloud aws out":                     `must be hcloud or ionoscloud, not "aws"`,
		"--selector= out":                     `--selector is empty`,
		"--selector a=(b out":                 `is not a label selector`,
		"--selector a --cloud ionoscloud out": `only for --cloud hcloud`,
		"--selector a --datacenter b out":     `selector datacenter`,
		"--datacenter nowhere out":            `"nowhere" is not the name or id`,
		"--except-state missing.json out":     `no such file`,
		"--except-state empty.json out":       `is empty`,
		"--except-state broken.json out":      `state pull`,
		"--except-state plan.json out":        `state pull`,
	} {
		u.settle(strings.Fields("export "+args)...).exits(2, want)
	}
	u.env = append(u.env, "HETZNER_ENDPOINT="+sim.HcloudEndpoint+"/wrong")
	u.settle("export", "--cloud", "hcloud", "out").exits(2, `reading hcloud_storage_box`)
	u.env = engine.Without(u.env, "HCLOUD_TOKEN", "IONOS_TOKEN", "IONOS_S3_")
	u.settle("export", "out").exits(2, `HCLOUD_TOKEN`, `IONOS_TOKEN`)
	if diff := cmp.Diff(before, tree(t, u.dir)); diff != "" {
		t.Errorf("a failure changed the folder:\n%s", diff)
	}
}

func TestQueryAndImportByIdentity(t *testing.T) {
	u := newUser(t)
	if u.engine.Path = os.Getenv("SETTLE_TEST_QUERY"); u.engine.Path == "" {
		t.Skip("set SETTLE_TEST_QUERY to Terraform 1.14 or later")
	}
	sim := u.cloud()
	for _, name := range []string{"wanted", "other"} {
		post(t, sim, "/networks", `{"name": "`+name+`", "ip_range": "10.0.0.0/16",
			"subnets": [{"type": "cloud", "network_zone": "eu-central", "ip_range": "10.0.1.0/24"}]}`)
	}
	send(t, http.MethodPost, sim.IonosEndpoint+"/datacenters", sim.Token,
		`{"properties": {"name": "hall", "location": "de/fra"}}`)
	u.write("main.tf", `terraform {
  required_providers {
    hcloud     = { source = "hetznercloud/hcloud" }
    ionoscloud = { source = "ionos-cloud/ionoscloud" }
  }
}`, "find.tfquery.hcl", `
list "hcloud_network" "wanted" {
  provider = hcloud
  config { filters = [{ field_name = "name", field_value = "wanted" }] }
}
list "hcloud_network_subnet" "all" { provider = hcloud }
list "ionoscloud_datacenter" "all" { provider = ionoscloud }
`)
	u.run("", "init").exits(0)
	u.run("", "query", "-no-color", "-generate-config-out=found.tf").exits(0, `wanted`, `hall`)
	if found := u.read("found.tf"); strings.Count(found, "identity = {") != 4 {
		t.Fatalf("want 4 imports by identity:\n%s", found)
	}
	must(t, os.Remove(filepath.Join(u.dir, "find.tfquery.hcl")))
	u.run("", "apply", "-auto-approve", "-no-color").exits(0, `4 imported, 0 added, 0 changed, 0 destroyed`)
	u.run("", "plan", "-detailed-exitcode").exits(0)
	u.run("", "apply", "-refresh-only", "-auto-approve").exits(0)
	if state := u.read("terraform.tfstate"); strings.Contains(state, `"identity":`) {
		t.Errorf("the official providers could not read these identities:\n%s", state)
	}
}
