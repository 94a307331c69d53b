package vpn

import (
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
)

const wireguardPort = 51820

var status = product.Shown("Its state, such as `AVAILABLE`.", "metadata.status")

var wireguardGateways = &product.Kind{
	Name:    "vpn_wireguard_gateway",
	Doc:     "A gateway for WireGuard peers.",
	Service: managed.VPN,
	Path:    "/wireguardgateways",
	API:     managed.Collection{Noun: "WireGuard gateway"},
	Fields: gatewayFields.With(kit.Fields{
		"interface_ipv4_cidr": product.Range("Its IPv4 address within the VPN.").As("interfaceIPv4CIDR"),
		"interface_ipv6_cidr": product.Range("Its IPv6 address within the VPN.").As("interfaceIPv6CIDR").OrBlank(),
		"listen_port":         kit.Port("The port that peers connect to.").Or(wireguardPort),
		"private_key":         product.Secret("Its private key.").Resent(),
		"public_key":          product.Shown("Its public key.", "metadata.publicKey"),
		"status":              status,
	}),
	Follows: map[string][]string{"private_key": {"public_key"}},
}

var peers = &product.Kind{
	Name:     "vpn_wireguard_peer",
	Doc:      "A peer of a WireGuard gateway.",
	Service:  managed.VPN,
	Parent:   wireguardGateways,
	ParentID: "gateway_id",
	Path:     "/peers",
	API:      managed.Collection{Noun: "WireGuard peer"},
	Fields: commonFields.With(kit.Fields{
		"public_key":  product.Needed("Its public key."),
		"allowed_ips": ranges("The ranges that it may send from.").As("allowedIPs"),
		"endpoint": kit.Block("Where it is reached, if it has a fixed address.", kit.Fields{
			"host": product.Word("Its address or host name.").Required(),
			"port": kit.Port("Its port.").Or(wireguardPort),
		}),
		"status": status,
	}),
}
