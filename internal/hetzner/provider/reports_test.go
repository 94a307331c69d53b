package provider_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// Each test here is named after a public report: an issue of
// hetznercloud/terraform-provider-hcloud, unless it names another repository.

var lan = network + subnet("a", "10.0.1.0/24")

func TestReportsOfWrongResultsAndEndlessPlans(t *testing.T) {
	scenarios(t, map[string]func(*testbed.Bed){
		"1482 the last rule is removed": func(b *testbed.Bed) {
			b.Converge(firewall("f", rule()))
			b.Converge(firewall("f")).Sends(1, "set_rules")
			b.Expect("length(hcloud_firewall.f.rule)", "0")
		},
		"998 removing firewall_ids takes off only its own": func(b *testbed.Bed) {
			both := firewall("own") + firewall("other")
			b.Converge(both + server("s", "firewall_ids = [hcloud_firewall.own.id]"))
			act(b, "/firewalls/"+b.Value("hcloud_firewall.other.id")+"/actions/apply_to_resources",
				`{"apply_to": [{"type": "server", "server": {"id": `+b.Value("hcloud_server.s.id")+`}}]}`)
			b.Converge(both+server("s")).Sends(1, "remove_from_resources")
			b.Apply(both + server("s"))
			b.Expect("hcloud_server.s.firewall_ids", "["+b.Value("hcloud_firewall.other.id")+"]")
		},
		"911 and 828 selectors and attachments are no drift": func(b *testbed.Bed) {
			config := firewall("own") + firewall("attached") +
				firewall("label", block("apply_to", `label_selector = "a=b"`)) +
				server("s", "firewall_ids = [hcloud_firewall.own.id]", `labels = { a = "b" }`) +
				resource("firewall_attachment", "a", "firewall_id = hcloud_firewall.attached.id",
					"server_ids = [hcloud_server.s.id]")
			b.Converge(config)
			time.Sleep(time.Minute)
			b.Settled(config)
			b.Destroy()
		},
		"266 host bits in a subnet": func(b *testbed.Bed) {
			b.Converge(network + subnet("a", "10.0.5.0/22")).Warns(`10\.0\.4\.0/22`)
			b.Settled(network + subnet("a", "10.0.4.0/22"))
		},
		"724 aliases declared twice": func(b *testbed.Bed) {
			inline := lan +
				server("s", block("network", "subnet_id = hcloud_network_subnet.a.id", `alias_ips = ["10.0.1.9"]`))
			b.Converge(inline + attachment("s"))
			b.Forget("hcloud_server_network.s")
			b.Apply(inline + attachment("s", `alias_ips = ["10.0.1.8"]`)).
				Fails("`network` block.*hcloud_server_network")
			b.Settled(inline)
		},
		"hcloud-talos 550 an alias that a cluster assigned stays": func(b *testbed.Bed) {
			place := block("network", "subnet_id = hcloud_network_subnet.a.id")
			b.Converge(lan + server("s", place))
			act(b, "/servers/"+b.Value("hcloud_server.s.id")+"/actions/change_alias_ips",
				`{"network": `+b.Value("hcloud_network.main.id")+`, "alias_ips": ["10.0.1.99"]}`)
			b.Settled(lan + server("s", place))
			b.Converge(lan+server("s", place, `name = "renamed"`)).Sends(1, testbed.Writes)
		},
		"870 an address that the API shortens": func(b *testbed.Bed) {
			b.Converge(firewall("f", rule(`source_ips = ["::0/0"]`)))
			b.Settled(firewall("f", rule(`source_ips = ["0:0::/0"]`)))
		},
		"1389 a key as files hold it": func(b *testbed.Bed) {
			for _, spelling := range []string{publicKey + `\n`, publicKey + ` me@host\r\n`, `\ufeff ` + publicKey} {
				b.Converge(strings.Replace(key, publicKey, spelling, 1))
				b.Settled(key)
				b.Destroy()
			}
		},
		"1088 blocks whose keys are unknown in the plan": func(b *testbed.Bed) {
			second := withName("network", "second", nil, `ip_range = "10.1.0.0/16"`) +
				strings.Replace(subnet("b", "10.1.0.0/24"), "main", "second", 1)
			first := block("network", "network_id = hcloud_network_subnet.a.network_id")
			b.Converge(lan + server("s", first))
			b.Converge(lan+second+server("s", first, block("network", "subnet_id = hcloud_network_subnet.b.id"))).
				Sends(0, "detach")
		},
		"189 a wrong certificate id": func(b *testbed.Bed) {
			b.Apply(balancer("lb") + service(`protocol = "https"`, block("http", "certificates = [4711]"))).
				Fails("certificate 4711 does not exist")
		},
	})
}

