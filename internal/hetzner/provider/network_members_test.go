package provider_test

import (
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

func TestNetworkMembers(t *testing.T) {
	members := func(name string, more ...string) string {
		return block(`data "hcloud_network_members" "`+name+`"`, append(more, "network_id = hcloud_network.main.id",
			"depends_on = [hcloud_server_network.web, hcloud_load_balancer_network.lb]")...)
	}
	config := network + subnet("a", "10.0.1.0/24") + subnet("b", "10.0.2.0/24") + server("web") + balancer("lb") +
		attachment("web", `ip = "10.0.1.5"`, `alias_ips = ["10.0.1.6"]`) +
		resource("load_balancer_network", "lb", "load_balancer_id = hcloud_load_balancer.lb.id",
			"subnet_id = hcloud_network_subnet.b.id", `ip = "10.0.2.5"`)
	run(t, func(b *testbed.Bed) {
		b.Converge(config + members("all") + members("servers", `with_type = ["server"]`) +
			members("second", `with_subnet = ["10.0.2.9/24"]`) + members("failed", `with_status = ["error"]`))
		b.Expect("data.hcloud_network_members.servers.members", `[{"alias_ips":["10.0.1.6"],"id":`+
			b.Value("hcloud_server.web.id")+`,"ip":"10.0.1.5","status":"ok","subnet":"10.0.1.0/24","type":"server"}]`)
		b.Expect("data.hcloud_network_members.second.members", `[{"alias_ips":[],"id":`+
			b.Value("hcloud_load_balancer.lb.id")+
			`,"ip":"10.0.2.5","status":"ok","subnet":"10.0.2.0/24","type":"load_balancer"}]`)
		b.Expect("data.hcloud_network_members.failed.members", "[]")
		b.Expect("data.hcloud_network_members.all.members[*].status", `["ok","ok"]`)

		b.Plan(block(`data "hcloud_network_members" "none"`, "network_id = 1")).Fails("not.found")
	})
}

func TestImageDeprecation(t *testing.T) {
	const config = `
		data "hcloud_image" "old" {
		  name               = "fedora-43"
		  include_deprecated = true
		}
		data "hcloud_image" "current" { name = "debian-13" }
		data "hcloud_images" "all" { include_deprecated = true }`
	notice := func(image string) string {
		return "[for i in [" + image +
			"] : [i.is_deprecated, i.deprecation_announced, i.unavailable_after, i.deprecated]][0]"
	}
	const deprecated = `[true,"2026-11-12T00:00:00Z","2027-02-12T00:00:00Z","2026-11-12T00:00:00Z"]`
	options := kernel.Options{Seed: 1, APIDate: time.Date(2026, time.November, 20, 0, 0, 0, 0, time.UTC)}
	testbed.Run(t, "hcloud", options, func(b *testbed.Bed) {
		b.Converge(config)
		b.Expect(notice("data.hcloud_image.old"), deprecated)
		b.Expect(notice(`[for i in data.hcloud_images.all.images : i if i.name == "fedora-43"][0]`), deprecated)
		b.Expect(notice("data.hcloud_image.current"), "[false,null,null,null]")
	})
}
