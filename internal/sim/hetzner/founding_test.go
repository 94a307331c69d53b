package hetzner

import (
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
)

const fixedIP = `POST /primary_ips {"name":"fixed","type":"ipv4","location":"fsn1"}`
const withFixedIP = `"public_net":{"ipv4":<ip>}`

func TestAPrimaryIPIsRefusedUntilItIsReleased(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		p.add("ip", fixedIP)
		p.add("old", newServer("web", withFixedIP))
		deletion := p.begin("DELETE /servers/<old>")
		p.refuses("404 not_found", "GET /servers/<old>")
		p.refuses("422 primary_ip_assigned", newServer("web", withFixedIP))
		p.await(deletion)
		p.do(newServer("web", withFixedIP)).is("server.public_net.ipv4.id", "<ip>")
	})
}

func TestUnderStrictRulesTheReleaseOutlastsTheAction(t *testing.T) {
	simulate(t, kernel.Options{Strict: true}, func(p *project) {
		p.add("ip", fixedIP)
		p.add("old", newServer("web", withFixedIP))
		p.await(p.begin("DELETE /servers/<old>")).is("action.status", "success")
		p.refuses("422 primary_ip_assigned", newServer("web", withFixedIP))
		p.rest()
		p.do(newServer("web", withFixedIP))
	})
}

func TestAPrimaryIPDoesNotMoveOnARunningServer(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		p.add("ip", fixedIP)
		p.add("a", newServer("a", withFixedIP))
		p.add("b", newServer("b", `"public_net":{"enable_ipv4":false}`))
		const assign = `POST /primary_ips/<ip>/actions/assign {"assignee_type":"server","assignee_id":<b>}`
		p.refuses("422 server_not_stopped", "POST /primary_ips/<ip>/actions/unassign")
		p.refuses("422 server_not_stopped", assign)
		p.refuses("422 must_be_unassigned", "DELETE /primary_ips/<ip>")

		p.await(p.begin("POST /servers/<a>/actions/shutdown")).is("action.status", "success")
		p.refuses("422 server_not_stopped", "POST /primary_ips/<ip>/actions/unassign")
		p.do("POST /servers/<b>/actions/poweroff")
		p.refuses("422 primary_ip_already_assigned", assign)
		unassigning := p.begin("POST /primary_ips/<ip>/actions/unassign")
		p.refuses("423 locked", "DELETE /primary_ips/<ip>")
		p.await(unassigning)
		p.do(assign)
		p.get("/servers/<b>").is("server.public_net.ipv4.id", "<ip>")
	})
}

func TestAnAttachmentWithNoRangeLandsInTheLastSubnet(t *testing.T) {
	for strict, want := range map[bool]string{false: "10.0.2.1", true: "10.0.3.1"} {
		simulate(t, kernel.Options{Strict: strict}, func(p *project) {
			p.add("net", newNetwork("net", "10.0.1.0/24", "10.0.3.0/24", "10.0.2.0/24"))
			p.add("a", newServer("a"))
			p.add("b", newServer("b"))
			p.do(`POST /servers/<a>/actions/attach_to_network {"network":<net>}`)
			p.do(`POST /servers/<b>/actions/attach_to_network {"network":<net>,"ip_range":"10.0.1.0/24"}`)
			p.get("/servers").is("servers.*.private_net.0.ip", want+" 10.0.1.1")
		})
	}
}

func TestAFailedCreationSparesTheIPThatItWasGiven(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		p.add("ip", `POST /primary_ips {"name":"fixed","type":"ipv4","location":"fsn1","auto_delete":true}`)
		p.inject = kernel.Fail
		p.await(p.begin(newServer("web", withFixedIP))).is("action.status", "error")
		p.get("/primary_ips").is("primary_ips.*.id", "<ip>").is("primary_ips.0.assignee_id", "null")
	})
}
