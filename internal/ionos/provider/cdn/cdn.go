// Package cdn declares distributions of IONOS's content delivery network.
package cdn

import (
	"strings"

	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
)

// Resource declares ionoscloud_cdn_distribution.
func Resource() kit.Resource { return distributions.Resource() }

// Source declares its data source.
func Source() kit.DataSource {
	const countries = "routing_rules.upstream.geo_restrictions."
	return distributions.Source(product.Search{
		Noun: "distribution", Partial: true, Sets: []string{countries + "allow_list", countries + "block_list"},
	})
}

var distributions = &product.Kind{
	Name:    "cdn_distribution",
	Doc:     "A domain that the CDN serves.",
	Service: managed.CDN,
	Path:    "/distributions",
	API:     managed.Collection{Noun: "CDN distribution", Unique: true},
	Key:     "domain",
	Fields: kit.Fields{
		"domain":         product.Word("The domain.").Required(),
		"certificate_id": product.Word("The certificate for HTTPS.").RefersTo("ionoscloud_certificate").OrBlank(),
		"routing_rules": kit.Blocks("Where requests go. The first rule that fits is used.", kit.Fields{
			"scheme":   kit.Choice("The requests' scheme.", "http", "https", "http/https").Required(),
			"prefix":   product.Needed("The start of their path."),
			"upstream": product.One("The server behind it.", upstreamFields),
		}).Items(1, 20),
		"public_endpoint_v4": product.Shown("The IPv4 address to point the domain at.", "metadata.publicEndpointIpv4"),
		"public_endpoint_v6": product.Shown("The IPv6 address.", "metadata.publicEndpointIpv6"),
		"resource_urn":       product.Shown("IONOS's name for it.", "metadata.resourceURN"),
	},
}

var upstreamFields = kit.Fields{
	"host":     product.Word("Its host name.").Required(),
	"caching":  product.Switch("Whether its answers are cached.").Required(),
	"waf":      product.Switch("Whether the web application firewall is on.").Required(),
	"sni_mode": product.Word("Which name TLS asks it for: `distribution` or `origin`.").Required(),
	"rate_limit_class": kit.Choice("Requests a second from one address.",
		"R1", "R5", "R10", "R25", "R50", "R100", "R250", "R500").Required(),
	"geo_restrictions": kit.Block("Which countries it serves. Set one of the lists.", kit.Fields{
		"allow_list": product.List("The only ones, such as `DE`.", kit.AnyText.Same(strings.EqualFold)).OrNull(),
		"block_list": product.List("Those that it does not.", kit.AnyText.Same(strings.EqualFold)).OrNull(),
	}),
}
