package hetzner

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/settle/settle/internal/sim/kernel"
)

const (
	boxPassword = "Correct-Horse-9"
	userData    = "#cloud-config secret-word"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func testKey(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(append(make([]byte, ed25519.SeedSize-1), seed))
}

func publicKey(seed byte) string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(testKey(seed).Public())))))
}

// newCertificate is the request to upload a certificate, with the key of keySeed.
func newCertificate(name string, seed, keySeed byte) string {
	leaf := &x509.Certificate{
		SerialNumber: big.NewInt(1), DNSNames: []string{"www.example.org"}, NotAfter: day(2030, time.May, 1),
	}
	der := must(x509.CreateCertificate(nil, leaf, leaf, testKey(seed).Public(), testKey(seed)))
	return "POST /certificates " + kernel.JSON(obj{
		"name":        name,
		"certificate": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		"private_key": string(pem.EncodeToMemory(&pem.Block{
			Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(testKey(keySeed))),
		})),
	})
}

// tour uses every endpoint, and leaves nothing behind.
func tour(p *project) {
	build(p)
	readAll(p)
	dismantle(p)
}

func build(p *project) {
	tourNetwork(p)
	tourServer(p)
	tourAddresses(p)
	tourAttachments(p)
	tourZones(p)
	tourBalancer(p)
	tourStorageBox(p)
}

func tourNetwork(p *project) {
	p.add("networks", `POST /networks {"name":"net","ip_range":"10.0.0.0/20"}`)
	act := func(rest string) { p.do("POST /networks/<networks>/actions/" + rest) }
	act(`change_ip_range {"ip_range":"10.0.0.0/16"}`)
	act(`add_subnet ` + cloudSubnet("10.0.1.0/24"))
	act(`add_subnet {"type":"server","network_zone":"eu-central"}`)
	act(`add_route {"destination":"10.9.0.0/24","gateway":"10.0.1.9"}`)
	p.get("/networks/<networks>").is("network.subnets.*.ip_range", "10.0.0.0/24 10.0.1.0/24").
		is("network.subnets.*.gateway", "10.0.0.1 10.0.0.1").is("network.routes.0.gateway", "10.0.1.9")
	act(`delete_subnet {"ip_range":"10.0.0.0/24"}`)
	act(`delete_route {"destination":"10.9.0.0/24","gateway":"10.0.1.9"}`)
	p.get("/networks/<networks>").is("network.subnets.#", "1").is("network.routes", "[]").is(
		"network.ip_range", "10.0.0.0/16",
	)
}

func tourServer(p *project) {
	p.add("ssh_keys", `POST /ssh_keys {"name":"key","public_key":"`+publicKey(1)+`"}`)
	p.add("placement_groups", `POST /placement_groups {"name":"group","type":"spread"}`)
	p.add(
		"firewalls",
		`POST /firewalls {"name":"wall","apply_to":[{"type":"label_selector",
			"label_selector":{"selector":"role=web"}}]}`,
	)
	p.add(
		"servers",
		newServer(
			"web", `"ssh_keys":["key"]`, `"networks":[<networks>]`,
			`"labels":{"role":"web"}`, `"user_data":"`+userData+`"`,
		),
	).
		is("root_password", "null").save("ipv4", "server.public_net.ipv4.ip")
	act := func(rest string) answer {
		p.do("POST /servers/<servers>/actions/" + rest)
		return p.get("/servers/<servers>")
	}
	act(`enable_rescue {"ssh_keys":[<ssh_keys>]}`).is("server.rescue_enabled", "true")
	act(`disable_rescue`).is("server.rescue_enabled", "false")
	act(`attach_iso {"iso":8637}`).is("server.iso.id", "8637")
	act(`detach_iso`).is("server.iso", "null")
	act(`enable_backup`).is("server.backup_window", "22-02")
	p.add("backup", `POST /servers/<servers>/actions/create_image {"type":"backup"}`).is("image.bound_to", "<servers>")
	act(`disable_backup`).is("server.backup_window", "null")
	p.refuses("404 not_found", "GET /images/<backup>")
	p.add("images", `POST /servers/<servers>/actions/create_image {"description":"golden"}`).is("image.name", "null")
	act(`rebuild {"image":"debian-13"}`).is("server.image.name", "debian-13").is("server.status", "running")
	act(`reset_password`)
	act(`request_console`)
	act(`change_dns_ptr {"ip":"<ipv4>","dns_ptr":"web.example.org"}`).
		is("server.public_net.ipv4.dns_ptr", "web.example.org")
	act(`shutdown`).is("server.status", "off")
	act(`change_type {"server_type":"cx33","upgrade_disk":false}`).
		is("server.status", "running").is("server.primary_disk_size", "40")
	act(`poweroff`).is("server.status", "off")
	act(`add_to_placement_group {"placement_group":<placement_groups>}`).
		is("server.status", "running").is("server.placement_group.servers.*", "<servers>")
	act(`remove_from_placement_group`).is("server.placement_group", "null")
	for _, start := range []string{"poweron", "reboot", "reset"} {
		act(`poweroff`)
		act(start).is("server.status", "running")
	}
	act(`detach_from_network {"network":<networks>}`).is("server.private_net", "[]")
	act(`attach_to_network {"network":<networks>,"ip":"10.0.1.5"}`).is("server.private_net.0.ip", "10.0.1.5")
	act(`change_alias_ips {"network":<networks>,"alias_ips":["10.0.1.6"]}`).
		is("server.private_net.0.alias_ips.*", "10.0.1.6")
}

