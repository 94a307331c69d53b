package hetzner

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/survey"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
)

// fetch reads with no check against the specifications, which a foreign answer would break.
func (p *project) fetch(ctx context.Context, path string) ([]byte, int, error) {
	req := must(http.NewRequestWithContext(ctx, http.MethodGet, "http://127.0.0.1/v1"+p.fill(path), nil))
	req.Header.Set("Authorization", "Bearer "+testToken)
	resp, err := p.sim.RoundTrip(req)
	if err != nil {
		return nil, 0, err
	}
	defer resp.Body.Close()
	return must(io.ReadAll(resp.Body)), resp.StatusCode, nil
}

// twinOf surveys a source. Capture and twin both go through their stored forms.
func (p *project) twinOf(get twin.Fetch) (*project, []string) {
	p.t.Helper()
	taken, err := survey.Take(p.t.Context(), twin.Source{Get: get, Knows: func(string) bool { return true }})
	if err != nil {
		p.t.Fatal(err)
	}
	var capture kernel.Capture
	if err := json.Unmarshal([]byte(kernel.JSON(taken)), &capture); err != nil {
		p.t.Fatal(err)
	}
	options := p.sim.Options()
	loaded := must(kernel.New(options, New("/v1")))
	notes := must(loaded.Load(kernel.ProjectID(testToken), "hetzner", &capture))
	return &project{t: p.t, sim: must(loaded.Fork(options)), names: p.names, served: p.served}, notes
}

func pluralOf(noun string) string { return strings.Replace(noun+"s", "boxs", "boxes", 1) }

// readsLike compares every list, and every object read by itself.
func (p *project) readsLike(source twin.Fetch) {
	p.t.Helper()
	read := func(get twin.Fetch, path string) (body obj) {
		raw, _, err := get(p.t.Context(), path)
		if err := errors.Join(err, json.Unmarshal(raw, &body)); err != nil {
			p.t.Fatalf("%s: %v", path, err)
		}
		return body
	}
	paths := strings.Fields(`/pricing /images?include_deprecated=true&per_page=50 /images?name=ubuntu-24.04
		/servers?label_selector=role=web /servers?name=web /images?type=snapshot`)
	for _, noun := range append(
		strings.Fields("location server_type iso load_balancer_type storage_box_type"), nouns...,
	) {
		paths = append(paths, "/"+pluralOf(noun))
	}
	below := map[string][]string{
		"zones": {"rrsets", "zonefile"}, "storage_boxes": {"subaccounts", "snapshots"}, "networks": {"members"},
	}
	for i := 0; i < len(paths); i++ {
		path, want := paths[i], read(source, paths[i])
		if diff := cmp.Diff(want, read(p.fetch, path)); diff != "" {
			p.t.Errorf("GET %s (-source +twin):\n%s", path, diff)
		}
		plural := path[strings.LastIndex(path, "/")+1:]
		items, _ := want[plural].([]any)
		for _, item := range items {
			one := path + "/" + strings.Trim(kernel.JSON(item.(obj)["id"]), `"`)
			paths = append(append(paths, one), lists.Each(below[plural], func(s string) string {
				return one + "/" + s
			})...)
		}
	}
}

func TestATwinAnswersAsItsSourceAndTakesWrites(t *testing.T) {
	simulate(t, kernel.Options{Seed: 1}, func(p *project) {
		build(p)
		p.under(kernel.Conditions{OutOfStock: []string{"cpx22@nbg1"}})
		copied, notes := p.twinOf(p.fetch)
		if len(notes) > 0 || copied.sim.EventCount() > 0 {
			t.Errorf("loading gave the notes %q and %d events", notes, copied.sim.EventCount())
		}
		copied.readsLike(p.fetch)
		bill := func(o kernel.Object) string {
			return kernel.JSON([]any{o.Ref(), o.Addresses, o.Links, o.Price, o.Free})
		}
		if diff := cmp.Diff(lists.Each(p.view().Objects, bill), lists.Each(copied.view().Objects, bill)); diff != "" {
			t.Errorf("the views differ:\n%s", diff)
		}
		copied.refuses("412 resource_unavailable",
			`POST /servers {"name":"x","server_type":"cpx22","image":"ubuntu-24.04","location":"nbg1"}`)

		copied.add("new", newServer("new"))
		ids, addresses := []string{}, []string{}
		for _, o := range copied.view().Objects {
			if ids = append(ids, o.ID); strings.HasSuffix(o.Kind, "_ip") {
				addresses = append(addresses, o.Addresses...)
			}
		}
		if repeats(ids) || repeats(addresses) {
			t.Errorf("a new id or address repeats a loaded one: %v %v", ids, addresses)
		}
		copied.do("DELETE /servers/<new>")
		copied.get("/server_types/1").is("server_type.name", "cx11")
		for _, noun := range nouns {
			copied.do("PUT /"+pluralOf(noun)+"/<"+pluralOf(noun)+`> {"labels":{"on":"twin"}}`).
				is(noun+".labels.on", "twin")
		}
		p.names["uploaded"] = p.names["certificates"]
		dismantle(copied)
	})
}

