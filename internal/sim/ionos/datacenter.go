package ionos

import "github.com/settle/settle/internal/sim/ionos/wire"

func datacenterKind() kind {
	return kind{
		name: "datacenter", apiType: "datacenter", methods: allMethods,
		fields: []field{ // [sdk]
			text("name"), text("description").or(""), locationField().with(required),
			flag("secAuthProtection").or(false),
			text("defaultSecurityGroupId"), flag("createDefaultSecurityGroup").with(fixed | writeOnly),
			output("version"), output("features"), output("cpuArchitecture"), output("ipv6CidrBlock"),
		},
		relations: []relation{
			{segment: "lans", kind: "lan"},
			{segment: "servers", kind: "server"},
			{segment: "volumes", kind: "volume"},
			{segment: "securitygroups", kind: "security_group"},
			{segment: "loadbalancers", kind: "load_balancer"},
			{segment: "networkloadbalancers", kind: "network_load_balancer"},
			{segment: "applicationloadbalancers", kind: "application_load_balancer", unlisted: true},
			{segment: "natgateways", kind: "nat_gateway"},
			labels,
		},
		admit: func(c change) *refusal {
			if c.sent.Has("defaultSecurityGroupId") &&
				c.find(c.Path+"/securitygroups/"+c.sent.Str("defaultSecurityGroupId")) == nil {
				return refused("The default security group does not exist in this data center") // [assumed]
			}
			return nil
		},
		settle: settleDatacenter,
		release: func(s scope, dc *entity) *refusal {
			for _, pool := range s.members("k8s_node_pool") {
				if pool.Props.Str("datacenterId") == dc.ID { // [assumed]
					return refused("The data center holds the node pool '%s'", pool.name())
				}
			}
			if holder := s.products().HolderOf(dc.ID, ""); holder != "" { // [assumed]
				return refused("The data center is in use by a %s", holder)
			}
			return nil
		},
	}
}

func settleDatacenter(c change) {
	if !c.next.Has("defaultSecurityGroupId") { // The empty string clears it. [tests]
		c.next["defaultSecurityGroupId"] = nil
	}
	if !c.creating() {
		return
	}
	if location := c.find("/locations/" + c.next.Str("location")); location != nil {
		for _, name := range []string{"features", "cpuArchitecture"} {
			c.next[name] = wire.Copy(location.Props[name])
		}
	}
	c.next["ipv6CidrBlock"] = c.newDatacenterRange() // A /56. [sdk]
	if !c.next.Is("createDefaultSecurityGroup") {
		return
	}
	group := c.spawn(c.entity, "securitygroups", c.newID(), props{"name": "Default Security Group"})
	c.next["defaultSecurityGroupId"] = group.ID
	for _, rule := range []props{ // [docs]
		{"type": "EGRESS", "ipVersion": "IPv4"},
		{"type": "EGRESS", "ipVersion": "IPv6"},
		{"sourceIp": "10.0.0.0/24"},
		{"sourceIp": c.next["ipv6CidrBlock"]},
	} {
		c.spawn(group, "rules", c.newID(), rule.With(props{"protocol": "ANY"}))
	}
}
