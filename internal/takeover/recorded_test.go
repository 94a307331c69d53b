package takeover

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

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

// records spares a folder that has its cloud: some hold what an earlier release stored.
func (s *site) records() bool {
	_, err := os.Stat(filepath.Join(s.recorded, kernel.DataFile))
	return *record && err != nil
}

func (s *site) recordState(file string) {
	if s.records() {
		s.write(filepath.Join(s.recorded, file), swapKeys(must(os.ReadFile(s.stateFile())), true))
	}
}

// recordAll follows an apply by the official provider.
func (p provider) recordAll() {
	p.recordState(applied)
	p.run("apply", "-auto-approve", "-refresh-only")
	p.recordState(refreshed)
	if p.records() {
		p.write(filepath.Join(p.recorded, kernel.DataFile), must(p.sim.Export()))
		p.write(filepath.Join(p.recorded, configFile), must(os.ReadFile(filepath.Join(p.dir, configFile))))
	}
}

// recordings are the folders of testdata for a provider.
func recordings(provider providers.Provider) []string {
	return lists.Each(must(filepath.Glob(filepath.Join("testdata", provider.Name+"*"))), filepath.Base)
}

func TestEveryResourceIsRecorded(t *testing.T) {
	for _, own := range providers.All {
		missing := lists.Each(own.Resources(), func(declared tfkit.Declaration) string { return declared.Type })
		for _, recording := range recordings(own) {
			for _, instance := range must(engine.ReadState(filepath.Join("testdata", recording, applied))).Instances {
				missing = lists.Without(missing, instance.Type)
			}
		}
		if len(missing) > 0 {
			t.Errorf("no state has %v: record it, with -official DIR -record", missing)
		}
	}
}

func TestSettleTakesOverRecordedState(t *testing.T) {
	for _, own := range providers.All {
		for _, recording := range recordings(own) {
			for _, file := range []string{applied, refreshed} {
				t.Run(recording+"/"+file, func(t *testing.T) { takeOver(t, recording, file) })
			}
		}
	}
}

func takeOver(t *testing.T, recording, file string) {
	s := newSite(t, recording, must(os.ReadFile(filepath.Join("testdata", recording, kernel.DataFile))))
	s.write(s.stateFile(), swapKeys(must(os.ReadFile(filepath.Join(s.recorded, file))), false))
	settle := s.under(must(engine.OwnBinaries(false)))
	settle.plansNothing("-refresh=false")
	settle.plansNothing()
	if file == refreshed {
		settle.readsTheSame()
	}
	if recording == "hcloud" {
		settle.relabels()
	}
	settle.destroys()
}
