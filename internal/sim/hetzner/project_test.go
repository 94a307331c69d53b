package hetzner

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

const testToken = "token"

// project is a naive client of a simulator of its own. It checks every answer
// against the specifications.
type project struct {
	t   testing.TB
	sim *kernel.Sim
	// names fill the <placeholders> of paths, bodies and expected values.
	names map[string]string
	// inject strikes the next request.
	inject kernel.Fault
	// around, if set, stands between the client and each write that should succeed.
	around     func(request string, send func() answer) answer
	transcript []string
	// served holds the operations of the specifications that have succeeded.
	served map[string]bool
	// unchecked leaves the specifications out, for an API that departs from them.
	unchecked bool
}

// simulate runs a test on a clock that jumps.
func simulate(t *testing.T, options kernel.Options, test func(p *project)) {
	t.Helper()
	simulateOn(t, New("/v1"), options, test)
}

func simulateOn(t *testing.T, cloud kernel.Cloud, options kernel.Options, test func(p *project)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		p := &project{t: t, names: map[string]string{}, served: map[string]bool{}}
		options.Inject = func(*kernel.Request) (fault kernel.Fault) {
			fault, p.inject = p.inject, kernel.NoFault
			return fault
		}
		var err error
		if p.sim, err = kernel.New(options, cloud); err != nil {
			t.Fatal(err)
		}
		test(p)
	})
}

func (p *project) fill(template string) string {
	for name, value := range p.names {
		template = strings.ReplaceAll(template, "<"+name+">", value)
	}
	return template
}

type answer struct {
	p       *project
	request string
	status  int
	header  http.Header
	raw     string
	body    any
}

// send makes a request of the form "METHOD /path BODY".
func (p *project) send(request string) answer { return p.sendAs(testToken, request) }