func TestReportsOfDestroyOrderAndRaces(t *testing.T) {
	https := balancer("lb") +
		service(`protocol = "https"`, block("http", "certificates = [hcloud_uploaded_certificate.c.id]"))
	scenarios(t, map[string]func(*testbed.Bed){
		"506 a subnet in use stays in the state": func(b *testbed.Bed) {
			inline := server("s", block("network", "subnet_id = hcloud_network_subnet.a.id"))
			b.Converge(lan + inline)
			began := time.Now()
			b.Apply(network + subnet("a", "10.0.2.0/24") + inline).Fails(`server "s".*create_before_destroy`)
			expect(b, "a wait of under 90 s", time.Since(began) < 90*time.Second, true)
			b.Settled(lan + inline)
		},
		"kube-hetzner 1023 a cluster's load balancer blocks a subnet": func(b *testbed.Bed) {
			b.Converge(lan)
			act(b, "/load_balancers",
				`{"name": "ingress", "load_balancer_type": "lb11", "location": "fsn1", "network": `+
					b.Value("hcloud_network.main.id")+`}`)
			b.Apply("").Fails(`load balancer "ingress"`).Sends(0, "DELETE|detach")
		},
		"1141 a certificate in use": func(b *testbed.Bed) {
			b.Converge(certificate("c", "one") + https)
			b.Forget("hcloud_load_balancer_service.web")
			b.Apply(balancer("lb")).Fails(`port 443 of load balancer "lb".*create_before_destroy`)
		},
		"1065 a certificate in use is renewed with no gap": func(b *testbed.Bed) {
			b.Converge(certificate("c", "one") + https)
			old := b.Value("hcloud_uploaded_certificate.c.id")
			b.Converge(certificate("c", "two")+https).Warns("exchanged").Sends(0, "delete_service")
			expect(b, "a new id", b.Value("hcloud_uploaded_certificate.c.id") != old, true)
			expect(b, "certificates", len(b.Objects("certificate")), 1)
			expect(b, "its name", b.Objects("certificate")[0].Name, "c")
		},
		"1206 a protection is kept, and the plan says so": func(b *testbed.Bed) {
			config := server("s") + volume("v", "server_id = hcloud_server.s.id", "delete_protection = true")
			b.Converge(config)
			b.Plan(server("s")).Warns("delete_protection")
			b.Apply(server("s")).Fails("protected").Sends(0, "change_protection|detach")
			b.Settled(config)
		},
		"287 and 268 private targets wait for both attachments": func(b *testbed.Bed) {
			target := func(name string, more ...string) string {
				return resource("load_balancer_target", name,
					append(more, "load_balancer_id = hcloud_load_balancer.lb.id", "use_private_ip = true")...)
			}
			b.Converge(lan + server("s") + attachment("s") + balancer("lb") +
				resource("load_balancer_network", "lb",
					"load_balancer_id = hcloud_load_balancer.lb.id", "subnet_id = hcloud_network_subnet.a.id") +
				target("s", `type = "server"`, "server_id = hcloud_server.s.id") +
				target("label", `type = "label_selector"`, `label_selector = "a=b"`))
			b.Destroy()
		},
		"734 and 286 much at once on one new server": func(b *testbed.Bed) {
			on := "server_id = hcloud_server.s.id"
			b.Converge(lan + server("s") + attachment("s") + volume("a", on, `format = "ext4"`, "automount = true") +
				volume("b", on) +
				resource("floating_ip", "f", `type = "ipv4"`, on))
			b.Destroy()
		},
		"an attachment needs no depends_on for its subnet": func(b *testbed.Bed) {
			late := strings.Replace(subnet("a", "10.0.1.0/24"), "}\n", "depends_on = [hcloud_server.other]\n}\n", 1)
			b.Converge(network + server("other") + late +
				server("s", block("network", "network_id = hcloud_network.main.id")))
		},
		"555 a private server starts at its first attachment": func(b *testbed.Bed) {
			private := block("public_net", "ipv4_enabled = false", "ipv6_enabled = false")
			b.Converge(lan + server("s", private) + attachment("s"))
			expect(b, "status", status(b), "running")
			b.Destroy()
			b.Converge(lan + server("s", private, `power_state = "off"`) + attachment("s"))
			expect(b, "status", status(b), "off")
		},
		"684 a subnet that goes after the refresh": func(b *testbed.Bed) {
			b.Converge(lan)
			b.Before = func(request *http.Request) {
				if strings.HasSuffix(request.URL.Path, "delete_subnet") {
					b.Call(http.MethodDelete, api+"/networks/"+b.Objects("network")[0].ID, "")
				}
			}
			b.Destroy()
		},
		"1093 a named auto_delete address outlives its server": func(b *testbed.Bed) {
			config := func(data string) string {
				return primaryIP("ip", "auto_delete = true") +
					server("s", "user_data = "+data, block("public_net", "ipv4 = hcloud_primary_ip.ip.id"))
			}
			b.Converge(config(`"1"`))
			address := b.Value("hcloud_server.s.ipv4_address")
			b.Converge(config(`"2"`)).Warns("outlives")
			b.Expect("hcloud_server.s.ipv4_address", address)
			b.Destroy()
		},
	})
}

