package provider_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/testbed"
)

// In these changes, the engine's order of deletions and other work is not the one that the API needs.

func TestARenamedLinkHoldsInEitherOrder(t *testing.T) {
	t.Parallel()
	base := lan + server("s") + server("other") + balancer("lb") + firewall("f") + volume("v", `location = "fsn1"`) +
		resource("floating_ip", "ip", `type = "ipv4"`, `home_location = "fsn1"`) + serverTarget(true)
	links := func(name string) string {
		const on, in = "server_id = hcloud_server.s.id", "subnet_id = hcloud_network_subnet.a.id"
		return resource("server_network", name, on, in) +
			resource("load_balancer_network", name, "load_balancer_id = hcloud_load_balancer.lb.id", in) +
			resource("volume_attachment", name, on, "volume_id = hcloud_volume.v.id") +
			resource("floating_ip_assignment", name, on, "floating_ip_id = hcloud_floating_ip.ip.id") +
			resource("rdns", name, on, "ip_address = hcloud_server.s.ipv4_address", `dns_ptr = "s.example.org"`)
	}
	guard := func(name, servers string) string {
		return resource("firewall_attachment", name, "firewall_id = hcloud_firewall.f.id", "server_ids = ["+servers+"]")
	}
	const one, both = "hcloud_server.s.id", "hcloud_server.s.id, hcloud_server.other.id"
	run(t, func(b *testbed.Bed) {
		b.Converge(base + links("old") + guard("old", both))
		for _, delay := range []time.Duration{0, time.Millisecond, time.Minute} {
			renamed := b.Fork(b.Sim.Options())
			renamed.Alongside = delay
			renamed.Converge(base+links("new")+guard("new", both)).
				Warns("the link itself is kept").Sends(0, "detach|unassign|remove_")
			// What the new resource does not state still goes.
			renamed.Converge(base+links("new")+guard("fewer", one)).Sends(1, "remove_from_resources")
			renamed.Expect("length(hcloud_firewall_attachment.fewer.server_ids)", "1")
			renamed.Destroy()
		}
	})
}

func TestARenamedResourceThatCannotBeKeptWaitsForItsOldSelf(t *testing.T) {
	t.Parallel()
	config := func(name, ip string) string {
		return lan + server("s") + resource("server_network", name,
			"server_id = hcloud_server.s.id", "subnet_id = hcloud_network_subnet.a.id", `ip = "`+ip+`"`) +
			resource("network_route", name, "network_id = hcloud_network.main.id",
				`destination = "10.9.0.0/24"`, `gateway = "10.0.1.9"`) +
			resource("firewall", name, `name = "same"`)
	}
	run(t, func(b *testbed.Bed) {
		b.Converge(config("old", "10.0.1.5"))
		b.Alongside = time.Second
		b.Converge(config("new", "10.0.1.6"))
		b.Expect("hcloud_server_network.new.ip", "10.0.1.6")
	})
}

func TestADeletedSubnetTakesOffOnlyTheServersThatThePlanMoves(t *testing.T) {
	in := func(name, subnet string) string {
		return server(name, block("network", "subnet_id = hcloud_network_subnet."+subnet+".id"))
	}
	other := network + subnet("b", "10.0.2.0/24")
	scenarios(t, map[string]func(*testbed.Bed){
		"one moves and one leaves": func(b *testbed.Bed) {
			b.Converge(lan + in("moves", "a") + in("leaves", "a"))
			b.Converge(other+in("moves", "b")+server("leaves")).Sends(2, "detach_from_network").Sends(0, "DELETE")
			b.Expect("hcloud_server.moves.network[*].ip", `["10.0.2.1"]`)
		},
		"one with no other interface runs afterwards": func(b *testbed.Bed) {
			private := func(subnet string) string {
				return strings.TrimSuffix(in("s", subnet), "}\n") +
					block("public_net", "ipv4_enabled = false", "ipv6_enabled = false") + "}\n"
			}
			b.Converge(lan + private("a"))
			b.Converge(other + private("b"))
			expect(b, "status", status(b), "running")
		},
		"an unmanaged one stays": func(b *testbed.Bed) {
			b.Converge(lan + in("moves", "a") + in("foreign", "a"))
			id := b.Value("hcloud_server.foreign.id")
			b.Forget("hcloud_server.foreign")
			b.Before = func(request *http.Request) {
				if request.Method != http.MethodGet && strings.Contains(request.URL.Path, id) {
					b.T.Errorf("the unmanaged server got %s", request.URL.Path)
				}
			}
			b.Apply(other + in("moves", "b")).Fails(`blocked.*server "foreign"`)
			held, _ := b.Holds("hcloud_network_subnet.a")
			expect(b, "the subnet in the state", held, true)
		},
	})
}

// With for_each, the engine plans a server only after all its subnets. A slow lookup has the same effect here.
func TestASubnetThatIsPlannedBeforeItsServer(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("terraform.tfstate", fmt.Sprintf(`{"backend": {"type": "local", "config": {"path": %q}}}`, dir+"/state"))
	run(t, func(b *testbed.Bed) {
		b.Converge(lan + server("s", block("network", "subnet_id = hcloud_network_subnet.a.id")))
		moved := network + `data "hcloud_location" "l" { name = "fsn1" }` + "\n" +
			server("s", "location = data.hcloud_location.l.name")
		b.Before = func(request *http.Request) {
			if strings.HasSuffix(request.URL.Path, "/locations") {
				time.Sleep(15 * time.Second)
			}
		}
		const early = `10.0.1.0/24 before it updates server "s".*keep the subnet`
		b.Plan(moved).Succeeds().Warns(early)

		b.Env = map[string]string{"TF_DATA_DIR": dir}
		const state = `{"resources": [{"mode": "managed", "type": "hcloud_network_subnet",
			"instances": [{"attributes": {"id": %q}, "create_before_destroy": %v}]}]}`
		write("state", fmt.Sprintf(state, b.Value("hcloud_network_subnet.a.id"), false))
		b.Apply(moved).Fails(early).Sends(0, testbed.Writes)
		write("state", fmt.Sprintf(state, b.Value("hcloud_network_subnet.a.id"), true))
		warnings := strings.Join(b.Plan(moved).Succeeds().Warnings, "")
		expect(b, "a warning of the order", strings.Contains(warnings, "before it updates"), false)
	})
}
