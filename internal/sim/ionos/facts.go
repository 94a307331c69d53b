package ionos

import (
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// isObject tells what a view shows from labels, and from what no client can make.
func (e *entity) isObject() bool { return e.Kind != "label" && e.kind().methods != "" }

// isRunning takes any state but those of powering off for one in which a server runs.
func (e *entity) isRunning() bool {
	return !slices.Contains([]string{"", shutOff, "SUSPENDED", "PAUSED"}, e.Props.Str("vmState"))
}

// born lists the members of a collection whose creation is done.
func (s scope) born(owner *entity, segment string) []*entity {
	return lists.Where(s.below(owner, segment), func(e *entity) bool { return !e.Unborn })
}

func (s scope) factsOf(e *entity) kernel.Facts {
	facts := kernel.Facts{
		Ref: e.ref(), Name: e.title(), Settings: map[string]string{}, Labels: s.labelsOf(e),
		Protected: e.Props.Is("secAuthProtection"), Boots: e.boots, Wipes: e.wipes,
		HoldsData: e.Kind == "volume" || e.Kind == "snapshot" || e.Kind == "backup_unit",
	}
	if parent := s.Entities.Get(e.Parent); parent != nil {
		facts.Parent = new(parent.ref())
	}
	for _, f := range e.kind().fields {
		if !f.is(readOnly) && e.Props.Has(f.name) {
			facts.Settings[f.name] = wire.Text(e.Props[f.name])
		}
	}
	for _, r := range e.kind().relations {
		if r.home != nil {
			ids := lists.Each(s.born(e, r.segment), func(member *entity) string { return member.ID })
			facts.Settings[r.segment] = strings.Join(slices.Sorted(slices.Values(ids)), " ")
		}
	}
	switch e.Kind {
	case "server":
		s.addServerFacts(e, &facts)
	case "nic": // Its addresses are its server's.
	default:
		facts.Addresses, facts.Serving = addressFacts(e.Props), s.serving(e)
	}
	return facts
}

func addressFacts(p props) []kernel.Address {
	texts := slices.Concat(
		p.Strs("ips"), p.Strs("ipv6Ips"), p.Strs("publicIps"), lists.Without([]string{p.Str("ip")}, ""),
	)
	return lists.Each(texts, func(ip string) kernel.Address { return kernel.Address{Text: ip, Public: !isPrivate(ip)} })
}

func (s scope) addServerFacts(server *entity, facts *kernel.Facts) {
	facts.Running = server.isRunning()
	for _, nic := range s.born(server, "nics") {
		lan := s.lan(nic, nic.Props["lan"])
		if lan == nil {
			continue
		}
		facts.Interfaces = append(facts.Interfaces, "NIC "+nic.ID+" in LAN "+lan.ID)
		for _, address := range addressFacts(nic.Props) {
			address.Public = address.Public && lan.Props.Is("public")
			facts.Addresses = append(facts.Addresses, address)
		}
		if lan.Props.Is("public") {
			facts.OpenPorts = append(facts.OpenPorts, s.openPorts(server, nic)...)
		}
	}
}

// openPorts adds up the NIC's own rules and those of every security group, which filters by being attached. [assumed]
func (s scope) openPorts(server, nic *entity) (open []kernel.PortRange) {
	groups := append(s.born(server, "securitygroups"), s.born(nic, "securitygroups")...)
	filters := nic.Props.Is("firewallActive") && nic.Props.Str("firewallType") != "EGRESS"
	if !filters && len(groups) == 0 {
		return kernel.EveryPort()
	}
	rules := s.born(nic, "firewallrules")
	for _, group := range groups {
		rules = append(rules, s.born(group, "rules")...)
	}
	for _, rule := range rules {
		p := rule.Props
		anywhere := !p.Has("sourceMac") && (!p.Has("sourceIp") || kernel.IsAnywhere(parseRange(p.Str("sourceIp"))))
		if !anywhere || p.Str("type") == "EGRESS" || p.Str("ipVersion") == "IPv6" && !nic.Props.Has("ipv6Ips") {
			continue
		}
		for _, ports := range kernel.EveryPort() {
			if p.Has("portRangeStart") {
				ports.From, ports.To = int(p.Num("portRangeStart")), int(p.Num("portRangeEnd"))
			}
			if p.Str("protocol") == "ANY" || strings.EqualFold(p.Str("protocol"), ports.Protocol) {
				open = append(open, ports)
			}
		}
	}
	return open
}

// serving names a load balancer's listeners that have a target on a running server of its data center.
func (s scope) serving(balancer *entity) (services []string) {
	runs := func(ip string) bool { return s.observed.hosts[balancer.Parent+ip] > 0 }
	if balancer.Kind == "load_balancer" {
		for _, nic := range s.below(balancer, "balancednics") {
			if slices.ContainsFunc(nic.Props.Strs("ips"), runs) {
				return []string{"every port"}
			}
		}
	}
	for _, rule := range s.born(balancer, "forwardingrules") {
		targets := rule.Props.Children("targets")
		for _, httpRule := range rule.Props.Children("httpRules") {
			if group := s.Entities.Get("/targetgroups/" + httpRule.Str("targetGroup")); group != nil {
				targets = append(targets, group.Props.Children("targets")...)
			}
		}
		if slices.ContainsFunc(targets, func(target props) bool {
			resting := target.Is("maintenanceEnabled") || target.Child("healthCheck").Is("maintenance")
			return !resting && runs(target.Str("ip"))
		}) {
			services = append(services, "port "+wire.Text(rule.Props["listenerPort"]))
		}
	}
	return services
}
