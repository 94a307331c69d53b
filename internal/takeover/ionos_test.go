package takeover

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/testbed"
)

const ionosHeader = `# The provider's samples, as TestIonosStateMovesBothWays writes them with -record.

terraform {
  required_providers {
    ionoscloud = { source = "ionos-cloud/ionoscloud" }
  }
}
`

// The official provider takes these spellings for changes, whoever wrote the state.
var storedSpelling = strings.NewReplacer(`"0.0.0.0/0"`, `"192.0.2.0/24"`, `["192.0.2.1",`, `["192.0.2.1/32",`,
	`"other"`+"\n", `"OTHER"`+"\n", `"5m"`, `"PT5M"`, `"1h"`, `"PT1H"`, `"random"`, `"RANDOM"`, `"Reeds"`, `"reeds"`,
	`["203.0.113.9",`, `["203.0.113.9/32",`, `"02:00:00Z"`, `"02:00:00+00:00"`, ":db8:0:0::", ":db8::")

// ionosSamples names the files of samples that go into each recording.
var ionosSamples = map[string][]string{
	"ionoscloud":          {"balancers", "kubernetes", "network", "servers", "servers_varied", "storage", "users"},
	"ionoscloud-services": {"databases", "services", "services_lookups", "web"},
	"ionoscloud-buckets":  {"buckets"},
}

// useIonosSamples makes the site's configuration one with the samples of its recording.
func (s *site) useIonosSamples(updated bool) {
	files := ionosSamples[filepath.Base(s.recorded)]
	whole := testbed.Load(s.t, "ionoscloud", "../ionos/provider/testdata/samples", files...).Whole(updated)
	file, problems := hclwrite.ParseConfig([]byte(ionosHeader+storedSpelling.Replace(whole)), configFile,
		hcl.InitialPos)
	if problems.HasErrors() {
		s.t.Fatal(problems)
	}
	// The official provider cannot add a volume block to a server.
	file.Body().RemoveBlock(file.Body().FirstMatchingBlock("resource", []string{"ionoscloud_server", "it_bare"}))
	for _, block := range file.Body().Blocks() {
		if block.Type() == "resource" {
			suitOfficial(block.Labels()[0], block.Body())
		}
	}
	s.write(filepath.Join(s.dir, configFile), file.Bytes())
}

// suitOfficial edits a resource so that the official provider comes to rest on its own state.
func suitOfficial(resourceType string, body *hclwrite.Body) {
	spellOut := func(body *hclwrite.Body, name string, value cty.Value) {
		if body.GetAttribute(name) == nil {
			body.SetAttributeValue(name, value)
		}
	}
	check := body.FirstMatchingBlock("health_check", nil)
	if check != nil && check.Body().GetAttribute("retries") != nil {
		check.Body().SetAttributeValue("retries", cty.NumberIntVal(1)) // It cannot send a 0.
	}
	switch resourceType {
	case "ionoscloud_volume", "ionoscloud_mariadb_cluster":
		body.RemoveAttribute("allow_replace") // Only Settle has it.
	case "ionoscloud_cube_server", "ionoscloud_gpu_server":
		body.FirstMatchingBlock("nic", nil).Body().RemoveAttribute("security_groups_ids") // It never sends them.
	// It sends the empty string for these, if they are left out.
	case "ionoscloud_autoscaling_group":
		for _, action := range []string{"scale_in_action", "scale_out_action"} {
			spellOut(within(within(body, "policy"), action), "cooldown_period", cty.StringVal("PT5M"))
		}
		scaleIn := within(within(body, "policy"), "scale_in_action")
		spellOut(scaleIn, "termination_policy_type", cty.StringVal("RANDOM"))
		spellOut(within(body, "replica_configuration"), "cpu_family", cty.StringVal("INTEL_SKYLAKE"))
	case "ionoscloud_nfs_share":
		spellOut(within(within(body, "client_groups"), "nfs"), "squash", cty.StringVal("none"))
	// In the rest, it plans for ever to remove what the cloud has filled in.
	case "ionoscloud_nfs_cluster":
		spellOut(within(body, "nfs"), "min_version", cty.StringVal("4.2"))
	case "ionoscloud_loadbalancer":
		spellOut(body, "dhcp", cty.True)
	case "ionoscloud_application_loadbalancer":
		spellOut(body, "lb_private_ips", cty.ListVal([]cty.Value{cty.StringVal("10.7.4.225/24")}))
	case "ionoscloud_networkloadbalancer_forwardingrule":
		isTarget := func(b *hclwrite.Block) bool { return b.Type() == "targets" }
		for _, target := range lists.Where(body.Blocks(), isTarget) {
			check := within(target.Body(), "health_check")
			spellOut(check, "check", cty.True)
			spellOut(check, "check_interval", cty.NumberIntVal(2000))
			spellOut(check, "maintenance", cty.False)
		}
	}
}

// within returns the body of a nested block, which it adds if there is none.
func within(body *hclwrite.Body, name string) *hclwrite.Body {
	if block := body.FirstMatchingBlock(name, nil); block != nil {
		return block.Body()
	}
	return body.AppendNewBlock(name, nil).Body()
}

// One provider creates, the other takes over and updates, and the first takes back and destroys.
func TestIonosStateMovesBothWays(t *testing.T) {
	binaries := official(t)
	for recording := range ionosSamples {
		for name, officialFirst := range map[string]bool{"from the official provider": true, "from Settle": false} {
			t.Run(recording+"/"+name, func(t *testing.T) {
				s := newSite(t, recording, nil)
				first, second := s.under(binaries, s.proxy...), s.under(must(engine.OwnBinaries(false)))
				if !officialFirst {
					first, second = second, first
				}
				s.useIonosSamples(false)
				if first.run("apply", "-auto-approve"); officialFirst {
					first.recordAll()
				}
				second.plansNothing()
				s.useIonosSamples(true)
				second.run("apply", "-auto-approve")
				first.plansNothing()
				first.destroys()
			})
		}
	}
}