// reworded is a source whose answers have gone through regular expressions.
func reworded(get twin.Fetch, pairs ...string) twin.Fetch {
	var patterns []*regexp.Regexp
	for i := 0; i < len(pairs); i += 2 {
		patterns = append(patterns, regexp.MustCompile(pairs[i]))
	}
	return func(ctx context.Context, path string) ([]byte, int, error) {
		body, status, err := get(ctx, path)
		for i, pattern := range patterns {
			body = pattern.ReplaceAll(body, []byte(pairs[2*i+1]))
		}
		return body, status, err
	}
}

func TestATwinTakesOverWhatTheSimulatorDoesNotKnow(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		build(p)
		source := reworded(p.fetch,
			`cpx`, "quantum", `fsn1`, "mars1", `debian`, "plan9", `"EUR"`, `"USD"`, `198\.18\.`, "203.0.",
			`"status":"running"`, `"status":"hibernating"`, `"rescue_enabled"`, `"gpu":{"count":2},"rescue_enabled"`,
			`"outgoing_traffic":0`, `"outgoing_traffic":12345678901`,
			`"storage_type":"local"`, `"storage_type":"optical"`,
			`"protocol":"icmp"`, `"protocol":"sctp"`, `"size":0,`, `"size":77,`, `(:\d\d)Z"`, `$1+00:00"`)
		copied, notes := p.twinOf(source)
		copied.readsLike(source)
		for _, want := range []string{`server "web" was hibernating`, `the field "gpu" of a server`} {
			if !strings.Contains(strings.Join(notes, "\n"), want) {
				t.Errorf("%q is not among the notes %q", want, notes)
			}
		}
		copied.unchecked = true
		copied.do("POST /servers/<servers>/actions/reset")
		copied.get("/servers/<servers>").is("server.status", "running").is("server.gpu.count", "2")
		copied.add(
			"new", `POST /servers {"name":"new","server_type":"quantum22","image":"plan9-12","location":"mars1"}`,
		).
			is("server.server_type.storage_type", "optical")
		if made := copied.object("new"); made.Price == nil || made.Price.Currency != "USD" {
			t.Errorf("the new server costs %v", made.Price)
		}
	})
}

func TestKindsOfATwinCanShareAnID(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		p.add("s", newServer("s"))
		p.add("v", `POST /volumes {"name":"v","size":10,"location":"fsn1"}`)
		copied, _ := p.twinOf(reworded(p.fetch, p.fill(`\b(<s>|<v>)\b`), "42"))
		copied.do(`POST /volumes/42/actions/change_protection {"delete":true}`)
		copied.get("/volumes/42").is("volume.protection.delete", "true")
		copied.get("/servers/42").is("server.protection.delete", "false")
	})
}

