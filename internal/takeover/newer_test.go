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
func (s *site) editState(pairs ...string) {
	s.t.Helper()
	var compact bytes.Buffer
	if err := json.Compact(&compact, must(os.ReadFile(s.stateFile()))); err != nil {
		s.t.Fatal(err)
	}
	state := compact.String()
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(state, pairs[i]) {
			s.t.Fatalf("the state has no %s:\n%s", pairs[i], state)
		}
		state = strings.ReplaceAll(state, pairs[i], pairs[i+1])
	}
	s.write(s.stateFile(), []byte(state))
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
	s.editState(`"apply_to":`, added+`"apply_to":`, `"direction":`, added+`"direction":`, `"os_flavor":`, added+`"os_flavor":`)
	settle.plansNothing("-refresh=false")
	settle.plansNothing("-out=plan")
	settle.shows("plan")
	// The engine shows a state without asking the provider to upgrade it, so it needs one refresh first.
	settle.run("apply", "-auto-approve", "-refresh-only")
	settle.shows()
}
