package hetzner

import (
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

// refusals has one a line: the status, the code and maybe a part of the message, then the request.
// A line that begins with a tab continues the one before.
const refusals = `
422 invalid_input valid hostname | POST /servers {"name":"a_b","server_type":"cx23","image":"debian-13"}
409 uniqueness_error | POST /servers {"name":"web","server_type":"cx23","image":"debian-13"}
409 uniqueness_error | PUT /servers/<spare> {"name":"web"}
404 not_found server type | POST /servers {"name":"x","server_type":"none","image":"none"}
422 invalid_input image not found | POST /servers {"name":"x","server_type":"cx23","image":"none"}
422 invalid_input architecture | NEW "server_type":"cax11","image":161547269
404 not_found SSH key | NEW "ssh_keys":["none"]
404 not_found datacenter | NEW "location":"none"
422 invalid_input unsupported location | NEW "location":"ash"
422 invalid_input unsupported location | NEW "server_type":"cpx11","location":"fsn1"
422 invalid_input labels | NEW "labels":{"a b":"c"}
404 primary_ip_not_found | NEW "public_net":{"ipv4":5}
412 primary_ip_version_mismatch | NEW "public_net":{"ipv4":<primary_ips>}
422 primary_ip_location_mismatch | NEW "location":"fsn1","public_net":{"ipv4":<far>}
422 invalid_input cannot start | NEW "public_net":{"enable_ipv4":false,"enable_ipv6":false}
500 server_error | NEW "networks":[0]
404 not_found unknown network | NEW "networks":[5]
422 invalid_input must be unique | NEW "networks":[<networks>,<networks>]
422 networks_overlap | NEW "networks":[<networks>,<twin>]
404 firewall_not_found | NEW "firewalls":[{"firewall":5}]
422 server_not_stopped | POST /servers/<servers>/actions/change_type {"server_type":"cx43"}
422 invalid_server_type | POST /servers/<spare>/actions/change_type {"server_type":"cax21"}
422 invalid_server_type smaller disk | POST /servers/<spare>/actions/change_type {"server_type":"cpx02"}
422 server_not_stopped | POST /servers/<servers>/actions/add_to_placement_group {"placement_group":<placement_groups>}
422 invalid_input | POST /servers/<servers>/actions/change_protection {"delete":true}
404 not_found | POST /servers/<servers>/actions/change_dns_ptr {"ip":"192.0.2.1","dns_ptr":"a.example.org"}
422 invalid_input | POST /servers/<servers>/actions/change_dns_ptr {"ip":"<ipv4>","dns_ptr":"a.example.org."}
422 service_error | POST /primary_ips/<far>/actions/change_dns_ptr {"ip":"192.0.2.1","dns_ptr":null}
422 invalid_input 'assignee_id', 'location' | POST /primary_ips {"name":"x","type":"ipv4"}
403 resource_limit_exceeded | POST /primary_ips {"name":"x","type":"ipv4","assignee_id":<spare>}
422 service_error different locations | POST /primary_ips/<far>/actions/assign
	{"assignee_type":"server","assignee_id":<spare>}
422 service_error | POST /primary_ips/<far>/actions/unassign
422 invalid_input | POST /primary_ips/<second>/actions/change_protection {"delete":true}
422 must_be_unassigned | DELETE /floating_ips/<floating_ips>
422 invalid_input | POST /floating_ips {"type":"ipv4","home_location":99}
422 invalid_input invalid ip range | POST /networks {"name":"x","ip_range":"192.0.2.0/24"}
422 invalid_input invalid ip range | POST /networks {"name":"x","ip_range":"10.0.0.1/16"}
422 invalid_input invalid subnetwork | NET add_subnet
	{"type":"cloud","network_zone":"eu-central","ip_range":"10.1.0.0/24"}
422 invalid_input overlaps | NET add_subnet {"type":"cloud","network_zone":"eu-central","ip_range":"10.0.0.0/23"}
422 invalid_input not aligned | NET add_subnet {"type":"cloud","network_zone":"us-east"}
422 service_error attached resources | NET delete_subnet {"ip_range":"10.0.1.0/24"}
422 service_error subnet not found | NET delete_subnet {"ip_range":"10.0.7.0/24"}
422 service_error attached resources | NET change_ip_range {"ip_range":"10.0.0.0/8"}
422 invalid_input invalid route | NET add_route {"destination":"192.0.2.0/24","gateway":"10.0.1.5"}
422 invalid_input invalid gateway | NET add_route {"destination":"0.0.0.0/0","gateway":"10.0.0.1"}
422 service_error route not found | NET delete_route {"destination":"0.0.0.0/0","gateway":"10.0.1.5"}
422 ip_not_available | ATTACH "ip":"10.0.1.6"
422 ip_not_available | ATTACH "ip":"10.0.1.255"
422 no_subnet_available | ATTACH "ip":"10.0.0.1"
422 no_subnet_available | ATTACH "alias_ips":["10.0.1.8","10.0.1.8"]
422 service_error subnet not found | ATTACH "ip_range":"10.0.0.0/16"
403 invalid_input alias ips limit | ATTACH "alias_ips":["","","","","",""]
422 server_already_attached | POST /servers/<servers>/actions/attach_to_network {"network":<networks>}
422 service_error resource not found | POST /servers/<spare>/actions/detach_from_network {"network":<networks>}
422 invalid_input cidr notation | RULE "source_ips":["192.0.2.1"]
422 invalid_input did you mean 192.0.2.0/24 | RULE "source_ips":["192.0.2.1/24"]
422 invalid_input port | RULE "source_ips":["::/0"],"port":"90-80"
422 invalid_input source_ips | RULE "destination_ips":["::/0"]
422 resource_in_use | DELETE /firewalls/<firewalls>
422 firewall_managed_by_label_selector | POST /firewalls/<firewalls>/actions/remove_from_resources
	{"remove_from":[{"type":"server","server":{"id":<servers>}}]}
404 firewall_resource_not_found | POST /firewalls/<firewalls>/actions/remove_from_resources
	{"remove_from":[{"type":"server","server":{"id":<spare>}}]}
422 firewall_already_applied | POST /firewalls/<firewalls>/actions/apply_to_resources
	{"apply_to":[{"type":"label_selector","label_selector":{"selector":"role=web"}}]}
422 invalid_input size | POST /volumes {"name":"x","size":9,"location":"fsn1"}
500 server_error | POST /volumes {"name":"x","size":10,"server":5}
422 volume_already_attached | POST /volumes/<volumes>/actions/attach {"server":<spare>}
422 invalid_input too small | POST /volumes/<volumes>/actions/resize {"size":20}
422 service_error still attached | DELETE /volumes/<volumes>
403 forbidden | DELETE /images/161547269
412 source_port_already_used | LB add_service {"protocol":"https","listen_port":443}
422 invalid_input retries | LB update_service {"listen_port":443,"health_check":{"retries":0}}
422 invalid_input timeout | LB update_service {"listen_port":443,"health_check":{"timeout":20}}
422 target_already_defined | LB add_target {"type":"server","server":{"id":<servers>}}
422 load_balancer_not_attached_to_network | LB add_target
	{"type":"server","server":{"id":<spare>},"use_private_ip":true}
422 cloud_resource_ip_not_allowed | LB add_target {"type":"ip","ip":{"ip":"<ipv4>"}}
422 load_balancer_target_not_found | LB remove_target {"type":"server","server":{"id":<spare>}}
422 load_balancer_not_attached_to_network | LB disable_public_interface
422 unsupported_error | POST /certificates/<managed>/actions/retry
409 uniqueness_error | POST /zones {"name":"example.org","mode":"primary"}
422 invalid_input unsupported tld | POST /zones {"name":"www.example.org","mode":"primary"}
422 invalid_input unsupported tld | POST /zones {"name":"example.nowhere","mode":"primary"}
422 invalid_input reserved | POST /zones {"name":"example.com","mode":"primary"}
422 incorrect_zone_mode | GET /zones/<secondary>/rrsets
422 incorrect_zone_mode | POST /zones/<secondary>/actions/change_ttl {"ttl":600}
422 invalid_input SOA | POST /zones/<zones>/actions/import_zonefile {"zonefile":"a IN A 192.0.2.1"}
422 invalid_input cannot be deleted | DELETE /zones/<zones>/rrsets/@/SOA
409 uniqueness_error | RRSET "name":"@","type":"NS","records":[{"value":"ns.example.net."}]
422 invalid_input | RRSET "name":"Upper","type":"A","records":[{"value":"192.0.2.1"}]
422 invalid_input | RRSET "name":"a","type":"A","records":[{"value":"2001:db8::1"}]
422 invalid_input | RRSET "name":"a","type":"TXT","records":[{"value":"bare"}]
422 invalid_input CNAME | RRSET "name":"www","type":"CNAME","records":[{"value":"example.net."}]
422 invalid_input unique | POST /zones/<zones>/rrsets/www/A/actions/add_records {"records":[{"value":"192.0.2.3"}]}
422 invalid_input ttl | POST /zones/<zones>/rrsets/www/A/actions/add_records
	{"ttl":60,"records":[{"value":"192.0.2.4"}]}
404 not_found Record(s) | POST /zones/<zones>/rrsets/www/A/actions/remove_records {"records":[{"value":"192.0.2.4"}]}
422 invalid_input password | POST /storage_boxes/<storage_boxes>/actions/reset_password {"password":"no-upper-case-9"}
422 invalid_input home_directory | POST /storage_boxes/<storage_boxes>/subaccounts
	{"home_directory":"/a","password":"Correct-Horse-9"}
422 invalid_input location | POST /storage_boxes
	{"name":"x","storage_box_type":"bx11","location":"nbg1","password":"Correct-Horse-9"}`

func expand(request string) string {
	short, rest, _ := strings.Cut(request, " ")
	long := map[string]string{
		"NEW":    newServer("x", rest),
		"NET":    "POST /networks/<networks>/actions/" + rest,
		"LB":     "POST /load_balancers/<load_balancers>/actions/" + rest,
		"ATTACH": `POST /servers/<spare>/actions/attach_to_network {"network":<networks>,` + rest + "}",
		"RULE":   `POST /firewalls {"name":"x","rules":[{"direction":"in","protocol":"tcp",` + rest + "}]}",
		"RRSET":  "POST /zones/<zones>/rrsets {" + rest + "}",
	}[short]
	if long == "" {
		return request
	}
	return long
}

func TestRefusalsChangeNothing(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		build(p)
		p.add("far", `POST /primary_ips {"name":"far","type":"ipv4","location":"hel1"}`)
		p.add("twin", newNetwork("twin", "10.0.1.0/24"))
		before := kernel.JSON(p.view().Objects)
		for line := range strings.Lines(strings.ReplaceAll(strings.TrimSpace(refusals), "\n\t", " ")) {
			want, request, _ := strings.Cut(strings.TrimSpace(line), " | ")
			p.refuses(want, expand(request))
		}
		p.refuses(
			"409 uniqueness_error public_key", `POST /ssh_keys {"name":"x","public_key":"`+publicKey(1)+` comment"}`,
		)
		p.refuses("422 invalid_input", `POST /ssh_keys {"name":"x","public_key":" `+publicKey(2)+`"}`)
		p.refuses("409 uniqueness_error", newCertificate("x", 1, 1))
		p.refuses("422 invalid_input private_key", newCertificate("x", 2, 3))
		if p.rest(); kernel.JSON(p.view().Objects) != before {
			t.Error("a refused request changed the cloud")
		}
	})
}