func (p *project) sendAs(token, request string) answer {
	p.t.Helper()
	method, rest, _ := strings.Cut(p.fill(request), " ")
	path, body, _ := strings.Cut(rest, " ")
	req, err := http.NewRequestWithContext(p.t.Context(), method, "http://127.0.0.1/v1"+path, strings.NewReader(body))
	if err != nil {
		p.t.Fatal(err)
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := p.sim.RoundTrip(req)
	if err == nil && method != http.MethodGet && p.sim.Options().DataDir != "" {
		err = p.sim.CheckStored()
	}
	if err != nil {
		p.t.Fatal(err)
	}
	defer resp.Body.Close()
	raw, _ := io.ReadAll(resp.Body)
	a := answer{p: p, request: request, status: resp.StatusCode, header: resp.Header, raw: string(raw)}
	p.transcript = append(p.transcript, fmt.Sprint(method, " ", path, " ", a.status, " ", a.raw))
	if resp.Header.Get("Content-Type") == "application/json" {
		decoder := json.NewDecoder(strings.NewReader(a.raw))
		decoder.UseNumber()
		if err := decoder.Decode(&a.body); err != nil {
			p.t.Fatalf("%s: %v", request, err)
		}
	}
	if !p.unchecked {
		p.validate(method, strings.TrimPrefix(req.URL.Path, "/v1"), a)
	}
	return a
}

// begin makes a request that must succeed, and does not wait.
func (p *project) begin(request string) answer {
	p.t.Helper()
	send := func() answer { return p.send(request) }
	if p.around != nil && !strings.HasPrefix(request, http.MethodGet) {
		plain := send
		send = func() answer { return p.around(request, plain) }
	}
	a := send()
	if a.status >= http.StatusMultipleChoices {
		p.t.Fatalf("%s: %d %s", request, a.status, a.raw)
	}
	return a
}

// do makes a request that must succeed, with all its actions.
func (p *project) do(request string) answer {
	p.t.Helper()
	a := p.begin(request)
	p.rest()
	for _, id := range a.actionIDs() {
		p.get("/actions/"+id).is("action.status", "success")
	}
	return a
}

// add creates an object and names its id.
func (p *project) add(name, request string) answer {
	p.t.Helper()
	return p.do(request).names(name)
}

func (p *project) get(path string) answer {
	p.t.Helper()
	return p.begin("GET " + path)
}

// refuses expects a status and a code, as in "422 invalid_input", and maybe a part of the message after them.
func (p *project) refuses(want, request string) {
	p.t.Helper()
	a := p.send(request)
	words := append(strings.SplitN(want, " ", 3), "")
	if strconv.Itoa(a.status) != words[0] || a.at("error.code") != words[1] || !strings.Contains(a.raw, words[2]) {
		p.t.Errorf("%s:\n got %d %.300s\nwant %s", request, a.status, a.raw, want)
	}
}

// rest lets all work end.
func (p *project) rest() { time.Sleep(20 * time.Minute) }

// await polls an answer's action, and returns as soon as it has ended.
func (p *project) await(a answer) answer {
	for {
		if polled := p.get("/actions/" + a.at("action.id")); polled.at("action.status") != "running" {
			return polled
		}
	}
}

func (p *project) view() kernel.View {
	for _, candidate := range p.sim.Projects() {
		if candidate.ID == kernel.ProjectID(testToken) {
			return candidate.Clouds["hetzner"]
		}
	}
	return kernel.View{Objects: []kernel.Object{}}
}

func (p *project) under(conditions kernel.Conditions) {
	if err := p.sim.SetConditions(conditions); err != nil {
		p.t.Fatal(err)
	}
}

// at reads a dotted path, in which "*" maps over a list and "#" counts one.
func (a answer) at(path string) string { return dig(a.body, strings.Split(path, ".")) }

func dig(value any, path []string) string {
	if len(path) == 0 {
		if s, is := value.(string); is {
			return s
		}
		return kernel.JSON(value)
	}
	switch v := value.(type) {
	case map[string]any:
		if field, found := v[path[0]]; found {
			return dig(field, path[1:])
		}
	case []any:
		switch i, err := strconv.Atoi(path[0]); {
		case path[0] == "#":
			return strconv.Itoa(len(v))
		case path[0] == "*":
			return strings.Join(lists.Each(v, func(item any) string { return dig(item, path[1:]) }), " ")
		case err == nil && i < len(v):
			return dig(v[i], path[1:])
		}
	}
	return "absent"
}

func (a answer) is(path, want string) answer {
	a.p.t.Helper()
	if got := a.at(path); got != a.p.fill(want) {
		a.p.t.Errorf("%s: %s is %s, want %s", a.request, path, got, a.p.fill(want))
	}
	return a
}

func (a answer) save(name, path string) answer {
	a.p.names[name] = a.at(path)
	return a
}

// names saves the id of the object that was created.
func (a answer) names(name string) answer {
	for key := range a.body.(map[string]any) {
		if key != "action" && a.at(key+".id") != "absent" {
			a.save(name, key+".id")
		}
	}
	return a
}

func (a answer) actionIDs() []string {
	return lists.Without(
		strings.Fields(a.at("action.id")+" "+a.at("actions.*.id")+" "+a.at("next_actions.*.id")), "absent",
	)
}

// newServer is the request for a server, with more fields.
func newServer(name string, fields ...string) string {
	return `POST /servers {"name":"` + name + `","server_type":"cx23","image":"ubuntu-24.04"` + strings.Join(
		append([]string{""}, fields...), ",",
	) + "}"
}

const stopped = `"start_after_create":false`

// newNetwork is the request for the network 10.0.0.0/16 with subnets.
func newNetwork(name string, subnets ...string) string {
	return `POST /networks {"name":"` + name + `","ip_range":"10.0.0.0/16","subnets":[` + strings.Join(
		lists.Each(subnets, cloudSubnet), ",",
	) + "]}"
}

func cloudSubnet(ipRange string) string {
	return `{"type":"cloud","network_zone":"eu-central","ip_range":"` + ipRange + `"}`
}
