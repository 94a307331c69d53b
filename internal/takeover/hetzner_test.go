package takeover

import (
	"net/http"
	"strings"
	"testing"

	"github.com/settle/settle/internal/engine"
)

func TestOfficialToSettleAndBack(t *testing.T) {
	binaries := official(t)
	s := newSite(t, "hcloud", nil)
	theirs, settle := s.under(binaries), s.under(must(engine.OwnBinaries(false)))
	theirs.run("apply", "-auto-approve")
	theirs.recordAll()
	theirs.plansNothing()

	settle.plansNothing()
	settle.relabels()
	theirs.plansNothing("-var=stage=two")
	theirs.destroys()
}

func TestLookupsReadAsTheOfficialOnes(t *testing.T) {
	binaries := official(t)
	s := newSite(t, "hcloud-lookups", nil)
	theirs := s.under(binaries)
	theirs.run("apply", "-auto-approve")
	theirs.recordAll()
	s.under(must(engine.OwnBinaries(false))).readsTheSame()
}

func TestSettleToOfficial(t *testing.T) {
	binaries := official(t)
	s := newSite(t, "hcloud", nil)
	theirs, settle := s.under(binaries), s.under(must(engine.OwnBinaries(false)))
	settle.run("apply", "-auto-approve")
	theirs.plansNothing()
	settle.run("apply", "-auto-approve", "-refresh-only")
	theirs.plansNothing()
	theirs.relabels()
	settle.plansNothing("-var=stage=two")
	theirs.destroys()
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