func TestReportsOfReplacementAndImport(t *testing.T) {
	scenarios(t, map[string]func(*testbed.Bed){
		"127 a network grows in place, unless it has members": func(b *testbed.Bed) {
			small := strings.Replace(lan, "/16", "/20", 1)
			b.Converge(small)
			b.Plan(lan).Does("hcloud_network.main", "update")
			b.Converge(small + server("s") + attachment("s"))
			b.Converge(lan+server("s")+attachment("s")).Does("hcloud_network.main", "replace").Warns("cannot grow")
		},
		"236 network_id becomes the matching subnet_id": func(b *testbed.Bed) {
			b.Converge(lan + server("s") +
				attachment("s", "subnet_id = null", "network_id = hcloud_network_subnet.a.network_id"))
			b.Converge(lan+server("s")+attachment("s")).
				Does("hcloud_server_network.s", "update").Sends(0, testbed.Writes)
		},
		"853 another architecture": func(b *testbed.Bed) {
			b.Converge(server("s", `server_type = "cax11"`))
			b.Converge(server("s")).Does("hcloud_server.s", "replace")
		},
		"428 keys in another order or spelling": func(b *testbed.Bed) {
			keys := key +
				withName("ssh_key", "second", nil,
					`public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOefaGag2xo9gdnvWW3wU0uVC1IYgWq0H5K2M97AcJOD"`)
			b.Converge(keys + server("s", "ssh_keys = [hcloud_ssh_key.main.id, hcloud_ssh_key.second.id]"))
			b.Settled(keys + server("s", `ssh_keys = ["second", hcloud_ssh_key.main.id]`))
			b.Plan(keys+server("s", `ssh_keys = ["second"]`)).Does("hcloud_server.s", "replace").Warns("ignore_changes")
		},
		"1348 a rebuild in place": func(b *testbed.Bed) {
			b.Converge(server("s", "rebuild_on_image_change = true"))
			b.Plan(server("s", `image = "debian-12"`)).Does("hcloud_server.s", "replace")
			b.Converge(server("s", "rebuild_on_image_change = true", `image = "debian-12"`, `user_data = "new"`)).
				Does("hcloud_server.s", "update").Warns("erased")
			expect(b, "status", status(b), "running")
		},
		"a type, image and location by id or in capitals": func(b *testbed.Bed) {
			lookups := block(`data "hcloud_image" "i"`, `name = "ubuntu-24.04"`) +
				block(`data "hcloud_server_type" "t"`, `name = "cx23"`)
			byID := lookups +
				server("s", "image = data.hcloud_image.i.id", "server_type = data.hcloud_server_type.t.id",
					`location = "FSN1"`)
			b.Converge(byID)
			b.Settled(server("s"))
			b.Destroy()
			b.Converge(server("s", `server_type = "CX23"`))
			b.Settled(byID)
		},
		"1135 and 944 an import plans nothing": func(b *testbed.Bed) {
			config := key +
				server("s", "ssh_keys = [hcloud_ssh_key.main.id]", `user_data = "#cloud-config"`,
					block("public_net", "ipv4_enabled = true", "ipv6_enabled = false"))
			b.Converge(config)
			b.Forget("hcloud_server.s")
			b.Import("hcloud_server.s", "s").Succeeds()
			b.Settled(config).Warns("user_data cannot be compared")
			renamed := strings.Replace(config, `name = "s"`, `name = "t"`, 1)
			b.Converge(renamed).Sends(1, testbed.Writes)
			b.Plan(strings.Replace(renamed, "#cloud-config", "other", 1)).Does("hcloud_server.s", "replace")
		},
	})
}

