package products

import (
	"crypto/ecdh"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/sim/ionos/wire"
)

func vpnAPI() api {
	return api{
		title: "VPN", base: "/vpn.*.ionos.com", regions: everywhere,
		style: polled("status", "statusMessage", "PROVISIONING"),
		kinds: []kind{ipsecGateway(), ipsecTunnel(), wireguardGateway(), wireguardPeer()},
	}
}

// vpnKind is what all four kinds share. A PUT must carry a secret again. [assumed]
func vpnKind(name, segment string, fields ...field) kind {
	return kind{
		name: name, apiType: strings.TrimSuffix(segment, "s"), segment: segment, methods: replaced, put: putMayCreate,
		repeatsID: true, takes: childTime, free: true, serves: anything[*item],
		fields: append([]field{title("name"), text("description")}, fields...),
	}
}

func gateway(name, segment string, fields ...field) kind {
	k := vpnKind(name, segment, append(fields, // [sdk]
		address("gatewayIP").must(), maintenanceWindow(),
		choice("tier", "STANDARD", "STANDARD_HA", "ENHANCED", "ENHANCED_HA", "PREMIUM", "PREMIUM_HA").or("STANDARD"),
		listOf(connectionRecord("connections", cidr("ipv4CIDR").must(), optionalCIDR("ipv6CIDR")), 1, 10).must(),
	)...)
	k.takes, k.free, k.check = gatewayTime, false, checkGateway
	k.network = &network{lan: "lanId", addresses: []string{"ipv4CIDR", "ipv6CIDR"}, lingers: 5 * time.Second} // [tests]
	k.addresses = func(it *item) []string { return []string{it.Props.Str("gatewayIP")} }
	return k
}

func optionalCIDR(name string) field {
	return valid(name, "an address with a prefix length", func(sent string) bool {
		return sent == "" || strings.Contains(sent, "/") && wire.Range(sent).IsValid()
	})
}

func checkGateway(c change) *refusal {
	for _, to := range c.next.Children("connections") {
		if to.Str("datacenterId") != c.next.Str("connections.0.datacenterId") { // [sdk]
			return invalid("connections", "All connections must be in one data center")
		}
	}
	switch ip := c.next.Str("gatewayIP"); {
	case !c.changes("gatewayIP"):
	case wire.Metro(c.Cloud.ReservedIn(ip)) != c.Region: // [assumed]
		return invalid("gatewayIP", "The address %s is not reserved in %s", ip, c.Region)
	case c.UsesAddress(ip): // [assumed]
		return invalid("gatewayIP", "The address %s is in use by another gateway", ip)
	}
	return nil
}

// UsesAddress reports whether a gateway has a reserved address.
func (s *Store) UsesAddress(ip string) bool {
	gateways := append(s.all("vpn_ipsec_gateway"), s.all("vpn_wireguard_gateway")...)
	return slices.ContainsFunc(gateways, func(it *item) bool { return it.Props.Str("gatewayIP") == ip })
}

func ipsecGateway() kind {
	return gateway("vpn_ipsec_gateway", "ipsecgateways", choice("version", "IKEv2").or("IKEv2"))
}

func ipsecTunnel() kind {
	encryption := func(name string, lifetime field) field { // The options. [sdk] The defaults. [docs]
		return record(name,
			choice("diffieHellmanGroup",
				"15-MODP3072", "16-MODP4096", "19-ECP256", "20-ECP384", "21-ECP521", "28-ECP256BP", "29-ECP384BP",
				"30-ECP512BP",
			).or("16-MODP4096"),
			matching("encryptionAlgorithm", "AES(128|256)(-CTR|-GCM-16|-GCM-12|-CCM-12)?").or("AES256"),
			choice("integrityAlgorithm", "SHA256", "SHA384", "SHA512", "AES-XCBC").or("SHA256"), lifetime,
		).must()
	}
	k := vpnKind("vpn_ipsec_tunnel", "tunnels",
		title("remoteHost"),
		record("auth", choice("method", "PSK").must(),
			record("psk", title("key").with(secret)).with(required|hidden)).must(),
		encryption("ike", number("lifetime", 3600, 604800).or(86400.0)),
		encryption("esp", number("lifetime", 600, 86400).or(3600.0)),
		listOf(cidr("cloudNetworkCIDRs"), 1, 20).must(), listOf(cidr("peerNetworkCIDRs"), 1, 20).must(),
	)
	k.parent = "vpn_ipsec_gateway"
	return k
}

// wireguardKey is nil for what is not 32 bytes in Base64.
func wireguardKey(text string) *ecdh.PrivateKey {
	bytes, _ := base64.StdEncoding.DecodeString(text) // What is cut short has another length.
	key, _ := ecdh.X25519().NewPrivateKey(bytes)
	return key
}

func keyField(name string) field {
	return valid(name, "32 bytes in Base64", func(text string) bool { return wireguardKey(text) != nil }).must()
}

func wireguardGateway() kind {
	k := gateway("vpn_wireguard_gateway", "wireguardgateways",
		keyField("privateKey").with(secret), port("listenPort").or(51820.0),
		optionalCIDR("interfaceIPv4CIDR"), optionalCIDR("interfaceIPv6CIDR"),
	)
	k.accept = func(c change) { // [sdk]
		public := wireguardKey(c.sent.Str("privateKey")).PublicKey()
		c.Meta["publicKey"] = base64.StdEncoding.EncodeToString(public.Bytes())
	}
	return k
}

func wireguardPeer() kind {
	k := vpnKind("vpn_wireguard_peer", "peers", // [sdk]
		keyField("publicKey"), listOf(cidr("allowedIPs"), 1, 20).must(),
		record("endpoint", title("host"), port("port").or(51820.0)),
	)
	k.parent = "vpn_wireguard_gateway"
	return k
}
