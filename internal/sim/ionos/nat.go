package ionos

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
)

const serviceSetUp = 30 * time.Second // [assumed]

func natKinds() []kind {
	return []kind{{
		name: "nat_gateway", apiType: "natgateway", methods: allMethods, takes: serviceSetUp,
		fields: []field{ // [spec]
			text("name").with(required), listOf(address("publicIps")).with(required | unordered),
			listOf(record("lans", lanID("id"), listOf(address("gatewayIps")))).with(unordered),
		},
		relations: []relation{{segment: "rules", kind: "nat_gateway_rule"}, flowLogs},
		admit: func(c change) *refusal {
			return cmp.Or(admitLANs(c), admitPublic(c, "publicIps", c.locationOf(c.entity)))
		},
		settle: func(c change) {
			for _, lan := range c.next.Children("lans") {
				if !lan.Has("gatewayIps") {
					lan["gatewayIps"] = wire.List(gatewayAddress(lan.Num("id"), 1))
				}
				lan["gatewayIps"] = lists.Each(lan.Strs("gatewayIps"), func(ip string) any {
					if !strings.Contains(ip, "/") { // A bare address reads back with a length. [tests]
						return ip + "/24"
					}
					return ip
				})
			}
		},
		removed: leaveService,
	}, {
		name: "nat_gateway_rule", apiType: "natgateway-rule", methods: allMethods,
		fields: []field{ // [spec]
			text("name").with(required), choice("type", "SNAT").or("SNAT"),
			choice("protocol", "TCP", "UDP", "ICMP", "ALL").or("ALL"),
			address("sourceSubnet").with(required), address("publicIp").with(required), address("targetSubnet"),
			record("targetPortRange", port("start"), port("end")),
		},
		admit: func(c change) *refusal {
			switch { // [sdk]
			case c.next.Str("protocol") == "ICMP" && c.next.Has("targetPortRange"):
				return invalid("targetPortRange", "A rule for ICMP has no port range")
			case !slices.Contains(c.find(c.Parent).Props.Strs("publicIps"), c.next.Str("publicIp")):
				return invalid("publicIp", "The address must be one of the gateway's")
			}
			return nil
		},
	}}
}