func TestAServerComesUpInSteps(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		p.add("net", newNetwork("net", "10.0.0.0/24"))
		p.add("wall", `POST /firewalls {"name":"wall"}`)
		p.add("vip", `POST /floating_ips {"type":"ipv6","home_location":"nbg1"}`)
		creation := p.begin(newServer("s", `"networks":[<net>],"firewalls":[{"firewall":<wall>}]`)).names("s").
			is("server.status", "initializing").is("server.private_net.0.ip", "10.0.0.2").is(
			"server.public_net.firewalls.0.status", "pending",
		).
			is("next_actions.*.command", "attach_to_network apply_firewall start_server")
		p.refuses("423 locked", `POST /floating_ips/<vip>/actions/assign {"server":<s>}`)
		p.get("/networks/<net>/members").is("members.*.status", "attaching")
		p.await(creation)
		p.get("/servers/<s>").is("server.status", "starting")
		p.do("POST /servers/<s>/actions/poweroff")
		p.get("/servers/<s>").is("server.status", "off")
		p.get("/servers/<s>/actions").is("actions.*.command", "create_server start_server stop_server")

		p.begin("DELETE /servers/<s>")
		p.get("/networks/<net>/members").is("members.*.status", "detaching")
		p.refuses("422 resource_in_use", "DELETE /firewalls/<wall>")
		p.rest()
		p.get("/primary_ips").is("primary_ips", "[]")
		p.do(newServer("s", `"networks":[<net>]`)).is("server.private_net.0.ip", "10.0.0.2")
	})
}

