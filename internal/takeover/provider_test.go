package takeover

import (
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
)

// provider is the site as one provider serves it.
type provider struct {
	*site
	session *engine.Session
}

func (s *site) under(binaries engine.Binaries, variables ...string) provider {
	path, _, _ := strings.Cut(os.Getenv("SETTLE_TEST_ENGINES"), string(os.PathListSeparator))
	found := must(engine.Find(s.t.Context(), path, io.Discard))
	env := slices.Concat(s.env, variables)
	wiring := must(engine.Wire(s.t.TempDir(), found, binaries, env))
	return provider{s, &engine.Session{Engine: found, Wiring: wiring, Dir: s.dir, Env: env}}
}

func (p provider) run(command string, args ...string) *engine.Result {
	p.t.Helper()
	result := must(p.session.Stream(p.t.Context(), command, args...))
	if len(result.Errors) > 0 {
		p.t.Fatalf("%s %v:\n%v", command, args, result.Errors)
	}
	return result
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
		if request.Method != http.MethodGet && request.Method != http.MethodHead {
			p.t.Errorf("the plan sent %s %s", request.Method, request.Path)
		}
	}
}

func (p provider) destroys() {
	p.t.Helper()
	p.run("destroy", "-auto-approve")
	if left := p.objects(); len(left) > 0 {
		p.t.Errorf("destroy left %v", left)
	}
}
