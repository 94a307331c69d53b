package provider_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// strike faults the first requests that match, so many times.
func strike(fault kernel.Fault, method, suffix string, times int) kernel.Options {
	return kernel.Options{Inject: testbed.Strike(fault, times, func(request *kernel.Request) bool {
		return request.Method == method && strings.HasSuffix(request.Path, suffix)
	})}
}

func TestAStrangerIsNeverAdopted(t *testing.T) {
	t.Parallel()
	const twin = `{"name": "main", "ip_range": "10.0.0.0/16"}`
	for _, fault := range []kernel.Fault{kernel.NoFault, kernel.LoseAnswer, kernel.LoseConn, kernel.RefuseHTML} {
		run(t, func(b *testbed.Bed) {
			b.Call(http.MethodPost, api+"/networks", twin)
			time.Sleep(2 * time.Second)
			b = b.Fork(strike(fault, http.MethodPost, "/networks", 1))
			b.Apply(network).Fails(`import \{\s+to = hcloud_network.NAME\s+id = "` + b.Objects("network")[0].ID + `"`)
			held, _ := b.Holds("hcloud_network.main")
			expect(b, "in the state", held, false)
		})
		// One that appears at the very moment differs in a property.
		run(t, func(b *testbed.Bed) {
			sends := 0
			b = b.Fork(kernel.Options{Inject: func(request *kernel.Request) kernel.Fault {
				if sends++; sends == 2 {
					return fault
				}
				return kernel.NoFault
			}})
			b.Before = func(*http.Request) {
				if sends == 0 {
					b.Call(http.MethodPost, api+"/networks", strings.Replace(twin, "/16", "/8", 1))
				}
			}
			b.Apply(network).Fails("import")
		})
	}
}

func TestTwoResourcesWithOneNameNeverShareAnObject(t *testing.T) {
	t.Parallel()
	testbed.Run(t, "hcloud", strike(kernel.LoseAnswer, http.MethodPost, "/firewalls", 2), func(b *testbed.Bed) {
		b.Apply(firewall("a") + firewall("b", `name = "a"`)).Fails("another resource of this configuration")
		first, _ := b.Holds("hcloud_firewall.a")
		second, _ := b.Holds("hcloud_firewall.b")
		expect(b, "exactly one in the state", first != second, true)
	})
}

func TestHopelessRequestsEndPromptlyAndLoseNothing(t *testing.T) {
	t.Parallel()
	project := kernel.ProjectID(testbed.Token)
	config := lan + server("s") + attachment("s") + balancer("lb") + service()
	for pattern, sabotage := range map[string]func(*kernel.Sim) error{
		// Report 604: no failed read takes anything out of the state.
		"has been failing for [45]\\ds": func(s *kernel.Sim) error { return s.SetFaults(kernel.Faults{Refuse: 1}) },
		"unauthorized.*HCLOUD_TOKEN":    func(s *kernel.Sim) error { return s.SetAccess(project, kernel.AccessNone) },
		"forbidden.*read-only":          func(s *kernel.Sim) error { return s.SetAccess(project, kernel.AccessRead) },
		"quota": func(s *kernel.Sim) error {
			return s.SetConditions(kernel.Conditions{Quotas: map[string]int{"server": 1}})
		},
	} {
		run(t, func(b *testbed.Bed) {
			b.Converge(config)
			healthy := b.Fork(kernel.Options{}).Sim
			if err := sabotage(b.Sim); err != nil {
				t.Fatal(err)
			}
			began := time.Now()
			failed := b.Apply(config + server("more")).Fails(pattern)
			expect(b, "a prompt end", time.Since(began) < 3*time.Minute, true)
			expect(b, "the token in a message", strings.Contains(strings.Join(failed.Errors, ""), testbed.Token), false)
			b.Sim = healthy
			b.Settled(config)
		})
	}
}

func TestAWrongEndpointDropsNothing(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		b.Converge(network)
		b.Env = map[string]string{"HCLOUD_ENDPOINT": "http://127.0.0.1" + api + "/v2"}
		b.Apply(network).Fails("route not found")
		b.Env = map[string]string{"HCLOUD_TOKEN": "\ufeff" + testbed.Token + "\r\n"}
		b.Settled(network)
	})
}

