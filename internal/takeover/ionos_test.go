package takeover

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/testbed"
)

// The official volume has no allow_replace.
var onlyInSettle = regexp.MustCompile(`(resource "ionoscloud_volume" "\w+" \{[^}]*?) allow_replace *= *true`)

// useIonosSamples makes the site's configuration one with every IONOS resource and data source.
func (s *site) useIonosSamples(updated bool) {
	const header = `terraform {
  required_providers {
    ionoscloud = { source = "ionos-cloud/ionoscloud" }
  }
}
`
	whole := testbed.Load(s.t, "ionoscloud", "../ionos/provider/testdata/samples").Whole(updated)
	whole = regexp.MustCompile(`(?m)^allow_replace`).ReplaceAllString(whole, " $0")
	s.write(filepath.Join(s.dir, "main.tf"), []byte(header+onlyInSettle.ReplaceAllString(whole, "$1")))
	_ = os.Remove(filepath.Join(s.dir, "terraform.tfvars.json")) // The samples have no variables.
}

// The first provider creates, the second takes over and updates, and the first takes back and destroys.
func TestIonosStateMovesBothWays(t *testing.T) {
	theirs, ours := official(t), must(engine.OwnBinaries(false))
	for name, order := range map[string][2]engine.Binaries{"from the official provider": {theirs, ours}, "from Settle": {ours, theirs}} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, nil)
			s.useIonosSamples(false)
			first, second := s.under(order[0]), s.under(order[1])
			first.run("apply", "-auto-approve")
			second.plansNothing()
			s.useIonosSamples(true)
			second.run("apply", "-auto-approve")
			first.plansNothing()
			first.destroys()
		})
	}
}
