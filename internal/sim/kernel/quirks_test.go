package kernel

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

// echoCloud answers with the body that it is sent.
type echoCloud struct{ counterCloud }

type echo struct{ counter }

func (echoCloud) NewWorld() World { return &echo{} }

func (*echo) Serve(_ *Env, req *Request) Response {
	return Response{Status: http.StatusOK, Body: req.Body}
}

func (echoCloud) Quirks() Quirks {
	return Quirks{
		Verbatim: []string{"labels"}, Unordered: []string{"ids"}, SortedBy: "sort", Upper: []string{"mac"},
		Renamed: map[string]map[string]string{"state": {"busy": "working"}}, Defaults: map[string]any{"size": 10},
	}
}

const usualAnswer = `{"ids":[1,9007199254740993],"labels":{"mac":"a"},"mac":"0a","size":null,"state":"busy","tags":[]}`

func echoed(t *testing.T, options Options, query, body string) (answer string, faults []Fault) {
	t.Helper()
	sim, err := New(options, echoCloud{})
	must(t, err)
	answer = ask(t, sim, "POST", query, "a", body)
	if again := ask(t, sim, "POST", query, "a", body); again != answer {
		t.Errorf("one API answers %s and then %s", answer, again)
	}
	return strings.TrimPrefix(answer, "200 "), sim.Trace(0)[0].Faults
}

func TestQuirks(t *testing.T) {
	every := Options{Speed: Instant, Faults: Faults{Quirk: 1}}
	const added = `{"added_later":{"state":"preview"},`
	for _, c := range []struct{ query, sent, want string }{
		{"", usualAnswer, added + `"ids":[9007199254740993,1],"labels":{"mac":"a"},"mac":"0A",` +
			`"size":10,"state":"working","tags":null}`},
		{"?sort=id", `{"ids":[1,2]}`, added + `"ids":[1,2]}`},
		{"", `{"labels":{"a":"b","added_later":1}}`, added + `"labels":{"a":"b"}}`},
	} {
		if got, faults := echoed(t, every, c.query, c.sent); got != c.want || !slices.Equal(faults, []Fault{Quirk}) {
			t.Errorf("%s gives %s with %v, want %s", c.sent, got, faults, c.want)
		}
	}
	if got, faults := echoed(t, Options{Speed: Instant}, "", usualAnswer); got != usualAnswer || len(faults) > 0 {
		t.Errorf("with no quirk the answer is %s, with %v", got, faults)
	}
}

func TestTheSeedPicksTheQuirks(t *testing.T) {
	variants := map[string]bool{}
	for seed := range uint64(8) {
		answer, _ := echoed(t, Options{Speed: Instant, Seed: seed, Faults: Faults{Quirk: 0.5}}, "", usualAnswer)
		variants[answer] = true
	}
	if len(variants) < 4 {
		t.Errorf("8 seeds give %d APIs", len(variants))
	}
}

func TestBrokenRoutes(t *testing.T) {
	sim := start(t, Options{Speed: Instant})
	must(t, sim.SetConditions(Conditions{Broken: map[string]Breakage{
		"/counter/a/*": "403", "/counter/b?page": "504", "/counter/c?": Garbage,
	}}))
	for request, want := range map[string]string{
		"GET /a/1?depth=2": "403 Forbidden", "GET /a": "200 0", "GET /a/1/b": "200 0", "HEAD /a/1": "200 0",
		"GET /b?page=2": "504 <html>", "GET /b?page=2&name=x": "200 0", "GET /c": `200 {"it`, "GET /c?id=1": "200 0",
	} {
		method, path, _ := strings.Cut(request, " ")
		if got := ask(t, sim, method, path, "a", ""); !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %q, want %q", request, got, want)
		}
	}
	for route, breakage := range map[string]Breakage{"/counter/a": "418", "/a": "403", "/counter/[": "403"} {
		if sim.SetConditions(Conditions{Broken: map[string]Breakage{route: breakage}}) == nil {
			t.Errorf("%s is accepted for %s", breakage, route)
		}
	}
}
