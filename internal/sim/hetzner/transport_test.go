package hetzner

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

func TestRouteThenTokenThenPermissionThenBody(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		p.sendAs("", "GET /nothing").is("error.message", "api route not found")
		p.sendAs("", "GET /servers").is("error.message", "token is required")
		if a := p.send("PATCH /servers"); a.status != http.StatusMethodNotAllowed ||
			a.header.Get("Allow") != "GET, POST" {
			t.Errorf("got %d, Allow: %s", a.status, a.header.Get("Allow"))
		}
		p.refuses("422 json_error", `PUT /ssh_keys/1 {"name":`)
		p.refuses("400 json_error field 'name'", `PUT /firewalls/1 {"name":1}`)
		p.refuses("404 not_found", `PUT /ssh_keys/1 {"name":"a"}`)
		p.refuses("410 deprecated_api_endpoint", "GET /actions")
		p.refuses("406 invalid_input", "GET /actions?id=abc")
		if a := p.send("GET /actions/1"); a.status != http.StatusNotFound || a.body != nil {
			t.Errorf("an unknown action gave %d %s", a.status, a.raw)
		}
		p.get("/servers/1/actions").is("actions", "[]")

		p.do(newNetwork("mine"))
		p.sendAs("other", "GET /networks").is("networks", "[]")
		_ = p.sim.SetAccess(kernel.ProjectID(testToken), kernel.AccessRead)
		p.get("/networks").is("networks.#", "1")
		p.refuses("403 forbidden", "POST /networks {")
		_ = p.sim.SetAccess(kernel.ProjectID(testToken), kernel.AccessNone)
		p.refuses("401 unauthorized invalid", "GET /networks")
	})
}

func TestTheTwoRateBuckets(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		for path, want := range map[string]string{"/servers": "3600 3599", "/servers/actions": "7200 7199"} {
			if h := p.get(path).header; h.Get("RateLimit-Limit")+" "+h.Get("RateLimit-Remaining") != want {
				t.Errorf("%s: the headers are %v, want %s", path, h, want)
			}
		}
	})
	simulate(t, kernel.Options{RateLimit: 3}, func(p *project) {
		full := time.Now().Add(3 * time.Second).Unix()
		p.get("/servers")
		p.get("/servers")
		if reset := must(strconv.ParseInt(p.get("/servers").header.Get("RateLimit-Reset"), 10, 64)); reset != full {
			t.Errorf("the bucket is full at %d, not at %d", full, reset)
		}
		p.refuses("429 rate_limit_exceeded", "GET /servers")
		p.get("/servers/actions")
		time.Sleep(time.Second)
		p.get("/servers")
	})
}

func TestPagingAndSorting(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		for i := range 60 {
			p.begin(newNetwork(fmt.Sprintf("n%02d", 59-i)))
		}
		p.get("/networks?page=0").is("networks.#", "25").is("networks.0.name", "n59").is(
			"meta.pagination.next_page", "2",
		)
		p.get("/networks?per_page=500&page=2").is("networks.#", "10").is("meta.pagination.next_page", "null").is(
			"meta.pagination.previous_page", "1",
		)
		p.get("/networks?page=9").is("networks", "[]").is("meta.pagination.previous_page", "null").
			is("meta.pagination.total_entries", "60")
		p.get("/networks?sort=name&per_page=2").is("networks.*.name", "n00 n01")
		p.get("/networks?sort=id:desc&sort=name:desc&per_page=1").is("networks.*.name", "n00")
		p.get("/networks?sort=nonsense").is("networks.0.name", "n59")
		p.get("/networks?name=n0").is("networks", "[]")
		p.get("/networks?name=n07").is("networks.*.name", "n07")
		p.refuses("422 invalid_input invalid sort value", "GET /ssh_keys?sort=nonsense")
		p.refuses("422 invalid_input", "GET /networks?page=-1")
		p.refuses("422 invalid_input invalid label_selector", "GET /networks?label_selector=a%3D")
	})
}

func TestEras(t *testing.T) {
	const balancer = `POST /load_balancers {"name":"lb","load_balancer_type":"lb11","location":"fsn1"}`
	simulate(t, kernel.Options{}, func(p *project) {
		p.refuses("410 deprecated_api_endpoint", "GET /datacenters")
		p.add("ip", fixedIP).is("primary_ip.assignee_type", "unassigned").
			is("primary_ip.datacenter", "absent").save("address", "primary_ip.ip")
		p.refuses("422 invalid_input dns_ptr", `POST /primary_ips/<ip>/actions/change_dns_ptr {"ip":"<address>"}`)
		p.get("/server_types/22").is("server_type.deprecated", "absent")
		p.add("lb", balancer)
		p.get("/primary_ips").is("primary_ips.*.assignee_type", "unassigned load_balancer load_balancer")
		p.do("DELETE /load_balancers/<lb>").is("action.command", "delete_load_balancer")
		p.refuses("404 not_found", newServer("old", `"server_type":"cx22"`))
		p.get("/server_types/1").is("server_type.name", "cx11")
		p.get("/images?name=fedora-43").is("images", "[]")
		p.get("/images?name=fedora-43&include_deprecated=true").is("images.*.architecture", "x86 arm")
	})
	simulate(t, kernel.Options{APIDate: day(2025, time.March, 1)}, func(p *project) {
		p.add("ip", `POST /primary_ips {"name":"ip","type":"ipv4","datacenter":"hel1-dc2"}`).
			is("primary_ip.assignee_type", "server").is("primary_ip.datacenter.name", "hel1-dc2")
		p.do(newServer(
			"old", `"server_type":"cx22","image":"ubuntu-20.04"`, withFixedIP, stopped,
		)).is("server.server_type.deprecated", "false")
		p.do("DELETE /primary_ips/<ip>")
		p.add("lb", balancer)
		p.do("DELETE /load_balancers/<lb>").is("action", "absent")
		p.add("net", newNetwork("net"))
		p.refuses("404 not_found route", "GET /networks/<net>/members")
	})
}

func TestConditions(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		p.refuses("422 invalid_input image not found", newServer("a", `"image":"ubuntu-20.04"`))
		p.under(kernel.Conditions{
			Quotas: map[string]int{"server": 2}, OutOfStock: []string{"cx23@fsn1", "cx33"},
			Offered:  []string{"cx21", "ubuntu-20.04"},
			Switches: map[string]bool{switchDeafGuests: true},
		})
		p.refuses("412 resource_unavailable", newServer("a", `"location":"fsn1"`))
		p.refuses("412 resource_unavailable", newServer("a", `"server_type":"cx33"`))
		p.get("/server_types?name=cx23").is("server_types.0.locations.*.available", "false true true")
		p.add("a", newServer("a")).is("server.location.name", "nbg1")
		p.do(newServer("b", `"server_type":"cx21","image":"ubuntu-20.04"`))
		p.refuses("403 resource_limit_exceeded", newServer("c"))
		p.do("POST /servers/<a>/actions/shutdown")
		p.get("/servers/<a>").is("server.status", "running")
	})
}

func TestInstantWorkIsFinishedInItsAnswer(t *testing.T) {
	simulate(t, kernel.Options{Speed: kernel.Instant}, func(p *project) {
		p.begin(newServer("a")).is("action.status", "success").is("next_actions.*.status", "success").
			is("server.status", "running")
	})
}