func TestSelectorsFollowLabelsInTheBackground(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		p.add(
			"wall",
			`POST /firewalls {"name":"wall","apply_to":[{"type":"label_selector",
				"label_selector":{"selector":"web"}}]}`,
		)
		p.add("s", newServer("s"))
		p.begin(`PUT /servers/<s> {"labels":{"web":""}}`).is("server.public_net.firewalls", "[]")
		time.Sleep(3 * time.Second)
		p.get("/servers/<s>").is("server.public_net.firewalls.*.status", "pending")
		p.rest()
		p.do(`PUT /servers/<s> {"labels":{}}`)
		p.get("/servers/<s>").is("server.public_net.firewalls", "[]")
		p.do("DELETE /firewalls/<wall>")
	})
}

func TestDeletingANetworkAbortsItsAttachments(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		p.add("net", newNetwork("net", "10.0.0.0/24"))
		p.add("s", newServer("s"))
		attaching := p.begin(`POST /servers/<s>/actions/attach_to_network {"network":<net>}`)
		p.begin("DELETE /networks/<net>")
		p.get("/servers/<s>").is("server.private_net", "[]")
		p.await(attaching).is("action.error.code", "aborted")
	})
}

func TestWhatOnlyStrictRulesRefuse(t *testing.T) {
	for _, strict := range []bool{false, true} {
		simulate(t, kernel.Options{Strict: strict}, func(p *project) {
			expect := func(refusal, request string) {
				if strict {
					p.refuses(refusal, request)
				} else {
					p.begin(request)
				}
			}
			p.add("net", newNetwork("net", "10.0.0.0/24"))
			p.add("a", newServer("a"))
			p.add("b", newServer("b"))
			p.add("vip", `POST /floating_ips {"type":"ipv4","server":<a>}`)
			p.begin(`POST /servers/<a>/actions/attach_to_network {"network":<net>}`)
			expect("423 locked server is locked", "POST /servers/<a>/actions/reboot")
			expect("409 conflict", "POST /networks/<net>/actions/add_subnet "+cloudSubnet("10.0.1.0/24"))
			expect("422 floating_ip_assigned", `POST /floating_ips/<vip>/actions/assign {"server":<b>}`)
			kept := p.do(`POST /ssh_keys {"name":"key","public_key":"` + publicKey(1) + `\n"}`).at("ssh_key.public_key")
			if strings.HasSuffix(kept, "\n") == strict {
				t.Errorf("with strict=%t the key reads back as %q", strict, kept)
			}
		})
	}
}
