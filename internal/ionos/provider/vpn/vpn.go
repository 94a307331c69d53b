// Package vpn declares IPSec gateways with their tunnels, and WireGuard gateways with their peers.
package vpn

import (
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

// Resources declares them all.
func Resources() []kit.Resource {
	return product.Resources(ipsecGateways, tunnels, wireguardGateways, peers)
}

// Sources declares their data sources.
func Sources() []kit.DataSource {
	return []kit.DataSource{
		ipsecGateways.Source(product.Search{Noun: "VPN IPSec Gateway", Ignored: []string{"version"}}),
		tunnels.Source(product.Search{Noun: "VPN IPSec Gateway Tunnel", Hide: []string{"auth.psk_key"}}),
		wireguardGateways.Source(product.Search{
			Noun: "VPN WireGuard Gateway", Ignored: []string{"description"}, Hide: []string{"private_key"},
		}),
		peers.Source(product.Search{Noun: "VPN WireGuard Peer"}),
	}
}

var commonFields = kit.Fields{
	"location":    product.Location(managed.VPN),
	"name":        kit.NameField,
	"description": kit.Text("What it is for.").OrBlank(),
}

var gatewayFields = commonFields.With(kit.Fields{
	"gateway_ip": product.Needed("Its public address, from an IP block in its location.").Same(tfkit.SameIP).
		Mentions("ionoscloud_ipblock").As("gatewayIP"),
	"tier": product.Word("Its size, such as `ENHANCED_HA`.").Or("STANDARD"),
	"connections": kit.Blocks("The LANs that it serves, all in one data center.", product.InLAN("lan_id", kit.Fields{
		"ipv4_cidr": product.Range("Its IPv4 address there, such as `192.168.1.2/24`.").As("ipv4CIDR"),
		"ipv6_cidr": product.Range("Its IPv6 address there.").As("ipv6CIDR"),
	})).Items(1, 0).Keyed("lan_id"),
	"maintenance_window": product.WindowBlock,
})

func ranges(doc string) kit.Field {
	return product.List(doc, kit.AnyText.Same(tfkit.SameRange)).Required()
}
