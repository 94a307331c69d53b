package web

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
)

type client struct {
	t      *testing.T
	server *Server
}

func newClient(t *testing.T) client {
	server, err := Start(Config{Options: kernel.Options{Speed: kernel.Instant}, Hosts: []string{"Sim.Test"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return client{t, server}
}

// want sends a request such as "GET /", with headers as pairs, and checks the answer.
func (c client) want(call, body string, status int, text string, headers ...string) string {
	c.t.Helper()
	method, path, _ := strings.Cut(call, " ")
	request, err := http.NewRequest(method, c.server.URL+path, strings.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	request.Header = http.Header{"Authorization": {"Bearer " + Token}, "Content-Type": {"application/json"}}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer answer.Body.Close()
	content, _ := io.ReadAll(answer.Body)
	if answer.StatusCode != status || !strings.Contains(string(content), text) {
		c.t.Errorf("%s: got %d %s, want %d with %q", call, answer.StatusCode, content, status, text)
	}
	return string(content)
}

const newServer = `{"name": "web", "server_type": "cx23", "image": "ubuntu-24.04", "location": "fsn1",
	"user_data": "very-secret"}`

func TestControlRoutesSteerTheClouds(t *testing.T) {
	c := newClient(t)
	c.want("GET /_settle/health", "", 200, `"status":"ok"`)
	c.want("PUT /_settle/stock", `{"out_of_stock": ["cx23@fsn1"]}`, 200, "cx23@fsn1")
	c.want("POST /hcloud/v1/servers", newServer, 412, "resource_unavailable")
	c.want("PUT /_settle/stock", "\ufeff{}\r\n", 200, `"out_of_stock":[]`)
	c.want("PUT /_settle/quotas", `{"server": 0}`, 200, `"server":0`)
	c.want("POST /hcloud/v1/servers", newServer, 403, "resource_limit_exceeded")
	c.want("POST /_settle/reset", "", 200, "all")
	c.want("POST /hcloud/v1/servers", newServer, 201, "")
	c.want("GET /_settle/projects", "", 200, `"name":"web"`)
	c.want("GET /_settle/trace?after=2", "", 200, `"seq":3`)
	c.want("PUT /_settle/access", fmt.Sprintf(`{"token": %q, "access": "none"}`, Token), 200, "none")
	c.want("GET /hcloud/v1/servers", "", 401, "")
	c.want("POST /_settle/reset", fmt.Sprintf(`{"token": %q}`, Token), 200, kernel.ProjectID(Token))
	c.want("GET /hcloud/v1/servers", "", 200, `"servers":[]`)
	c.want("POST /_settle/advance", `{"by": "2h"}`, 200, "now")
	c.want("PUT /_settle/faults", `{"refuse": 0.25}`, 200, `"refuse":0.25`)
	if got := c.server.Sim.Options().Faults; got != (kernel.Faults{Refuse: 0.25}) {
		t.Errorf("the faults are %v", got)
	}
}

func TestWrongControlCallsChangeNothing(t *testing.T) {
	c := newClient(t)
	c.want("PUT /_settle/faults", `{"refuse": 5}`, 400, "from 0 to 1")
	c.want("PUT /_settle/faults", `{"refus": 0.5}`, 400, "unknown field")
	c.want("PUT /_settle/faults", strings.Repeat(" ", MaxControlBytes+1), 413, "larger than")
	c.want("PUT /_settle/faults", `{"refuse": 1}`, 403, "cross-origin", "Origin", "http://elsewhere.test")
	c.want("PUT /_settle/quotas", `{"server": -1}`, 400, "0 or more")
	c.want("PUT /_settle/quotas", `{"server": "5"}`, 400, "a value in the body cannot be this string")
	c.want("PUT /_settle/quotas", `{"servers": 1}`, 400, "ssh_key")
	c.want("PUT /_settle/stock", `{"out_of_stock": ["cx32x"]}`, 400, "cx23")
	c.want("PUT /_settle/stock", `{"out_of_stock": ["cx23@fsn"]}`, 400, "hel1")
	c.want("PUT /_settle/stock", `{"offered": ["ubuntu-8.04"]}`, 400, "ubuntu-20.04")
	c.want("PUT /_settle/conditions", `{"switches": {"ionos-shuffle": true}}`, 400, "ionos-shuffled")
	c.want("POST /_settle/advance", `{"by": "-1h"}`, 400, "duration")
	c.want("GET /_settle/reset", "", 405, "takes POST")
	c.want("GET /_settle/nope", "", 404, "quotas")
	c.want("GET /_settle/faults", "", 200, `"refuse":0,`)
	c.want("GET /_settle/conditions", "", 200, `{}`)
}

func TestEachCloudRefusesWhatIsBeyondTheLimits(t *testing.T) {
	c := newClient(t)
	for path, format := range map[string]string{
		"/hcloud/v1/networks": `"code":"json_error"`, "/cloudapi/v6/datacenters": `"httpStatus"`,
	} {
		c.want("POST "+path, strings.Repeat(" ", kernel.MaxBodyBytes+1), 413, format)
		c.want("POST "+path, strings.Repeat(`{"a":`, kernel.MaxBodyDepth+1), 400, "nests deeper")
		c.want("GET "+path, "", 200, "", "Padding", strings.Repeat("a", maxHeaderBytes-1024))
		c.want("GET "+path, "", 431, "", "Padding", strings.Repeat("a", maxHeaderBytes+8192))
	}
	if projects := c.want("GET /_settle/projects", "", 200, ""); strings.Contains(projects, "null") {
		t.Errorf("an empty list is null: %s", projects)
	}
}

func TestOnlyKnownHostsAndOwnPagesAreServed(t *testing.T) {
	c := newClient(t)
	c.want("GET /", "", 403, "--allow-host", "Host", "elsewhere.test")
	c.want("GET /", "", 200, "Settle", "Host", "sim.test:4780")
	c.want("GET /scene", "", 403, "cross-origin", "Sec-Fetch-Site", "cross-site")
}

func TestPagesShowNamesAsTextAndNoSecret(t *testing.T) {
	c := newClient(t)
	c.want("POST /hcloud/v1/servers", newServer, 201, "")
	c.want(
		"POST /cloudapi/v6/datacenters",
		`{"properties": {"name": "<script>x</script>", "location": "de/fra"}}`, 202, "",
	)
	for path, want := range map[string]string{
		"/": "&lt;script&gt;x", "/scene": "<b>web</b>", "/_settle/projects": "datacenter",
		"/_settle/trace": "/servers", "/assets/dashboard.js": "refresh",
	} {
		page := c.want("GET "+path, "", 200, want)
		for _, unwanted := range []string{"<script>x", "very-secret", Token} {
			if strings.Contains(page, unwanted) {
				t.Errorf("%s holds %q", path, unwanted)
			}
		}
	}
}

func TestEventsReachTheControlRouteAndTheDashboard(t *testing.T) {
	c := newClient(t)
	c.want("POST /hcloud/v1/volumes", `{"name": "<b>precious", "size": 10, "location": "fsn1"}`, 201, "")
	id := c.server.Sim.Events(0)[0].Object.ID
	c.want("DELETE /hcloud/v1/volumes/"+id, "", 204, "")
	if later := c.want(
		"GET /_settle/events?after=1", "", 200, `"kind":"data-lost"`,
	); strings.Contains(later, "created") {
		t.Errorf("the events after the first are %s", later)
	}
	c.want("GET /_settle/events?after=x", "", 400, "not valid")
	c.want("GET /scene", "", 200, `<b>&lt;b&gt;precious</b>`)
	c.want("GET /scene", "", 200, "data lost: deleted")
}