func TestReportsOfPower(t *testing.T) {
	scenarios(t, map[string]func(*testbed.Bed){
		"999 an address change warns, stops once and restores": func(b *testbed.Bed) {
			b.Converge(server("s"))
			changed := server("s", `server_type = "cx33"`, block("public_net", "ipv4_enabled = false"))
			planned := b.Plan(changed).Warns("powered off")
			expect(b, "ipv4_address", planned.Planned("hcloud_server.s.ipv4_address"), "unknown")
			expect(b, "ipv6_address", planned.Planned("hcloud_server.s.ipv6_address"),
				b.Value("hcloud_server.s.ipv6_address"))
			b.Converge(changed).Sends(1, "shutdown").Sends(0, "poweroff")
			expect(b, "status", status(b), "running")
		},
		"a stopped server stays stopped through a resize": func(b *testbed.Bed) {
			b.Converge(server("s"))
			act(b, "/servers/"+b.Value("hcloud_server.s.id")+"/actions/poweroff", "")
			b.Converge(server("s", `server_type = "cx33"`))
			expect(b, "status", status(b), "off")
		},
		"power returns after a failure": func(b *testbed.Bed) {
			b.Converge(server("s"))
			if err := b.Sim.SetConditions(kernel.Conditions{OutOfStock: []string{"cx33"}}); err != nil {
				b.T.Fatal(err)
			}
			b.Apply(server("s", `server_type = "cx33"`)).Warns("out of stock").Fails("no capacity")
			expect(b, "status", status(b), "running")
		},
		"1336 the wait for a shutdown can be set": func(b *testbed.Bed) {
			b.Converge(server("s", "shutdown_before_deletion = true", `shutdown_timeout = "1s"`))
			b.Destroy().Warns("did not shut down in time")
			b.Converge(server("s", "shutdown_before_deletion = true", `shutdown_timeout = "10m"`))
			expect(b, "warnings", len(b.Destroy().Sends(1, "shutdown").Warnings), 0)
		},
		"1414 a declared power state": func(b *testbed.Bed) {
			b.Converge(server("s", `power_state = "running"`))
			act(b, "/servers/"+b.Value("hcloud_server.s.id")+"/actions/poweroff", "")
			b.Converge(server("s", `power_state = "running"`)).Does("hcloud_server.s", "update")
			b.Converge(server("s", `power_state = "off"`)).Warns("powered off")
			expect(b, "status", status(b), "off")
		},
		"an address that has moved to another server is not deleted": func(b *testbed.Bed) {
			others := server("a", block("public_net", "ipv4_enabled = false")) +
				server("b", block("public_net", "ipv4_enabled = false"))
			b.Converge(others + primaryIP("ip", "location = null", "assignee_id = hcloud_server.a.id"))
			b.Plan(others).Warns("power off")
			ip, a, second := b.Value("hcloud_primary_ip.ip.id"), b.Value("hcloud_server.a.id"),
				b.Value("hcloud_server.b.id")
			b.Before = func(request *http.Request) {
				if request.Method == http.MethodDelete {
					b.Before = nil
					act(b, "/servers/"+a+"/actions/poweroff", "")
					act(b, "/servers/"+second+"/actions/poweroff", "")
					act(b, "/primary_ips/"+ip+"/actions/unassign", "")
					act(b, "/primary_ips/"+ip+"/actions/assign",
						`{"assignee_type": "server", "assignee_id": `+second+`}`)
				}
			}
			b.Apply(others).Fails(`now assigned to server "b"`)
		},
		"two servers swap their addresses": func(b *testbed.Bed) {
			config := func(a, b string) string {
				return primaryIP("x") + primaryIP("y") +
					server("a", block("public_net", "ipv4 = hcloud_primary_ip."+a+".id")) +
					server("b", block("public_net", "ipv4 = hcloud_primary_ip."+b+".id"))
			}
			b.Converge(config("x", "y"))
			b.Converge(config("y", "x"))
			b.Expect("hcloud_server.a.ipv4_address", b.Value("hcloud_primary_ip.y.ip_address"))
			expect(b, "a stopped server",
				slices.ContainsFunc(b.Objects("server"), func(o kernel.Object) bool { return o.Status != "running" }),
				false)
		},
	})
}