func tourAddresses(p *project) {
	p.add("primary_ips", `POST /primary_ips {"name":"fixed","type":"ipv6","location":"fsn1","auto_delete":true}`)
	p.names["ipv6"] = strings.TrimSuffix(p.get("/primary_ips/<primary_ips>").at("primary_ip.ip"), "/64") + "1"
	for _, ending := range []string{"", "/64"} {
		p.get("/primary_ips?ip="+strings.TrimSuffix(p.names["ipv6"], "1")+ending).is("primary_ips.*.name", "fixed")
	}
	p.add("spare", newServer("spare", stopped, `"public_net":{"enable_ipv4":false,"ipv6":<primary_ips>}`))
	p.do(`POST /primary_ips/<primary_ips>/actions/unassign`)
	p.get("/primary_ips/<primary_ips>").is("primary_ip.assignee_id", "null").is("primary_ip.auto_delete", "false")
	p.do(`POST /primary_ips/<primary_ips>/actions/assign {"assignee_type":"server","assignee_id":<spare>}`)
	p.do(`POST /primary_ips/<primary_ips>/actions/change_dns_ptr {"ip":"<ipv6>","dns_ptr":"six.example.org"}`)
	p.add("second", `POST /primary_ips {"name":"second","type":"ipv4","assignee_id":<spare>,"auto_delete":true}`)
	p.get("/servers/<spare>").is("server.public_net.ipv6.dns_ptr.*.dns_ptr", "six.example.org").
		is("server.public_net.ipv4.id", "<second>")

	p.add("floating_ips", `POST /floating_ips {"type":"ipv4","server":<spare>}`).
		is("floating_ip.name", "floating_ip-<floating_ips>").save("floating", "floating_ip.ip")
	p.do(`POST /floating_ips/<floating_ips>/actions/unassign`)
	p.do(`POST /floating_ips/<floating_ips>/actions/assign {"server":<servers>}`)
	p.do(`POST /floating_ips/<floating_ips>/actions/change_dns_ptr {"ip":"<floating>","dns_ptr":"vip.example.org"}`)
	p.get("/floating_ips/<floating_ips>").is("floating_ip.server", "<servers>").is(
		"floating_ip.dns_ptr.*.dns_ptr", "vip.example.org",
	)
}

