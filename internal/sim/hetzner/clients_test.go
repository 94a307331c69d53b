package hetzner

import (
	"strings"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
)

// These tests hold what the suites of Hetzner's command line client and Ansible collection expect.

func TestAnIDServesWhereverANameDoes(t *testing.T) {
	simulate(t, kernel.Options{Speed: kernel.Instant}, func(p *project) {
		for _, location := range []string{`3`, `"3"`} {
			p.do(`POST /floating_ips {"type":"ipv4","home_location":`+location+`}`).
				is("floating_ip.home_location.name", "hel1")
		}
		p.do(`POST /primary_ips {"name":"ip","type":"ipv4","location":3}`).is("primary_ip.location.name", "hel1")
		p.do(`POST /volumes {"name":"disk","size":10,"location":3}`).is("volume.location.name", "hel1")
		p.do(`POST /load_balancers {"name":"lb","load_balancer_type":1,"location":3}`).
			is("load_balancer.location.name", "hel1").is("load_balancer.load_balancer_type.name", "lb11")
		p.do(`POST /storage_boxes {"name":"box","storage_box_type":1333,"location":3,"password":"Sample-only-1234"}`).
			is("storage_box.location.name", "hel1").is("storage_box.storage_box_type.name", "bx11")
		p.add("s", `POST /servers {"name":"s","server_type":109,"image":161547269,"location":3}`).
			is("server.location.name", "hel1").is("server.server_type.name", "cpx22").is(
			"server.image.name", "ubuntu-24.04",
		)
		p.do(`POST /servers/<s>/actions/attach_iso {"iso":122898}`)
		p.get("/servers/<s>").is("server.iso.name", "systemrescue-12.02-amd64.iso")
	})
}

func TestValuesThatTheVendorsClientsExpect(t *testing.T) {
	simulate(t, kernel.Options{Speed: kernel.Instant}, func(p *project) {
		p.do(`POST /floating_ips {"type":"ipv6","home_location":"hel1"}`).is("floating_ip.ip", "2001:db8:1:1::/64")
		p.refuses(
			"422 invalid_input 'server', 'home_location'", `POST /floating_ips {"type":"ipv4","home_location":"abc"}`,
		)
		p.do(`POST /zones {"name":"settle-sample.org","mode":"primary","zonefile":"www IN A 192.0.2.1"}`).
			is("zone.primary_nameservers", "[]")
		p.get("/zones/settle-sample.org/rrsets").is("rrsets.#", "3")
		p.get("/server_types/1").is("server_type.deprecation.announced", "2024-06-06T08:00:00Z")

		p.do(`POST /firewalls {"name":"wall","rules":[
			{"direction":"out","protocol":"gre","destination_ips":["::/0"]},
			{"direction":"in","protocol":"icmp","source_ips":["::/0"]},
			{"direction":"in","protocol":"esp","source_ips":["::/0"]}]}`).
			is("firewall.rules.*.protocol", "icmp esp gre")

		p.add("lb", `POST /load_balancers {"name":"lb","load_balancer_type":"lb11","location":"hel1"}`)
		p.do(`POST /load_balancers/<lb>/actions/add_service {"protocol":"http"}`)
		p.get("/load_balancers/<lb>").is("load_balancer.services.0.health_check.http.domain", "")
		p.refuses(
			"422 invalid_input field 'type'", `POST /load_balancers/<lb>/actions/change_algorithm {"type":"none"}`,
		)

		p.add("s", `POST /servers {"name":"s","server_type":"cx23","image":"debian-13"}`)
		p.do(`POST /servers/<s>/actions/create_image {}`).is("image.os_version", "13").save("image", "image.id")
		p.do(`POST /images/<image>/actions/change_protection {"delete":true}`)
		p.refuses("423 protected snapshot deletion is protected", "DELETE /images/<image>")

		p.add("cert", newCertificate("uploaded", 1, 1))
		if sum := p.get("/certificates/<cert>").at("certificate.fingerprint"); sum != strings.ToUpper(sum) {
			t.Errorf("the fingerprint %s is not in upper case", sum)
		}

		p.add("net", newNetwork("net"))
		const subnet = `POST /networks/<net>/actions/add_subnet ` +
			`{"type":"vswitch","vswitch_id":42,"network_zone":"eu-central"}`
		p.under(kernel.Conditions{Switches: map[string]bool{switchNoVSwitch: true}})
		p.refuses("422 service_error vswitch not found", subnet)
		p.under(kernel.Conditions{})
		p.do(subnet)
	})
}