func TestASurveyNamesWhatItCannotRead(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		build(p)
		for _, noun := range append(strings.Fields("location server_type load_balancer_type"), nouns...) {
			path := "/" + pluralOf(noun)
			p.under(kernel.Conditions{Broken: map[string]kernel.Breakage{"/v1" + path: "403"}})
			copied, notes := p.twinOf(p.fetch)
			if len(notes) == 0 || !strings.HasPrefix(notes[0], path+" could not be read (403") {
				t.Errorf("without %s, the notes are %q", path, notes)
			}
			if copied.view(); noun != "server" {
				want, _, _ := p.fetch(p.t.Context(), "/servers")
				got, _, _ := copied.fetch(p.t.Context(), "/servers")
				if diff := cmp.Diff(
					twin.Overlay(nil), twin.Compare(json.RawMessage(want), json.RawMessage(got)),
				); diff != "" {
					t.Errorf("without %s, the servers differ", path)
				}
			}
		}
		for _, breakage := range []kernel.Breakage{"500", kernel.Garbage} {
			p.under(kernel.Conditions{Broken: map[string]kernel.Breakage{"/v1/volumes": breakage}})
			if _, err := survey.Take(p.t.Context(), twin.Source{Get: p.fetch}); err == nil {
				t.Errorf("a survey passed over the answer %s", breakage)
			}
		}
		_ = p.sim.SetAccess(kernel.ProjectID(testToken), kernel.AccessNone)
		if _, err := survey.Take(p.t.Context(), twin.Source{Get: p.fetch}); !errors.Is(err, twin.ErrUnauthorized) {
			t.Errorf("a wrong token gave %v", err)
		}
	})
}

func TestTheSurveyOfAFleetIsShortAndKeepsNoSecret(t *testing.T) {
	simulate(t, kernel.Options{Speed: kernel.Instant}, func(p *project) {
		p.unchecked = true
		for i := range 100 {
			p.begin(newServer("node-"+text(i), `"public_net":{"enable_ipv6":false}`)).save("s", "server.id")
			p.begin(`POST /volumes {"name":"node-` + text(i) + `","size":10,"server":<s>}`)
		}
		p.begin(`POST /zones {"name":"example.org","mode":"secondary","primary_nameservers":
			[{"address":"198.51.100.1","tsig_algorithm":"hmac-sha256","tsig_key":"c2VjcmV0"}]}`)
		before := p.sim.Requests()
		capture := must(survey.Take(p.t.Context(), twin.Source{Get: p.fetch}))
		sent := p.sim.Trace(before)
		if len(sent) > 40 || slices.ContainsFunc(sent, kernel.Entry.IsWrite) || len(capture.Lists["/volumes"]) != 100 {
			t.Errorf("%d requests found %d volumes", len(sent), len(capture.Lists["/volumes"]))
		}
		if strings.Contains(kernel.JSON(capture), "c2VjcmV0") {
			t.Error("the capture holds a TSIG key")
		}
		capture.Version++
		if _, err := p.sim.Load("other", "hetzner", capture); err == nil || !strings.Contains(err.Error(), "newer") {
			t.Errorf("a newer capture gave %v", err)
		}
	})
}

func (p *project) object(name string) kernel.Object {
	return lists.First(p.view().Objects, func(o kernel.Object) bool { return o.Name == name })
}

func TestPrices(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		build(p)
		for _, o := range p.view().Objects {
			paid := strings.Contains(" server volume floating_ip load_balancer storage_box ", " "+o.Kind+" ") ||
				o.Kind == "image" && o.Settings["type"] == "snapshot" ||
				o.Kind == "primary_ip" && o.Settings["type"] == ipv4
			if paid != (o.Price != nil) || paid == o.Free {
				t.Errorf("%s %s has the price %v, and is free: %v", o.Kind, o.Name, o.Price, o.Free)
			}
		}
		p.add("v", `POST /volumes {"name":"v","size":100,"location":"fsn1"}`)
		p.add("s", newServer("s"))
		plain := p.object("s").Price.Monthly
		p.do("POST /servers/<s>/actions/enable_backup")
		if v, s := *p.object("v").Price, *p.object("s").Price; euros(v.Monthly) != euros(5.72) || v.Currency != "EUR" ||
			euros(s.Monthly) != euros(plain*1.2) {
			t.Errorf("the volume costs %v, and a server of %v with backups %v", v, plain, s)
		}
		p.under(kernel.Conditions{Offered: []string{"cx21"}})
		p.add("old", `POST /servers {"name":"old","server_type":"cx21","image":"ubuntu-24.04"}`)
		if old := p.object("old"); !old.Unpriced() {
			t.Errorf("a retired type costs %v", old.Price)
		}
	})
}
