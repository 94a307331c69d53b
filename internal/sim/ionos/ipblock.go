package ionos

import (
	"slices"

	"github.com/settle/settle/internal/lists"
)

const maxBlockSize = 256 // [assumed]

func ipBlockKind() kind {
	return kind{
		name: "ipblock", apiType: "ipblock", methods: allMethods,
		fields: []field{ // [sdk]
			text("name"), locationField().with(required), number("size", 1, maxBlockSize).with(required | fixed),
			output("ips"), output("ipConsumers"),
		},
		relations: []relation{labels},
		accept: func(c change) { // The addresses are in the first answer. [live]
			ips := make([]any, int(c.next.Num("size")))
			for i := range ips {
				ips[i] = c.newPublicIP()
			}
			c.next["ips"] = ips
		},
		release: func(s scope, block *entity) *refusal {
			if len(s.consumersOf(block)) > 0 || s.Now.Before(block.HeldUntil) || // Only an unused block can go. [docs]
				slices.ContainsFunc(block.Props.Strs("ips"), s.Products.UsesAddress) {
				return refused("The IP block is still in use")
			}
			return nil
		},
		derive: func(s scope, block *entity, p props) {
			p["ipConsumers"] = lists.Each(s.consumersOf(block), s.describeConsumer)
		},
	}
}

// consumer is one use of an address.
type consumer struct {
	ip   string
	user *entity
}

func addressesOf(e *entity) []string {
	ips := append(e.Props.Strs("ips"), e.Props.Strs("publicIps")...)
	if e.Props.Has("natGatewayIp") {
		ips = append(ips, e.Props.Str("natGatewayIp"))
	}
	return ips
}

func (s scope) consumers() []consumer {
	var uses []consumer
	for _, kind := range []string{
		"nic", "nat_gateway", "network_load_balancer", "application_load_balancer", "k8s_cluster", "k8s_node_pool",
	} {
		for _, e := range s.members(kind) {
			for _, ip := range addressesOf(e) {
				uses = append(uses, consumer{ip, e})
			}
		}
	}
	return uses
}

func (s scope) consumersOf(block *entity) []consumer {
	ips := block.Props.Strs("ips")
	return lists.Where(s.consumers(), func(use consumer) bool { return slices.Contains(ips, use.ip) })
}

func (s scope) describeConsumer(use consumer) any { // [sdk]
	entry := object{"ip": use.ip}
	if dc := s.datacenterOf(use.user); dc != nil {
		entry["datacenterId"], entry["datacenterName"] = dc.ID, dc.name()
	}
	switch parent := s.find(use.user.Parent); use.user.Kind {
	case "nic":
		entry["nicId"], entry["mac"] = use.user.ID, use.user.Props["mac"]
		entry["serverId"], entry["serverName"] = parent.ID, parent.name()
	case "k8s_node_pool":
		entry["k8sNodePoolUuid"], entry["k8sClusterUuid"] = use.user.ID, parent.ID
	case "k8s_cluster":
		entry["k8sClusterUuid"] = use.user.ID
	}
	return entry
}

func (s scope) blockOf(ip string) *entity {
	return lists.First(s.members("ipblock"), func(block *entity) bool {
		return slices.Contains(block.Props.List("ips"), any(ip))
	})
}

// admitReserved wants an address reserved in the location [sdk], and not in use. [docs]
func (s scope) admitReserved(user *entity, ip, location string) *refusal {
	if block := s.blockOf(ip); block == nil || metroRegion(block.Props.Str("location")) != metroRegion(location) {
		return refused("The IP %s is not reserved in %s", ip, location)
	}
	for _, use := range s.consumers() {
		if use.ip == ip && use.user != user && !use.user.Unborn {
			return refused("The IP %s is already in use by the %s '%s'", ip, use.user.kind().apiType, use.user.ID)
		}
	}
	return nil
}

// addedPublic lists the public addresses that a write adds to a property.
func (c change) addedPublic(name string) []string {
	return slices.DeleteFunc(lists.Without(c.sent.Strs(name), c.old.Strs(name)...), isPrivate)
}

func admitPublic(c change, name, location string) *refusal {
	for _, ip := range c.addedPublic(name) {
		if no := c.admitReserved(c.entity, ip, location); no != nil {
			return no
		}
	}
	return nil
}

func (s scope) letGoOfAddresses(e *entity) {
	for _, ip := range addressesOf(e) {
		s.letGo(s.blockOf(ip))
	}
}
