package products

import (
	"net/netip"
	"strings"
)

func cdnAPI() api {
	return api{
		title: "CDN", base: "/cdn.*.ionos.com", regions: frankfurt, style: polled("state", "message", "BUSY"),
		kinds: []kind{distribution()},
	}
}

func distribution() kind {
	countries := func(name string) field { return listOf(matching(name, "[A-Z]{2}"), 0, many) }
	return kind{
		name: "cdn_distribution", apiType: "distribution", segment: "distributions", named: "domain", methods: replaced,
		put: putCreates, repeatsID: true, takes: pipelineTime,
		filters: map[string]string{"filter.domain": "properties.domain", "filter.state": "metadata.state"},
		fields: []field{ // [sdk]
			domain("domain").must(), text("certificateId"),
			listOf(record("routingRules",
				choice("scheme", "http", "https", "http/https").must(), matching("prefix", "/.*").must(),
				record("upstream",
					title("host"), flag("caching").must(), flag("waf").must(),
					choice("sniMode", "distribution", "origin").must(),
					choice("rateLimitClass", "R1", "R5", "R10", "R25", "R50", "R100", "R250", "R500").must(),
					record("geoRestrictions", countries("allowList"), countries("blockList")),
				).must(),
			), 1, 25).must(),
		},
		check: checkDistribution, serves: anything[*item],
		accept: func(c change) {
			if c.creating() { // [sdk]
				v4 := netip.MustParseAddr(c.Cloud.NewPublicIP())
				v6 := netip.MustParseAddr("2001:db8:cd::" + v4.String())
				c.Meta["publicEndpointIpv4"], c.Meta["publicEndpointIpv6"] = v4.String(), v6.String()
			}
		},
		addresses: func(it *item) []string {
			return []string{it.Meta.Str("publicEndpointIpv4"), it.Meta.Str("publicEndpointIpv6")}
		},
	}
}

func checkDistribution(c change) *refusal {
	id := c.next.Str("certificateId")
	if id != "" && c.changes("certificateId") && c.find("certificate", id) == nil { // [assumed]
		return invalid("certificateId", "The certificate %s does not exist", id)
	}
	for _, rule := range c.next.Children("routingRules") {
		if id == "" && strings.Contains(rule.Str("scheme"), "https") { // [assumed]
			return invalid("routingRules.scheme", "HTTPS needs a certificate")
		}
	}
	return unique("domain")(c) // [assumed]
}