func tourAttachments(p *project) {
	p.add("volumes", `POST /volumes {"name":"data","size":10,"server":<spare>,"format":"xfs"}`).
		is("next_actions.*.command", "attach_volume")
	p.do(`POST /volumes/<volumes>/actions/detach`)
	p.do(`POST /volumes/<volumes>/actions/attach {"server":<servers>}`)
	p.do(`POST /volumes/<volumes>/actions/resize {"size":20}`)
	p.get("/volumes/<volumes>").is("volume.size", "20").is("volume.server", "<servers>").
		is("volume.status", "available")

	const spare = `[{"type":"server","server":{"id":<spare>}}]}`
	p.do(
		`POST /firewalls/<firewalls>/actions/set_rules {"rules":[{"direction":"in",
			"protocol":"tcp","port":"80-80","source_ips":["2001:DB8:0::/48"]}]}`,
	)
	p.do(`POST /firewalls/<firewalls>/actions/apply_to_resources {"apply_to":` + spare)
	p.get("/servers/<spare>").is("server.public_net.firewalls.*.status", "applied")
	p.do(`POST /firewalls/<firewalls>/actions/remove_from_resources {"remove_from":` + spare)
	p.get("/firewalls/<firewalls>").is("firewall.rules.0.port", "80").is(
		"firewall.rules.0.source_ips.*", "2001:db8::/48",
	).
		is("firewall.applied_to.*.applied_to_resources.*.server.id", "<servers>")
}

const standardRecords = `@ IN SOA hydrogen.ns.hetzner.com. dns.hetzner.com. 1 86400 10800 3600000 3600\n` +
	`@ IN NS hydrogen.ns.hetzner.com.\n@ IN NS oxygen.ns.hetzner.com.\n@ IN NS helium.ns.hetzner.de.\n`

func tourZones(p *project) {
	p.add("certificates", newCertificate("uploaded", 1, 1)).
		is("certificate.domain_names.*", "www.example.org")
	p.begin(`POST /certificates {"name":"managed","type":"managed","domain_names":["*.example.org"]}`).names("managed")
	p.rest()
	p.get("/certificates/<managed>").is("certificate.status.issuance", "failed").is(
		"certificate.status.error.code", "dns_zone_not_found",
	)
	p.add("zones", `POST /zones {"name":"example.org","mode":"primary"}`).is("zone.record_count", "4")
	p.do(`POST /certificates/<managed>/actions/retry`)
	p.get("/certificates/<managed>").is("certificate.status.issuance", "completed")

	p.do(
		`POST /zones/example.org/actions/import_zonefile {"zonefile":"$TTL 600\n` + standardRecords +
			`mail 60 IN MX 10 mx.example.net."}`,
	)
	p.get("/zones/example.org/rrsets/mail/MX").is("rrset.ttl", "60").is("rrset.records.*.value", "10 mx.example.net.")
	p.do(`POST /zones/example.org/actions/change_ttl {"ttl":900}`)
	p.do(`POST /zones/<zones>/rrsets {"name":"www","type":"A","records":[{"value":"192.0.2.1"}]}`).
		is("rrset.id", "www/A")
	act := func(rest string) answer {
		p.do("POST /zones/<zones>/rrsets/www/A/actions/" + rest)
		return p.get("/zones/<zones>/rrsets/www/A")
	}
	act(`set_records {"records":[{"value":"192.0.2.2"}]}`).is("rrset.records.*.value", "192.0.2.2")
	act(`add_records {"records":[{"value":"192.0.2.3"}]}`).is("rrset.records.#", "2")
	act(`remove_records {"records":[{"value":"192.0.2.2"}]}`).is("rrset.records.*.value", "192.0.2.3")
	act(`update_records {"records":[{"value":"192.0.2.3","comment":"web"}]}`).is("rrset.records.*.comment", "web")
	act(`change_ttl {"ttl":120}`).is("rrset.ttl", "120")
	act(`change_protection {"change":true}`)
	p.refuses("423 protected", "DELETE /zones/<zones>")
	act(`change_protection {"change":false}`)
	p.do(`PUT /zones/<zones>/rrsets/www/A {"labels":{"a":"b"}}`)
	p.get("/zones/<zones>/rrsets?label_selector=a").is("rrsets.*.id", "www/A")
	if file := p.get("/zones/<zones>/zonefile").at("zonefile"); !strings.Contains(
		file, "www\t120\tIN\tA\t192.0.2.3 ; web\n",
	) {
		p.t.Errorf("the zone file lacks the record:\n%s", file)
	}
	p.do(`DELETE /zones/<zones>/rrsets/mail/MX`)
	p.get("/zones/<zones>").is("zone.record_count", "5").is("zone.ttl", "900").is("zone.registrar", "other")

	p.add(
		"secondary",
		`POST /zones {"name":"example.net","mode":"secondary","primary_nameservers":[{"address":"192.0.2.53"}]}`,
	)
	p.do(
		`POST /zones/<secondary>/actions/change_primary_nameservers {"primary_nameservers":[{"address":"192.0.2.54",
			"tsig_key":"secret-word","tsig_algorithm":"hmac-sha256"}]}`,
	)
	p.get("/zones/<secondary>").is("zone.primary_nameservers.*.port", "53").is(
		"zone.primary_nameservers.*.address", "192.0.2.54",
	)
}

