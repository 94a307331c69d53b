package ionos

import "cmp"

// The limits of security groups. [docs]
const (
	groupsPerDatacenter = 200
	rulesPerGroup       = 100
	groupsPerMember     = 10
)

var securityGroups = relation{
	segment: "securitygroups", kind: "security_group", home: inDatacenter("securitygroups"), whole: true,
}

func firewallKinds() []kind {
	return []kind{{
		name: "firewall_rule", apiType: "firewall-rule", methods: allMethods,
		fields: []field{ // [sdk]
			text("name"),
			choice(
				"protocol", "TCP", "UDP", "ICMP", "ICMPv6", "GRE", "VRRP", "ESP", "AH", "ANY",
			).with(required | fixed),
			matching("sourceMac", macPattern), address("sourceIp"),
			address("targetIp"), choice("ipVersion", "IPv4", "IPv6"),
			number("icmpType", 0, 254), number("icmpCode", 0, 254),
			number("portRangeStart", 1, 65534), number("portRangeEnd", 1, 65534),
			choice("type", "INGRESS", "EGRESS").or("INGRESS"),
		},
		check: checkRule, settle: settleRule,
	}, {
		name: "security_group", apiType: "security-group", methods: allMethods,
		fields: []field{text("name").with(required), text("description")}, // [sdk]
		relations: []relation{
			{segment: "rules", kind: "firewall_rule"},
			{segment: "servers", kind: "server", list: func(s scope, group *entity) []*entity {
				return s.holders(group, "server")
			}},
			{segment: "nics", kind: "nic", list: func(s scope, group *entity) []*entity {
				return s.holders(group, "nic")
			}},
		},
		check: func(c change) *refusal {
			if len(c.Members.Of(c.Parent+"/securitygroups")) > groupsPerDatacenter {
				return refused("A data center has at most %d security groups", groupsPerDatacenter)
			}
			return nil
		},
		removed: func(s scope, group *entity) { // Deleting a group detaches it everywhere. [assumed]
			if dc := s.datacenterOf(group); dc.Props.Str("defaultSecurityGroupId") == group.ID {
				dc.Props["defaultSecurityGroupId"] = nil
				s.touch(dc)
			}
		},
	}}
}

func checkRule(c change) *refusal {
	p, protocol := c.next, c.next.Str("protocol")
	ports := p.Has("portRangeStart") || p.Has("portRangeEnd")
	switch {
	case ports && protocol != "TCP" && protocol != "UDP": // The error does not name the field. [report]
		return refused("The firewall rule is not valid for the protocol %s", protocol)
	case p.Has("portRangeStart") != p.Has("portRangeEnd") || p.Num("portRangeStart") > p.Num("portRangeEnd"): // [sdk]
		return refused("A port range needs a start, and an end that is not below it")
	case (p.Has("icmpType") || p.Has("icmpCode")) && protocol != "ICMP" && protocol != "ICMPv6": // [sdk]
		return refused("The firewall rule is not valid for the protocol %s", protocol)
	case len(c.Members.Of(c.Parent+"/rules")) > rulesPerGroup:
		return refused("A security group has at most %d rules", rulesPerGroup)
	}
	return nil
}

func settleRule(c change) {
	for _, name := range []string{"sourceIp", "targetIp"} {
		if c.next.Str(name) == "0.0.0.0/0" { // Stored as one address, which matches nothing. [report]
			c.next[name] = "0.0.0.0"
		}
	}
	c.pick("ipVersion", func() any { // It follows the addresses. [sdk]
		if parseRange(cmp.Or(c.next.Str("sourceIp"), c.next.Str("targetIp"))).Addr().Is6() ||
			c.next.Str("protocol") == "ICMPv6" {
			return "IPv6"
		}
		return "IPv4"
	})
}