// Reports 469 and 822: accepted work that fails is repeated, a bounded number of times.
func TestFailedActions(t *testing.T) {
	t.Parallel()
	testbed.Run(t, "hcloud", strike(kernel.Fail, http.MethodPost, "/servers", 2), func(b *testbed.Bed) {
		b.Converge(server("s"))
		expect(b, "servers", len(b.Objects("server")), 1)
	})
	testbed.Run(t, "hcloud", strike(kernel.Fail, http.MethodPost, "/enable_backup", 99), func(b *testbed.Bed) {
		b.Apply(server("s", "backups = true")).Fails("attempt 4 of 4").Sends(4, "enable_backup")
		held, _ := b.Holds("hcloud_server.s")
		expect(b, "in the state", held, true)
	})
}

// Report 1332: every resource takes timeouts, and a wait that runs out says what it was for.
func TestATimeoutExplainsItselfAndKeepsTheObject(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		box := withName("storage_box", "b", nil, `storage_box_type = "bx11"`, `location = "fsn1"`,
			`password = "Sample-only-1234"`, block("timeouts", `create = "5s"`))
		b.Apply(box).Fails(`timed out after 5s waiting for action create \(\d+\).*may yet finish.*timeouts block`)
		b.Destroy()
	})
}

func TestAnInterruptedCreateIsFinishedNotRepeated(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		config := server("s", "backups = true", block("network", "subnet_id = hcloud_network_subnet.a.id")) + lan
		b.Converge(lan)
		ctx, cancel := context.WithCancel(context.Background())
		time.AfterFunc(3*time.Second, cancel)
		b.ApplyUntil(ctx, config).Warns("interrupted")
		b.Converge(config).Does("hcloud_server.s", "update").Sends(0, "POST .*/servers$")
		expect(b, "status", status(b), "running")
	})
}

func TestAServerThatAKilledApplyLeftStoppedStartsAfterItsImport(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		b.Converge(lan)
		act(
			b, "/servers",
			`{"name": "s", "server_type": "cx23", "image": "ubuntu-24.04", "location": "fsn1",
			"start_after_create": false}`)
		b.Import("hcloud_server.s", "s").Succeeds()
		b.Settled(lan + server("s"))
		b.Converge(lan + server("s", block("network", "subnet_id = hcloud_network_subnet.a.id")))
		expect(b, "status", status(b), "running")
	})
}

// Report 601, and the mixes of faults under which the official provider finishes no apply.
func TestAFleetUnderFaults(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]kernel.Options{
		"refused": {Faults: kernel.Faults{Refuse: 0.05}}, "lost": {Faults: kernel.Faults{Lose: 0.05}},
		"both": {Faults: kernel.Faults{Refuse: 0.05, Lose: 0.05}}, "small bucket": {RateLimit: 30},
	} {
		for seed := range testbed.Seeds(2) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				t.Parallel()
				options := options
				options.Seed = seed
				testbed.Run(t, "hcloud", options, func(b *testbed.Bed) {
					clean := b.Fork(kernel.Options{})
					clean.Converge(fleet(5))
					applied := b.Converge(fleet(5))
					if differences := b.Differences(clean); len(differences) > 0 {
						t.Error(differences)
					}
					limited := func(entry kernel.Entry) bool { return entry.Status == http.StatusTooManyRequests }
					expect(b, "a 429", slices.ContainsFunc(append(applied.Requests, b.Destroy().Requests...), limited),
						false)
				})
			})
		}
	}
}

func TestARefusedLinkStaysOutOfTheState(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		b.Apply(server("s") + resource("rdns", "r", "server_id = hcloud_server.s.id", `ip_address = "192.0.2.250"`,
			`dns_ptr = "a.example.com"`)).Fails("192.0.2.250")
		held, _ := b.Holds("hcloud_rdns.r")
		expect(b, "in the state", held, false)
	})
}

// The second request is refused for what the first has taken, not for its name.
func TestALostCreateThatIsSlowToShowIsStillOurs(t *testing.T) {
	t.Parallel()
	config := primaryIP("ip") + server("s", block("public_net", "ipv4 = hcloud_primary_ip.ip.id"))
	testbed.Run(t, "hcloud", strike(kernel.LoseAnswer, http.MethodPost, "/servers", 1), func(b *testbed.Bed) {
		hidden := false
		b.Before = func(request *http.Request) {
			if !hidden && request.URL.Query().Get("name") == "s" {
				request.URL.RawQuery, hidden = "name=none", true
			}
		}
		b.Converge(config).Sends(2, "POST .*/servers$")
		b.Destroy()
	})
}
