package takeover

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/settle/settle/internal/engine"
)

const newerConfig = `
terraform {
  required_providers {
    hcloud = { source = "hetznercloud/hcloud" }
  }
}

data "hcloud_image" "it" { name = "debian-12" }

resource "hcloud_firewall" "it" {
  name = "it"
  rule {
    direction  = "in"
    protocol   = "icmp"
    source_ips = ["0.0.0.0/0"]
  }
}`

// editState replaces text in the state file, where it must occur.
func (s *site) editState(from, to string) {
	s.t.Helper()
	var compact bytes.Buffer
	if err := json.Compact(&compact, must(os.ReadFile(s.stateFile()))); err != nil {
		s.t.Fatal(err)
	}
	if !strings.Contains(compact.String(), from) {
		s.t.Fatalf("the state has no %s:\n%s", from, &compact)
	}
	s.write(s.stateFile(), []byte(strings.ReplaceAll(compact.String(), from, to)))
}

func (p provider) shows(args ...string) {
	p.t.Helper()
	shown, err := p.session.Output(p.t.Context(), append([]string{"show", "-json"}, args...)...)
	if err != nil || !json.Valid(shown) || !strings.Contains(string(shown), `"is_deprecated":false`) {
		p.t.Fatalf("show -json %v: %v\n%s", args, err, shown)
	}
}

func TestStateOfANewerRelease(t *testing.T) {
	s := newSite(t, "hcloud", nil)
	s.write(filepath.Join(s.dir, configFile), []byte(newerConfig))
	settle := s.under(must(engine.OwnBinaries(false)))
	settle.run("apply", "-auto-approve")
	settle.shows()

	// A resource, a block within it and a data source each gain an attribute.
	const added = `"added_later":{"a":[1]},`
	for _, sibling := range []string{`"apply_to":`, `"direction":`, `"os_flavor":`} {
		s.editState(sibling, added+sibling)
	}
	settle.plansNothing("-refresh=false")
	settle.plansNothing("-out=plan")
	settle.shows("plan")
	// The engine shows a state without asking the provider to upgrade it, so it needs one refresh first.
	settle.run("apply", "-auto-approve", "-refresh-only")
	settle.shows()
}