func tourBalancer(p *project) {
	p.add("load_balancers", `POST /load_balancers {"name":"lb","load_balancer_type":"lb11",
		"network_zone":"eu-central",`+
		`"services":[{"protocol":"tcp","listen_port":22,"destination_port":2222}],
			"targets":[{"type":"ip","ip":{"ip":"192.0.2.9"}}]}`).
		is("load_balancer.services.0.health_check.port", "2222").save("front", "load_balancer.public_net.ipv6.ip")
	act := func(rest string) answer {
		p.do("POST /load_balancers/<load_balancers>/actions/" + rest)
		return p.get("/load_balancers/<load_balancers>")
	}
	act(`change_type {"load_balancer_type":"lb21"}`).is("load_balancer.load_balancer_type.name", "lb21")
	act(`change_algorithm {"type":"least_connections"}`).is("load_balancer.algorithm.type", "least_connections")
	act(`change_dns_ptr {"ip":"<front>","dns_ptr":"lb.example.org"}`).
		is("load_balancer.public_net.ipv6.dns_ptr", "lb.example.org")
	act(`remove_target {"type":"ip","ip":{"ip":"192.0.2.9"}}`).is("load_balancer.targets", "[]")
	act(`attach_to_network {"network":<networks>,"ip_range":"10.0.1.0/24"}`).
		is("load_balancer.private_net.*.ip", "10.0.1.1")
	act(`add_target {"type":"label_selector","label_selector":{"selector":"role"},"use_private_ip":true}`).
		is("load_balancer.targets.0.targets.*.server.ip", "10.0.1.5")
	act(`disable_public_interface`).is("load_balancer.public_net.enabled", "false")
	act(`enable_public_interface`)
	act(`detach_from_network {"network":<networks>}`).is("load_balancer.targets", "[]")
	act(`add_target {"type":"server","server":{"id":<servers>}}`).is(
		"load_balancer.targets.0.health_status.*.status", "healthy",
	)
	act(`add_service {"protocol":"https","listen_port":443,"http":{"certificates":[<certificates>]}}`).
		is("load_balancer.services.1.destination_port", "80")
	act(`delete_service {"listen_port":22}`)
	act(`update_service {"listen_port":443,"health_check":{"retries":5}}`).
		is("load_balancer.services.0.health_check.retries", "5").is(
		"load_balancer.services.0.http.certificates.*", "<certificates>",
	)
	p.refuses("422 service_error still in use", "DELETE /certificates/<certificates>")
}

func tourStorageBox(p *project) {
	p.add(
		"storage_boxes",
		`POST /storage_boxes {"name":"box","storage_box_type":"bx11","location":"fsn1",
			"password":"`+boxPassword+`","ssh_keys":["`+publicKey(1)+`"]}`,
	)
	const box = "/storage_boxes/<storage_boxes>"
	act := func(rest string) answer {
		p.do("POST " + box + "/actions/" + rest)
		return p.get(box)
	}
	act(`change_type {"storage_box_type":"bx21"}`).is("storage_box.storage_box_type.name", "bx21")
	act(`reset_password {"password":"` + boxPassword + `!"}`)
	act(`update_access_settings {"ssh_enabled":true}`)
	act(`update_access_settings {"zfs_enabled":true}`).is("storage_box.access_settings.ssh_enabled", "true")
	act(`enable_snapshot_plan {"max_snapshots":3,"minute":1,"hour":2}`).
		is("storage_box.snapshot_plan.day_of_week", "null")
	act(`disable_snapshot_plan`).is("storage_box.snapshot_plan", "null")

	p.add("snapshot", "POST "+box+`/snapshots {"description":"old"}`)
	p.do("POST " + box + `/snapshots {"description":"new"}`)
	act(`rollback_snapshot {"snapshot":"<snapshot>"}`)
	p.do("PUT " + box + `/snapshots/<snapshot> {"description":"kept"}`)
	p.get(box+"/snapshots").is("snapshots.*.description", "kept")
	p.get(box+"/snapshots/<snapshot>").is("snapshot.is_automatic", "false")

	p.add("sub", "POST "+box+`/subaccounts {"home_directory":"a","password":"`+boxPassword+`"}`)
	p.get(box+"/subaccounts").save("user", "subaccounts.0.username").is("subaccounts.*.name", "<user>")
	p.do("POST " + box + `/subaccounts/<sub>/actions/change_home_directory {"home_directory":"b"}`)
	p.do("POST " + box + `/subaccounts/<sub>/actions/reset_subaccount_password {"password":"` + boxPassword + `!"}`)
	p.do("POST " + box + `/subaccounts/<sub>/actions/update_access_settings {"readonly":true}`)
	p.do("PUT " + box + `/subaccounts/<sub> {"name":"guest"}`)
	p.get(box+"/subaccounts/<sub>").is("subaccount.home_directory", "b").is(
		"subaccount.access_settings.readonly", "true",
	).is("subaccount.name", "guest")
}

