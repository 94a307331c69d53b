package provider_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/testbed"
)

// These tests hold that what cannot work is said early, with the cause and the way out.

func TestAnUnknownEntryNamesOnlyTheNearest(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		const three = `The nearest on offer are: [^ ]+, [^ ]+, [^ ]+\. \(at`
		b.Plan(server("s", `server_type = "cx22"`)).Fails(`server type "cx22" was not found`).
			Fails(three).Fails(`cx23`)
		b.Plan(server("s", `image = "ubuntu-20.04"`)).Fails(`image "ubuntu-20.04" was not found`).
			Fails(three).Fails(`ubuntu-24`)
		time.Sleep(time.Until(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))) // Fake time begins in 2000.
		// Only by its id does the API still tell of a retired type.
		b.Plan(server("s", `server_type = "104"`)).Fails(`server type "cx22" is retired since \d{4}-\d\d-\d\d`).
			Fails(three)
	})
}

func TestATakenAddressNamesItsHolder(t *testing.T) {
	const address = `ip = "10.0.1.5"`
	inline := func(name string, more ...string) string {
		return server(name, block("network", append(more, "subnet_id = hcloud_network_subnet.a.id")...))
	}
	balancerAt := resource("load_balancer_network", "lb",
		"load_balancer_id = hcloud_load_balancer.lb.id", "subnet_id = hcloud_network_subnet.a.id", address)
	tests := map[string]func(*testbed.Bed){
		"not its own holder": func(b *testbed.Bed) {
			b.Converge(lan + inline("a", address) + server("b") + attachment("b", `ip = "10.0.1.6"`))
			other := strings.ReplaceAll(inline("a", address)+server("b"), "ubuntu-24.04", "debian-13")
			replaced := b.Converge(lan + other + attachment("b", `ip = "10.0.1.6"`))
			expect(b, "a warning", strings.Contains(strings.Join(replaced.Warnings, ""), "is taken"), false)
		},
	}
	for name, c := range map[string]struct{ base, wanting, holder string }{
		"a balancer's, for a block":  {balancer("lb") + balancerAt, inline("s", address), `load balancer "lb"`},
		"a server's, for a balancer": {inline("a", address) + balancer("lb"), balancerAt, `server "a"`},
		"an alias, for an alias": {
			inline("a", `alias_ips = ["10.0.1.5"]`) + server("s"),
			attachment("s", `alias_ips = ["10.0.1.5"]`), `server "a"`,
		},
	} {
		tests[name] = func(b *testbed.Bed) {
			b.Converge(lan + c.base)
			b.Plan(lan + c.base + c.wanting).Succeeds().Warns(`10.0.1.5 belongs to ` + c.holder)
			var first time.Time
			b.Before = func(request *http.Request) {
				if first.IsZero() && strings.HasSuffix(request.URL.Path, "attach_to_network") {
					first = time.Now()
				}
			}
			b.Apply(lan + c.base + c.wanting).Fails(`10.0.1.5 is taken by ` + c.holder)
			expect(b, "an end within 30 s", time.Since(first) < 30*time.Second, true)
		}
	}
	scenarios(t, tests)
}

func TestAFirewallOnAServerWithNoPublicAddress(t *testing.T) {
	const own = "firewall_ids = [hcloud_firewall.f.id]"
	inside := block("network", "subnet_id = hcloud_network_subnet.a.id")
	hidden := block("public_net", "ipv4_enabled = false", "ipv6_enabled = false")
	private := lan + server("s", inside, hidden)
	attached := firewall("f") + resource("firewall_attachment", "a",
		"firewall_id = hcloud_firewall.f.id", "server_ids = [hcloud_server.s.id]")
	scenarios(t, map[string]func(*testbed.Bed){
		"fails the plan": func(b *testbed.Bed) {
			b.Converge(private)
			for _, config := range []string{
				lan + firewall("f") + server("s", inside, hidden, own),
				private + firewall("f", block("apply_to", "server = hcloud_server.s.id")),
				private + attached,
			} {
				b.Apply(config).Fails(`Server "s" has none.*label selector`).Sends(0, testbed.Writes)
			}
		},
		"works when the server gains one": func(b *testbed.Bed) {
			b.Converge(private)
			b.Fork(b.Sim.Options()).Converge(lan + server("s", inside) + attached)
			b.Converge(lan + firewall("f") + server("s", inside, own))
		},
		"works at creation, and comes off": func(b *testbed.Bed) {
			b.Converge(lan + firewall("f") + server("s", inside, hidden, own))
			b.Converge(private + firewall("f"))
			b.Destroy()
		},
		"warns while the server's id is unknown": func(b *testbed.Bed) {
			b.Apply(private + attached).
				Warns(`new server "s" has none`).Fails("private_net_only_server.*label selector")
		},
	})
}

func TestAPlanWarnsOfWhatALeavingMemberTakesAlong(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		base := lan + server("s") + balancer("lb") + serverTarget(true)
		b.Converge(base + attachment("s") + balancerLink)
		const lost = `targets of load balancer "lb" with the link: server \d+.*moved block`
		b.Plan(base + attachment("s")).Warns(lost)
		b.Plan(base + balancerLink).Warns(lost)
	})
}

func TestAReplacedSubnetWarnsOfItsServers(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		inline := server("s", block("network", "subnet_id = hcloud_network_subnet.a.id"))
		b.Converge(lan + inline)
		b.Plan(network + subnet("a", "10.0.2.0/24") + inline).
			Warns(`10.0.1.0/24 before it updates server "s".*create_before_destroy`)
	})
}

func TestTakenContentNamesItsHolder(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		first := certificate("first", "example.org")
		b.Converge(key + first)
		b.Apply(key + first + withName("ssh_key", "again", nil, `public_key = "`+publicKey+` comment"`) +
			strings.ReplaceAll(first, `"first"`, `"again"`)).
			Fails(`SSH key "main" \(\d+\) has the same content`).
			Fails(`certificate "first" \(\d+\) has the same content`)
	})
}