func TestWhatTheAPIIsSureToRefuseFailsThePlan(t *testing.T) {
	t.Parallel()
	check := func(more ...string) string {
		return balancer("lb") +
			service(block("health_check",
				append([]string{`protocol = "http"`, "port = 80", "interval = 10", "timeout = 5", "retries = 3"},
					more...)...))
	}
	rrset := func(more ...string) string {
		return resource("zone_rrset", "r",
			append([]string{`zone = "z.org"`, `name = "www"`, `type = "A"`, `records = [{ value = "192.0.2.1" }]`},
				more...)...)
	}
	base := lan + server("base", `server_type = "cx33"`) + primaryIP("far", `location = "hel1"`) +
		volume("big", `location = "fsn1"`, "size = 20")
	run(t, func(b *testbed.Bed) {
		b.Converge(base)
		for pattern, config := range map[string]string{
			// kube-hetzner 2200, 622 and 653 come first.
			`"http", with tls = true`:                    check(`protocol = "https"`),
			`same value.*"rebuild_protection"`:           server("s", "delete_protection = true"),
			`"80_85" must be a port`:                     firewall("f", rule(`port = "80_85"`)),
			`"90-80" must be a port`:                     firewall("f", rule(`port = "90-80"`)),
			`needs destination_ips`:                      firewall("f", rule(`direction = "out"`)),
			`start of the CIDR block 10.0.0.0/8`:         firewall("f", rule(`source_ips = ["10.0.0.1/8"]`)),
			`exactly one of server and label_selector`:   firewall("f", block("apply_to")),
			`must not exceed the interval`:               check("timeout = 11"),
			`between 1 and 5`:                            check("retries = 0"),
			`needs a certificate`:                        balancer("lb") + service(`protocol = "https"`),
			`needs its ports`:                            balancer("lb") + service(`protocol = "tcp"`),
			`"lb99" was not found.*lb11`:                 balancer("lb", `load_balancer_type = "lb99"`),
			`"cx21" was not found.*cx23.*"server_type"`:  server("s", `server_type = "cx21"`),
			`"ubuntu-20.04" was not found.*ubuntu-24.04`: server("s", `image = "ubuntu-20.04"`),
			`"mars" was not found.*fsn1`:                 server("s", `location = "mars"`),
			`"cax11" is unavailable in ash.*fsn1`:        server("s", `server_type = "cax11"`, `location = "ash"`),
			`ISO "nope" was not found`:                   server("s", `iso = "nope"`),
			`needs an image`:                             server("s", "image = null"),
			`valid hostname`:                             server("s", `name = "a_b"`),
			`at most 32768 bytes`: server("s",
				fmt.Sprintf("user_data = %q", strings.Repeat("x", 32769))),
			`label value "a b"`: server("s", `labels = { k = "a b" }`),
			`"far" is in hel1`: server("s",
				block("public_net", "ipv4 = hcloud_primary_ip.far.id")),
			`wrong version`: server("s",
				block("public_net", "ipv6 = hcloud_primary_ip.far.id")),
			`gateway`: attachment("base", `ip = "10.0.0.1"`, "subnet_id = null",
				"network_id = hcloud_network.main.id"),
			`first or last address`:    attachment("base", `ip = "10.0.1.255"`),
			`lies outside 10.0.1.0/24`: attachment("base", `ip = "10.0.2.5"`),
			`must lie in 10.0.0.0/8`:   withName("network", "n", nil, `ip_range = "8.8.0.0/16"`),
			`"moon" was not found.*eu-central`: strings.Replace(subnet("b", "10.0.2.0/24"), "eu-central",
				"moon", 1),
			`automount needs a file system`: volume("v", "server_id = hcloud_server.base.id",
				"automount = true"),
			`"base" is in fsn1, but this object is in he`: volume("v", "server_id = hcloud_server.base.id",
				`location = "hel1"`),
			`Exactly one of server_id`: resource("rdns", "r", `ip_address = "192.0.2.1"`,
				`dns_ptr = "a.org"`),
			`not an address that an A record`: rrset(`records = [{ value = "::1" }]`),
			`must be in double quotes`:        rrset(`type = "TXT"`),
			`lower case with no final dot`:    rrset(`name = "WWW"`),
			`password must have an upper-case`: withName("storage_box", "b", nil,
				`storage_box_type = "bx11"`, `location = "fsn1"`, `password = "only-lower-case-1"`),
		} {
			b.Apply(base+config).Fails(pattern).Sends(0, testbed.Writes)
		}
		b.Apply(strings.Replace(base, "cx33", "cx23", 1)).Fails("disk cannot shrink").Sends(0, testbed.Writes)
		b.Apply(strings.Replace(base, "size = 20", "size = 10", 1)).
			Fails("volume cannot shrink").Sends(0, testbed.Writes)
		// The replacement fails in the plan, while the old server still stands.
		b.Apply(strings.Replace(base, "ubuntu-24.04", "nope", 1)).Fails(`"nope" was not found`).Sends(0, testbed.Writes)
	})
}

func TestARetiredTypeDoesNotFailAServerThatStays(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		offer := func(names ...string) {
			if err := b.Sim.SetConditions(kernel.Conditions{Offered: names}); err != nil {
				t.Fatal(err)
			}
		}
		old := []string{`server_type = "cx21"`, `image = "ubuntu-20.04"`}
		offer("cx21", "ubuntu-20.04")
		b.Converge(server("s", old...))
		offer()
		b.Converge(server("s", append(old, `labels = { still = "here" }`)...))
	})
}

func TestDatacenters(t *testing.T) {
	t.Parallel()
	config := block(`data "hcloud_datacenter" "one"`, `name = "fsn1-dc14"`) + block(`data "hcloud_datacenters" "all"`)
	testbed.Run(t, "hcloud", kernel.Options{APIDate: time.Date(2026, 8, 17, 0, 0, 0, 0, time.UTC)},
		func(b *testbed.Bed) {
			b.Converge(config)
			b.Expect("data.hcloud_datacenter.one.location.name", "fsn1")
			b.Expect("length(data.hcloud_datacenters.all.names)", "6")
		})
	run(t, func(b *testbed.Bed) { b.Plan(config).Fails("removed.*use hcloud_location") })
}
