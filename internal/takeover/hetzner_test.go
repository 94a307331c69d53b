package takeover

import (
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/tfkit"
)

var (
	officialDir = flag.String("official", "", "directory with the official providers' binaries")
	record      = flag.Bool("record", false, "with -official, write the states and the cloud to testdata")
)

// The plugin SDK leaves one form of state after an apply, and another after a refresh.
const (
	applied   = "applied.tfstate"
	refreshed = "refreshed.tfstate"
)

// TestMain lets the engine run this program as Settle's provider.
func TestMain(m *testing.M) {
	if provider, named := providers.Named(os.Args[0]); named {
		if provider.Serve("test") != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func TestTheRecordedStatesHoldEveryResourceType(t *testing.T) {
	provider, _ := providers.Named(engine.Hcloud.Program())
	schemas := must(provider.Server(tfkit.ProcessEnvironment("test")).GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{}))
	for _, file := range []string{applied, refreshed} {
		state := must(engine.ReadState(filepath.Join("testdata", file)))
		for name := range schemas.ResourceSchemas {
			if !slices.ContainsFunc(state.Instances, func(i engine.Instance) bool { return i.Type == name }) {
				t.Errorf("%s has no %s", file, name)
			}
		}
	}
}

func TestSettleTakesOverRecordedState(t *testing.T) {
	for _, file := range []string{applied, refreshed} {
		t.Run(file, func(t *testing.T) {
			s := newSite(t, must(os.ReadFile(filepath.Join("testdata", kernel.DataFile))))
			s.restoreState(file)
			settle := s.under(must(engine.OwnBinaries(false)))
			settle.plansNothing("-refresh=false")
			settle.plansNothing()
			settle.relabels()
			settle.destroys()
		})
	}
}

func official(t *testing.T) engine.Binaries {
	if *officialDir == "" {
		t.Skip("needs the official provider: pass -official DIR")
	}
	return must(engine.BinariesIn(*officialDir))
}

func TestOfficialToSettleAndBack(t *testing.T) {
	binaries := official(t)
	s := newSite(t, nil)
	theirs, settle := s.under(binaries), s.under(must(engine.OwnBinaries(false)))
	theirs.run("apply", "-auto-approve")
	s.recordState(applied)
	theirs.run("apply", "-auto-approve", "-refresh-only")
	s.recordState(refreshed)
	s.recordCloud()
	theirs.plansNothing()

	settle.plansNothing()
	settle.relabels()
	theirs.plansNothing("-var=stage=two")
	theirs.destroys()
}

func TestSettleToOfficial(t *testing.T) {
	binaries := official(t)
	s := newSite(t, nil)
	theirs, settle := s.under(binaries), s.under(must(engine.OwnBinaries(false)))
	settle.run("apply", "-auto-approve")
	theirs.plansNothing()
	settle.run("apply", "-auto-approve", "-refresh-only")
	theirs.plansNothing()
	theirs.relabels()
	settle.plansNothing("-var=stage=two")
	theirs.destroys()
}

// plansNothing expects an empty plan, made with no write to the API.
func (p provider) plansNothing(args ...string) {
	p.t.Helper()
	before := p.sim.Requests()
	if result := p.run("plan", append(args, "-detailed-exitcode")...); result.Differs {
		shown, _ := p.session.Output(p.t.Context(), append([]string{"plan", "-no-color"}, args...)...)
		_, changes, _ := strings.Cut(string(shown), "will perform the following actions:")
		p.t.Errorf("the plan %v is not empty:%s", args, changes)
	}
	for _, request := range p.sim.Trace(before) {
		if request.Method != http.MethodGet {
			p.t.Errorf("the plan sent %s %s", request.Method, request.Path)
		}
	}
}

// relabels changes the labels, which must be all that is written.
func (p provider) relabels() {
	p.t.Helper()
	before := p.sim.Requests()
	p.run("apply", "-auto-approve", "-var=stage=two")
	for _, request := range p.sim.Trace(before) {
		if request.Method != http.MethodGet && request.Method != http.MethodPut {
			p.t.Errorf("a change of labels sent %s %s", request.Method, request.Path)
		}
	}
	stages := ""
	for _, object := range p.objects() {
		stages += object.Labels["stage"]
	}
	if stages == "" || strings.Contains(stages, "one") {
		p.t.Errorf("the stage labels are %q", stages)
	}
	p.plansNothing("-var=stage=two")
}

func (p provider) destroys() {
	p.t.Helper()
	p.run("destroy", "-auto-approve")
	if left := p.objects(); len(left) > 0 {
		p.t.Errorf("destroy left %v", left)
	}
}
