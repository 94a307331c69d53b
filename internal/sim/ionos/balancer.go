package ionos

import (
	"cmp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/sim/ionos/wire"
)

// defaultLogFormat is what a network load balancer starts with. [tests]
const defaultLogFormat = `%{+Q}o %{-Q}ci - - [%trg] %r %ST %B "" "" %cp %ms %ft %b %s ` +
	`%TR %Tw %Tc %Tr %Ta %tsc %ac %fc %bc %sc %rc %sq %bq %CC %CS %hrl %hsl`

func balancerKinds() []kind {
	algorithm := choice("algorithm", "ROUND_ROBIN", "LEAST_CONNECTION", "RANDOM", "SOURCE_IP").with(required)
	targets := func(more ...field) field { // [sdk]
		return listOf(record("targets", append(more,
			address("ip").with(required), port("port").with(required), number("weight", 0, 256).with(required),
			choice("proxyProtocol", "none", "v1", "v2", "v2ssl").or("none"),
		)...))
	}
	listener := func(more ...field) []field {
		return append(
			more, text("name").with(required), address("listenerIp").with(required),
			port("listenerPort").with(required),
		)
	}
	return []kind{
		classicBalancerKind(),
		managedBalancerKind("network_load_balancer", "networkloadbalancer"),
		managedBalancerKind("application_load_balancer", "applicationloadbalancer"),
		{
			name: "network_load_balancer_rule", apiType: "forwarding-rule", methods: allMethods,
			fields: listener( // [sdk]
				algorithm, choice("protocol", "TCP", "HTTP").with(required),
				record("healthCheck",
					count("clientTimeout").or(50000.0), count("connectTimeout").or(5000.0),
					count("targetTimeout").or(50000.0), count("retries").or(3.0),
				).or(object{}),
				targets(
					record(
						"healthCheck", flag("check").or(true), count("checkInterval").or(2000.0),
						flag("maintenance").or(false),
					).or(object{}),
				).with(required|unordered), // [report]
			),
			settle: func(c change) { // Targets do not come back in the order sent, but by address. [tests]
				slices.SortStableFunc(c.next.List("targets"), func(a, b any) int {
					return strings.Compare(wire.AsProps(a).Str("ip"), wire.AsProps(b).Str("ip"))
				})
			},
		},
		{
			name: "application_load_balancer_rule", apiType: "forwarding-rule", methods: allMethods,
			fields: listener( // [sdk]
				choice("protocol", "HTTP").with(required), count("clientTimeout").or(50000.0),
				listOf(text("serverCertificates")), httpRules(),
			),
			admit: func(c change) *refusal {
				for _, rule := range c.sent.Children("httpRules") {
					if rule.Str("type") == "FORWARD" &&
						c.find("/targetgroups/"+rule.Str("targetGroup")) == nil { // [sdk]
						return invalid("httpRules", "A FORWARD rule needs a target group that exists")
					}
				}
				return nil
			},
		},
		{
			name: "target_group", apiType: "target-group", methods: allMethods,
			fields: []field{ // [sdk]
				text("name").with(required), algorithm, choice("protocol", "HTTP").with(required),
				choice("protocolVersion", "HTTP1", "HTTP2").or("HTTP1"),
				targets(flag("healthCheckEnabled").or(true), flag("maintenanceEnabled").or(false)),
				record(
					"healthCheck", count("checkTimeout").or(2000.0),
					count("checkInterval").or(2000.0), count("retries").or(3.0),
				),
				record("httpHealthCheck",
					text("path").or("/"),
					choice("method", "HEAD", "PUT", "POST", "GET", "TRACE", "PATCH", "OPTIONS").or("GET"),
					choice("matchType", "STATUS_CODE", "RESPONSE_BODY").with(required), text("response").with(required),
					flag("regex").or(false), flag("negate").or(false),
				),
			},
			release: releaseTargetGroup,
		},
	}
}

func httpRules() field { // [spec]
	return listOf(record("httpRules",
		text("name").with(required), choice("type", "FORWARD", "STATIC", "REDIRECT").with(required),
		text("targetGroup"),
		flag("dropQuery"), text("location"), number("statusCode", 200, 599),
		text("responseMessage"), text("contentType"),
		listOf(record("conditions",
			choice("type", "HEADER", "PATH", "QUERY", "METHOD", "HOST", "COOKIE", "SOURCE_IP").with(required),
			choice("condition", "EXISTS", "CONTAINS", "EQUALS", "MATCHES", "STARTS_WITH", "ENDS_WITH"),
			flag("negate").or(false), text("key"), text("value"),
		)),
	))
}

func releaseTargetGroup(s scope, group *entity) *refusal {
	for _, rule := range s.members("application_load_balancer_rule") {
		for _, httpRule := range rule.Props.Children("httpRules") {
			if httpRule.Str("targetGroup") == group.ID { // [assumed]
				return refused("The target group is still in use by the forwarding rule '%s'", rule.name())
			}
		}
	}
	return nil
}

func managedBalancerKind(name, apiType string) kind {
	return kind{
		name: name, apiType: apiType, methods: allMethods, takes: serviceSetUp,
		fields: []field{ // [sdk]
			text("name").with(required), lanID("listenerLan"), lanID("targetLan"),
			listOf(address("ips")), listOf(address("lbPrivateIps")),
			flag("centralLogging").or(false), text("loggingFormat"),
		},
		relations: []relation{{segment: "forwardingrules", kind: name + "_rule"}, flowLogs},
		admit: func(c change) *refusal {
			if lan := c.lan(c.entity, c.next["targetLan"]); lan != nil && lan.Props.Is("public") { // [sdk]
				return invalid("targetLan", "The target LAN must be private")
			}
			return cmp.Or(admitLANs(c), admitPublic(c, "ips", c.locationOf(c.entity)))
		},
		settle: func(c change) {
			c.pick("lbPrivateIps", func() any { return wire.List(gatewayAddress(c.next.Num("targetLan"), 225)) })
			if name == "network_load_balancer" { // The API fills it in. [report]
				c.pick("loggingFormat", func() any { return defaultLogFormat })
			}
		},
		removed: leaveService,
	}
}

func classicBalancerKind() kind {
	return kind{
		name: "load_balancer", apiType: "loadbalancer", methods: allMethods,
		fields: []field{text("name"), address("ip"), flag("dhcp").or(true)}, // [spec]
		relations: []relation{{
			segment: "balancednics", kind: "nic", home: at("nic"),
			admit: func(_ scope, balancer, nic *entity) *refusal {
				if nic.datacenterPath() != balancer.datacenterPath() {
					return refused("The NIC is in another data center")
				}
				return nil
			},
		}},
		settle: func(c change) {
			c.pick("ip", func() any { return c.newPublicIP() }) // [sdk]
		},
	}
}
