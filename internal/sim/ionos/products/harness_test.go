package products_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/settle/settle/internal/sim/ionos"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// rig talks to a simulator with no socket, under a fake clock. It has a data center with a private LAN, and two
// reserved addresses. A body names them as $LAN, $DC, $IP and $IP2.
type rig struct {
	*testing.T
	sim    *kernel.Sim
	login  string
	words  *strings.Replacer
	lan    string
	block  string
	seen   []reply
	inject kernel.Fault
}

type reply struct {
	wire.Props
	method, path, raw string
	status            int
}

func withRig(t *testing.T, options kernel.Options, test func(*rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, login: "Bearer test", words: strings.NewReplacer()}
		r.start(options)
		defer func() { _ = r.sim.Close() }()
		dc := r.make(ionos.Prefix+"/datacenters", `"name":"main","location":"de/fra"`)
		r.lan = r.make(dc+"/lans", `"name":"private"`)
		r.block = r.make(ionos.Prefix+"/ipblocks", `"location":"de/fra","size":2`)
		ips := r.get(r.block).Strs("properties.ips")
		r.words = strings.NewReplacer(
			"$LAN", `"datacenterId":"`+idOf(dc)+`","lanId":"1"`, "$DC", idOf(dc), "$IP2", ips[1], "$IP", ips[0],
		)
		test(r)
	})
}

func (r *rig) start(options kernel.Options) {
	options.Inject = func(*kernel.Request) (fault kernel.Fault) {
		fault, r.inject = r.inject, kernel.NoFault
		return fault
	}
	var err error
	if r.sim, err = kernel.New(options, ionos.Cloud{}); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) do(method, path, body string) reply {
	r.Helper()
	req, _ := http.NewRequest(method, "http://127.0.0.1"+path, strings.NewReader(r.words.Replace(body)))
	req.Header.Set("Authorization", r.login)
	response, err := r.sim.RoundTrip(req)
	if err != nil {
		r.Fatal(err)
	}
	defer response.Body.Close()
	raw, _ := io.ReadAll(response.Body)
	got := reply{method: method, path: path, raw: string(raw), status: response.StatusCode}
	_ = json.Unmarshal(raw, &got.Props) // Not every answer has a body.
	r.seen = append(r.seen, got)
	return got
}

func (r *rig) want(status int, method, path, body string) reply {
	r.Helper()
	got := r.do(method, path, body)
	if got.status != status {
		r.Fatalf("%s %s answered %d, not %d: %s", method, path, got.status, status, got.raw)
	}
	return got
}

func (r *rig) get(path string) reply { r.Helper(); return r.want(200, "GET", path, "") }

// expect compares the values of an answer, given as paths and texts in turn. An absent value is "null".
func (r *rig) expect(got reply, pairs ...string) {
	r.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if value := wire.Text(got.At(pairs[i])); value != pairs[i+1] {
			r.Errorf("%s %s: %s is %s, not %s", got.method, got.path, pairs[i], value, pairs[i+1])
		}
	}
}

func wait() { time.Sleep(20 * time.Minute) }

// write demands that a write be accepted, and leaves it under way.
func (r *rig) write(method, path, body string) reply {
	r.Helper()
	got := r.do(method, path, body)
	if got.status > 299 {
		r.Fatalf("%s %s: %s", method, path, got.raw)
	}
	return got
}

func wrap(properties string) string { return `{"properties":{` + properties + `}}` }

// begin sends a create, and returns the new object's path.
func (r *rig) begin(collection, properties string) string {
	r.Helper()
	got := r.write("POST", collection, wrap(properties))
	return collection + "/" + idOf(got.Str("href"))
}

func (r *rig) make(collection, properties string) string {
	r.Helper()
	defer wait()
	return r.begin(collection, properties)
}

func (r *rig) put(path, properties string) reply {
	r.Helper()
	return r.do("PUT", path, `{"id":"`+idOf(path)+`","properties":{`+properties+`}}`)
}

func (r *rig) objects() []kernel.Object { return kernel.Objects(r.sim.Projects()) }

func idOf(path string) string { return path[strings.LastIndex(path, "/")+1:] }
