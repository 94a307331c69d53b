package provider_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// fleet is the benchmark's workload, written out.
func fleet(n int) string {
	var config strings.Builder
	config.WriteString(key + network + subnet("a", "10.0.1.0/24") + subnet("b", "10.0.2.0/24") + firewall("main"))
	for i := range n {
		fmt.Fprintf(&config, `
			resource "hcloud_primary_ip" "n%[1]d" {
				name     = "n%[1]d"
				type     = "ipv4"
				location = "fsn1"
			}
			%[2]s
			resource "hcloud_server_network" "n%[1]d" {
				server_id = hcloud_server.n%[1]d.id
				subnet_id = hcloud_network_subnet.%[3]c.id
			}
			resource "hcloud_volume" "n%[1]d" {
				name      = "n%[1]d"
				size      = 10
				server_id = hcloud_server.n%[1]d.id
			}
			resource "hcloud_rdns" "n%[1]d" {
				primary_ip_id = hcloud_primary_ip.n%[1]d.id
				ip_address    = hcloud_primary_ip.n%[1]d.ip_address
				dns_ptr       = "n%[1]d.example.com"
			}
			`, i, server(fmt.Sprint("n", i),
			"ssh_keys = [hcloud_ssh_key.main.id]", "firewall_ids = [hcloud_firewall.main.id]",
			block("public_net", fmt.Sprintf("ipv4 = hcloud_primary_ip.n%d.id", i), "ipv6_enabled = false")), 'a'+i%2)
	}
	return config.String()
}

func atMost(t testing.TB, what string, got, most int) {
	t.Helper()
	if got > most {
		t.Errorf("%s: %d requests, want at most %d", what, got, most)
	}
}

// The official provider sends 4,087 and 2,968 requests to this simulator.
func TestRequestsOfAFleet(t *testing.T) {
	t.Parallel()
	const n = 100
	for _, c := range []struct {
		parallelism    uint
		apply, destroy int
	}{{10, 1600, 1450}, {engine.RaisedParallelism, 1020, 980}} {
		run(t, func(b *testbed.Bed) {
			b.Parallelism = c.parallelism
			applied := b.Apply(fleet(n)).Succeeds()
			applied.Sends(5*n+5, testbed.Writes)
			atMost(t, "apply", len(applied.Requests), c.apply)
			atMost(t, "plan", len(b.Settled(fleet(n)).Requests), 25)
			atMost(t, "destroy", len(b.Destroy().Requests), c.destroy)
		})
	}
}

func TestASmallConfigurationDoesNotListAHugeProject(t *testing.T) {
	t.Parallel()
	testbed.Run(t, "hcloud", kernel.Options{RateLimit: kernel.RateLimitOff}, func(b *testbed.Bed) {
		for i := range 2000 {
			b.Call(http.MethodPost, api+"/servers",
				fmt.Sprintf(`{"name": "other-%d", "server_type": "cx23", "image": "ubuntu-24.04"}`, i))
		}
		config := server("a") + server("b") + server("c") + server("d") + server("e")
		b.Apply(config).Succeeds()
		atMost(t, "plan", len(b.Settled(config).Requests), 8)
	})
}

func TestDriftShowsThroughListPages(t *testing.T) {
	t.Parallel()
	const count = 120
	var config string
	for i := range count {
		config += firewall(fmt.Sprint("f", i))
	}
	run(t, func(b *testbed.Bed) {
		b.Converge(config)
		path := func(i int) string { return api + "/firewalls/" + b.Value(fmt.Sprintf("hcloud_firewall.f%d.id", i)) }
		b.Call(http.MethodPut, path(7), `{"labels": {"by": "hand"}}`)
		b.Call(http.MethodDelete, path(99), "")
		planned := b.Plan(config).Does("hcloud_firewall.f7", "update").Does("hcloud_firewall.f99", "create")
		if atMost(t, "plan", len(planned.Requests), 8); len(planned.Changes) != 2 {
			t.Errorf("changes = %v, want two", planned.Changes)
		}
		b.Converge(config)

		// A deletion between two pages moves a live object from the second to the first, which was read already.
		unread := b.Objects("firewall")
		var early, late, changed kernel.Object
		b.Before = func(request *http.Request) {
			unread = slices.DeleteFunc(unread, func(o kernel.Object) bool {
				return strings.HasSuffix(request.URL.Path, "/"+o.ID)
			})
			if request.URL.Query().Get("page") == "2" {
				early, late, changed = unread[0], unread[len(unread)-2], unread[len(unread)-1]
				b.Call(http.MethodDelete, api+"/firewalls/"+early.ID, "")
				b.Call(http.MethodDelete, api+"/firewalls/"+late.ID, "")
				b.Call(http.MethodPut, api+"/firewalls/"+changed.ID, `{"labels": {"by": "hand"}}`)
			}
		}
		planned = b.Plan(config)
		if planned.Does("hcloud_firewall."+late.Name, "create").
			Does("hcloud_firewall."+changed.Name, "update"); len(planned.Changes) != 2 {
			t.Errorf("changes = %v: an object that no page showed must not count as deleted", planned.Changes)
		}
		b.Before = nil
		b.Plan(config).Does("hcloud_firewall."+early.Name, "create")
	})
}

func TestALargeFleetOutlastsTheRateBucket(t *testing.T) {
	if os.Getenv("SETTLE_TEST_FULL") == "" {
		t.Skip("1,505 resources take long; set SETTLE_TEST_FULL")
	}
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		applied, planned := b.Apply(fleet(300)).Succeeds(), b.Settled(fleet(300))
		atMost(t, "plan", len(planned.Requests), 40)
		for _, request := range slices.Concat(applied.Requests, planned.Requests, b.Destroy().Requests) {
			if request.Status == http.StatusTooManyRequests {
				t.Fatalf("%s %s got a 429", request.Method, request.Path)
			}
		}
		t.Logf("the plan took %d requests", len(planned.Requests))
	})
}
