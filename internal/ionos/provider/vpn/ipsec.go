package vpn

import (
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
)

var ipsecGateways = &product.Kind{
	Name:    "vpn_ipsec_gateway",
	Doc:     "A gateway for IPSec tunnels.",
	Service: managed.VPN,
	Path:    "/ipsecgateways",
	API:     managed.Collection{Noun: "IPSec gateway"},
	Fields:  gatewayFields.With(kit.Fields{"version": kit.Choice("The key exchange.", "IKEv2").Or("IKEv2")}),
}

var tunnels = &product.Kind{
	Name:     "vpn_ipsec_tunnel",
	Doc:      "A tunnel from an IPSec gateway to another site.",
	Service:  managed.VPN,
	Parent:   ipsecGateways,
	ParentID: "gateway_id",
	Path:     "/tunnels",
	API:      managed.Collection{Noun: "IPSec tunnel"},
	Fields: commonFields.With(kit.Fields{
		"remote_host":         product.Word("The other site's address or host name.").Required(),
		"cloud_network_cidrs": ranges("The ranges on this side.").As("cloudNetworkCIDRs"),
		"peer_network_cidrs":  ranges("The ranges on the other side.").As("peerNetworkCIDRs"),
		"auth": product.One("How the sites know each other.", kit.Fields{
			"method":  kit.Choice("The method.", "PSK").Or("PSK"),
			"psk_key": kit.Text("The shared key.").Sensitive().Resent().OrNull().As("psk.key"),
		}),
		"ike": product.One("The key exchange's settings.", encryptionFields),
		"esp": product.One("The traffic's settings.", encryptionFields),
	}),
}

var encryptionFields = kit.Fields{
	"diffie_hellman_group": kit.Choice("The group.", "15-MODP3072", "16-MODP4096", "19-ECP256", "20-ECP384",
		"21-ECP521", "28-ECP256BP", "29-ECP384BP", "30-ECP512BP").Or("16-MODP4096"),
	"encryption_algorithm": kit.Choice("The cipher.", "AES128", "AES256", "AES128-CTR", "AES256-CTR", "AES128-GCM-16",
		"AES256-GCM-16", "AES128-GCM-12", "AES256-GCM-12", "AES128-CCM-12", "AES256-CCM-12").Or("AES256"),
	"integrity_algorithm": kit.Choice("The hash.", "SHA256", "SHA384", "SHA512", "AES-XCBC").Or("SHA256"),
	"lifetime":            kit.Number("After how many seconds keys are renewed.", 3600, 86400).Or(86400),
}
