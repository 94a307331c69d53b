package ionos

import (
	"cmp"
	"slices"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
)

const (
	maxIPv6Addresses = 50 // [sdk]
	macPattern       = `[0-9a-fA-F]{2}(:[0-9a-fA-F]{2}){5}`
)

func nicKind() kind {
	return kind{
		// Minutes have been seen too. [report]
		name: "nic", apiType: "nic", methods: allMethods, takes: 8 * time.Second,
		fields: []field{ // [sdk]
			text("name"), lanID("lan"), matching("mac", macPattern).with(fixed), listOf(address("ips")).with(unordered),
			flag("dhcp").or(true), flag("dhcpv6"), listOf(address("ipv6Ips")).with(unordered), address("ipv6CidrBlock"),
			flag("firewallActive").or(false),
			choice("firewallType", "INGRESS", "EGRESS", "BIDIRECTIONAL").or("INGRESS"),
			text("vnet"), output("deviceNumber"), output("pciSlot"),
		},
		relations: []relation{{segment: "firewallrules", kind: "firewall_rule"}, flowLogs, securityGroups},
		admit: func(c change) *refusal {
			return cmp.Or(c.admitDevice(c.find(c.Parent), c.entity), admitIPv4(c), admitIPv6(c))
		},
		settle: settleNIC,
		removed: func(s scope, nic *entity) {
			s.letGoOfAddresses(nic)
			for _, lan := range s.lansOf(nic) { // A failover group goes with its NIC. [assumed]
				if lan.Props.Has("ipFailover") {
					s.touch(lan)
					lan.Props["ipFailover"] = lists.Where(lan.Props.List("ipFailover"), func(entry any) bool {
						return wire.AsProps(entry).Str("nicUuid") != nic.ID
					})
				}
			}
		},
	}
}

// admitIPv4 wants public addresses reserved, and used once unless they fail over. [docs]
func admitIPv4(c change) *refusal {
	lan := c.lan(c.entity, c.next["lan"])
	for _, ip := range c.addedPublic("ips") {
		if lan != nil && failsOver(lan.Props, ip) {
			continue
		}
		if no := c.admitReserved(c.entity, ip, c.locationOf(c.entity)); no != nil {
			return no
		}
	}
	return nil
}

func admitIPv6(c change) *refusal {
	var lanBlock string
	if lan := c.lan(c.entity, c.next["lan"]); lan != nil {
		lanBlock = lan.Props.Str("ipv6CidrBlock")
	}
	block := c.sent.Str("ipv6CidrBlock")
	switch { // [sdk]
	case lanBlock == "" && (c.sent.Is("dhcpv6") || block != "" || c.sent.Has("ipv6Ips")):
		return refused("IPv6 settings need a LAN with IPv6")
	case block != "" && (parseRange(block).Bits() != 80 || !within(block, lanBlock)):
		return invalid("ipv6CidrBlock", "The block must be a /80 of the LAN's range")
	case len(c.sent.List("ipv6Ips")) > maxIPv6Addresses:
		return invalid("ipv6Ips", "A NIC has at most %d IPv6 addresses", maxIPv6Addresses)
	}
	for _, ip := range c.sent.Strs("ipv6Ips") {
		if !within(ip, lanBlock) ||
			c.next.Has("ipv6CidrBlock") && !c.changes("lan") && !within(ip, c.next.Str("ipv6CidrBlock")) {
			return invalid("ipv6Ips", "The address %s is outside the NIC's block", ip)
		}
	}
	return nil
}

func settleNIC(c change) {
	lan := c.lan(c.entity, c.next["lan"])
	if lan == nil && c.next.Num("lan") > 0 { // Naming a LAN creates it [spec], private and unnamed. [assumed]
		lan = c.spawn(c.datacenterOf(c.entity), "lans", wire.Text(c.next["lan"]), props{})
	}
	if lan != nil {
		giveAddresses(c, lan)
	}
	c.pick("mac", c.newMAC)
	c.plug(c.find(c.Parent), c.entity)
	if c.creating() && c.Strict(lateNIC) && c.Rand.IntN(4) == 0 { // A NIC can answer 404 after DONE. [tests]
		c.LagsUntil = c.Now.Add(c.Draw(leastLag, mostLag))
	}
}

// giveAddresses gives a NIC what it lacks in its LAN, and replaces picks that no longer fit.
func giveAddresses(c change, lan *entity) {
	taken := func(name string) (values []string) {
		c.Reading(func() {
			for _, nic := range lists.Without(c.nicsIn(lan), c.entity) {
				values = append(append(values, nic.Props.Strs(name)...), nic.Props.Str(name))
			}
		})
		return values
	}
	private := lan.Props.Str("ipv4CidrBlock")
	if ips := c.next.Strs("ips"); len(ips) > 0 && slices.Contains(c.Picked, "ips") &&
		(isPrivate(ips[0]) || private != "") && !within(ips[0], private) {
		c.next["ips"] = nil // [assumed]
	}
	c.pick("ips", func() any { // One address if none is given [sdk], with or without DHCP. [assumed]
		if private == "" {
			return wire.List(c.newPublicIP())
		}
		return wire.List(freeSubnet(private, 32, 11+c.otherPicks(256), taken("ips")).Addr().String())
	})
	block := lan.Props.Str("ipv6CidrBlock")
	if !within(c.next.Str("ipv6CidrBlock"), block) {
		c.next["ipv6CidrBlock"] = nil
	}
	if block == "" {
		c.next["ipv6Ips"], c.next["dhcpv6"] = nil, nil
		return
	}
	// In a LAN with IPv6, a NIC gets a /80 and one address. [sdk]
	c.pick("ipv6CidrBlock", func() any { return freeSubnet(block, 80, 1, taken("ipv6CidrBlock")).String() })
	c.next["ipv6Ips"] = wire.List(lists.Where(c.next.Strs("ipv6Ips"), func(ip string) bool {
		return within(ip, c.next.Str("ipv6CidrBlock"))
	})...)
	c.pick("ipv6Ips", func() any { return wire.List(parseRange(c.next.Str("ipv6CidrBlock")).Addr().Next().String()) })
	c.pick("dhcpv6", func() any { return true })
}
