//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestPlanRulesStopAnApplyButNoDestroy(t *testing.T) {
	const bothProviders = `terraform {
  required_providers {
    hcloud     = { source = "hetznercloud/hcloud" }
    ionoscloud = { source = "ionos-cloud/ionoscloud" }
  }
}
`
	config := func(serverType string, size int, location string, more ...string) string {
		return bothProviders + strings.Replace(server("web", more...), "cx23", serverType, 1) + fmt.Sprintf(`
resource "hcloud_volume" "data" {
  name     = "data"
  location = "fsn1"
  size     = %d
}
resource "ionoscloud_datacenter" "main" {
  name     = "main"
  location = %q
}
`, size, location)
	}
	onEachEngine(t, func(t *testing.T, u *user) {
		sim := u.cloud()
		u.write("main.tf", config("cx23", 20, "de/fra"))
		u.run("", "init").exits(0)
		u.run("", "apply", "-auto-approve").exits(0)
		made := len(sim.Objects())

		// An update, a replacement and a creation that are each wrong, beside a creation that is not.
		wrong := network("good", "good") + network("bad", " ")
		u.write("main.tf", config("cx22", 10, "de/nowhere")+wrong)
		u.run("", "apply", "-auto-approve").exits(1,
			`cx22`, `cannot shrink`, `Unknown location`, `Invalid value for name`)
		if len(sim.Objects()) != made {
			t.Fatalf("the refused apply changed the cloud: %v", sim.Objects())
		}
		u.run("", "plan", "-destroy").exits(0, `3 to destroy`)

		// This rule runs in the engine's validation.
		u.write("main.tf", config("cx22", 10, "de/nowhere", "firewall_ids = [1, 2, 3, 4, 5, 6]")+wrong)
		u.run("", "destroy", "-auto-approve").exits(0, `3 destroyed`)
		if left := sim.Objects(); len(left) > 0 {
			t.Errorf("left after the destroy: %v", left)
		}
	})
}