// readAll tries what all kinds share. The tour names one object of each kind after its collection.
func readAll(p *project) {
	for _, plural := range strings.Fields(
		"servers images primary_ips floating_ips networks volumes load_balancers zones storage_boxes",
	) {
		protect := "POST /" + plural + "/<" + plural + ">/actions/change_protection "
		p.do(protect + `{"delete":true,"rebuild":true}`)
		p.refuses("423 protected", "DELETE /"+plural+"/<"+plural+">")
		p.do(protect + `{"delete":false,"rebuild":false}`)
	}
	p.names["uploaded"], p.names["certificates"] = p.names["certificates"], p.names["managed"]
	for _, plural := range strings.Fields(
		"servers images primary_ips floating_ips networks volumes load_balancers zones storage_boxes " +
			"certificates firewalls ssh_keys placement_groups",
	) {
		one := "/" + plural + "/<" + plural + ">"
		p.do("PUT " + one + ` {"labels":{"tour":"` + plural + `","role":"web"}}`)
		p.get("/"+plural+"?label_selector=tour").is(plural+".*.id", "<"+plural+">")
		p.get(one)
		if plural != "ssh_keys" && plural != "placement_groups" {
			p.get(one+"/actions?sort=id:desc").save("action", "actions.0.id")
			p.get(one+"/actions/<action>").is("action.resources.0.id", "<"+plural+">")
			p.get("/" + plural + "/actions/<action>")
			p.get("/"+plural+"/actions?id=<action>").is("actions.*.id", "<action>")
		}
	}
	p.get("/actions?id=<action>").is("actions.#", "1")
	for _, entry := range [][2]string{
		{"locations", "1"}, {"server_types", "22"}, {"isos", "8637"},
		{"load_balancer_types", "1"}, {"storage_box_types", "1333"},
	} {
		plural, id := entry[0], entry[1]
		p.get("/"+plural).is(plural+".0.id", id)
		p.get("/" + plural + "/" + id)
	}
	p.get("/pricing").is("pricing.volume.price_per_gb_month.gross", "0.0680680000")
	for _, path := range []string{
		"/servers/<servers>/metrics", "/load_balancers/<load_balancers>/metrics",
		"/storage_boxes/<storage_boxes>/folders",
	} {
		p.refuses("501 not_implemented does not model", "GET "+path)
	}
}

func dismantle(p *project) {
	for _, path := range strings.Fields(`storage_boxes/<storage_boxes>/subaccounts/<sub>
		storage_boxes/<storage_boxes>/snapshots/<snapshot>
		storage_boxes/<storage_boxes> load_balancers/<load_balancers> certificates/<uploaded>
			certificates/<managed> zones/<zones>
		zones/<secondary> servers/<servers> servers/<spare> images/<images>
			volumes/<volumes> floating_ips/<floating_ips>
		primary_ips/<primary_ips> firewalls/<firewalls> networks/<networks>
			placement_groups/<placement_groups> ssh_keys/<ssh_keys>`) {
		p.do("DELETE /" + path)
		p.refuses("404 not_found", "GET /"+path)
	}
	if left := p.view().Objects; len(left) > 0 {
		p.t.Errorf("the tour left %v", left)
	}
}
