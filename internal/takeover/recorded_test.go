package takeover

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
	"github.com/settle/settle/internal/tfkit"
)

const configFile = "main.tf"

// certificates are the same in every run, so that their keys need not be stored.
var certificates = lists.Each([]string{"one", "two"}, func(name string) map[string]string {
	chain, key := testbed.Certificate(name)
	return map[string]string{"certificate": chain, "key": key}
})

// swapKeys puts placeholders in place of a state's private keys, or the reverse.
func swapKeys(state []byte, hide bool) []byte {
	for i, pair := range certificates {
		from, to := fmt.Appendf(nil, `"key %d"`, i), must(json.Marshal(pair["key"]))
		if hide {
			from, to = to, from
		}
		state = bytes.ReplaceAll(state, from, to)
	}
	return state
}

func (s *site) stateFile() string { return filepath.Join(s.dir, "terraform.tfstate") }

// The plugin SDK leaves one form of state after an apply, and another after a refresh.
const (
	applied   = "applied.tfstate"
	refreshed = "refreshed.tfstate"
)

func (s *site) recordState(file string) {
	if *record {
		s.write(filepath.Join(s.recorded, file), swapKeys(must(os.ReadFile(s.stateFile())), true))
	}
}

// recordAll follows an apply by the official provider.
func (p provider) recordAll() {
	p.recordState(applied)
	p.run("apply", "-auto-approve", "-refresh-only")
	p.recordState(refreshed)
	if *record {
		p.write(filepath.Join(p.recorded, kernel.DataFile), must(os.ReadFile(filepath.Join(p.data, kernel.DataFile))))
		p.write(filepath.Join(p.recorded, configFile), must(os.ReadFile(filepath.Join(p.dir, configFile))))
	}
}

func TestSettleTakesOverRecordedState(t *testing.T) {
	for _, own := range providers.All {
		schemas := must(
			own.Server(tfkit.ProcessEnvironment("test")).GetProviderSchema(t.Context(),
				&tfprotov6.GetProviderSchemaRequest{}),
		)
		for _, file := range []string{applied, refreshed} {
			t.Run(own.Name+"/"+file, func(t *testing.T) {
				s := newSite(t, own.Name, must(os.ReadFile(filepath.Join("testdata", own.Name, kernel.DataFile))))
				s.write(s.stateFile(), swapKeys(must(os.ReadFile(filepath.Join(s.recorded, file))), false))
				types := lists.Each(must(engine.ReadState(s.stateFile())).Instances,
					func(i engine.Instance) string { return i.Type })
				if missing := lists.Without(
					slices.Collect(maps.Keys(schemas.ResourceSchemas)),
					types...); len(
					missing,
				) > 0 {
					t.Errorf("the state has no %v: record it again, with -official DIR -record", missing)
				}

				settle := s.under(must(engine.OwnBinaries(false)))
				settle.plansNothing("-refresh=false")
				settle.plansNothing()
				if own.Name == "hcloud" {
					settle.relabels()
				}
				settle.destroys()
			})
		}
	}
}
