package takeover

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/testbed"
)

// The official provider has no allow_replace on a volume, and cannot add a volume block to a server.
var onlyInSettle = regexp.MustCompile(`(?s)(resource "ionoscloud_volume" "\w+" \{[^}]*?)allow_replace *= *true|resource "ionoscloud_server" "it_bare".*?\n}\n`)

// The official provider takes these spellings for changes, whoever wrote the state.
var storedSpelling = strings.NewReplacer(`"0.0.0.0/0"`, `"192.0.2.0/24"`, `["192.0.2.1",`, `["192.0.2.1/32",`, `"other"`+"\n", `"OTHER"`+"\n")

// useIonosSamples makes the site's configuration one with every IONOS resource and data source.
func (s *site) useIonosSamples(updated bool) {
	const header = `terraform {
  required_providers {
    ionoscloud = { source = "ionos-cloud/ionoscloud" }
  }
}
`
	whole := testbed.Load(s.t, "ionoscloud", "../ionos/provider/testdata/samples").Whole(updated)
	whole = regexp.MustCompile(`retries *= 0`).ReplaceAllString(whole, "retries = 1") // It cannot send a 0.
	s.write(filepath.Join(s.dir, "main.tf"), []byte(header+storedSpelling.Replace(onlyInSettle.ReplaceAllString(whole, "$1"))))
	_ = os.Remove(filepath.Join(s.dir, "terraform.tfvars.json")) // The samples have no variables.
}

// restless lists the resources that a provider plans to change.
func (p provider) restless() (addresses []string) {
	for _, change := range p.run("plan").Changes {
		if change.Action != "read" && change.Action != "noop" {
			addresses = append(addresses, change.Action+" "+change.Resource.Address)
		}
	}
	return addresses
}

// One provider creates, the other takes over and updates, and the first takes back
// and destroys. Settle must plan nothing. The official provider must plan no more
// than it does on its own state, where some resources never come to rest.
func TestIonosStateMovesBothWays(t *testing.T) {
	binaries, ownRestless := official(t), map[bool][]string{}
	alone := newSite(t, nil).under(binaries)
	for _, updated := range []bool{false, true} {
		alone.useIonosSamples(updated)
		alone.run("apply", "-auto-approve")
		ownRestless[updated] = alone.restless()
		t.Logf("on its own state, the official provider plans: %v", ownRestless[updated])
	}
	for name, officialFirst := range map[string]bool{"from the official provider": true, "from Settle": false} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, nil)
			theirs, settle := s.under(binaries), s.under(must(engine.OwnBinaries(false)))
			for _, updated := range []bool{false, true} {
				if s.useIonosSamples(updated); officialFirst != updated {
					theirs.run("apply", "-auto-approve")
					settle.plansNothing()
					continue
				}
				settle.run("apply", "-auto-approve")
				for _, change := range theirs.restless() {
					// What it plans after its own create, it plans on any state that it has not updated itself.
					if !slices.Contains(ownRestless[false], change) && !slices.Contains(ownRestless[updated], change) {
						t.Errorf("on Settle's state, the official provider plans to %s", change)
					}
				}
			}
			map[bool]provider{true: theirs, false: settle}[officialFirst].destroys()
		})
	}
}
