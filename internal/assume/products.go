package assume

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/sim/kernel"
)

// kindsByType gives the kind of each resource's object.
var kindsByType = sync.OnceValue(func() map[string]string {
	kinds := map[string]string{}
	for _, provider := range providers.All {
		for _, declaration := range provider.Resources() {
			kinds[declaration.Type] = kindOf(declaration.Type)
		}
	}
	return kinds
})

// relative is the kind that an argument names within the request's own product, or "". So the cluster_id of
// ionoscloud_kafka_users is a Kafka cluster's, though other products have an argument of that name too.
func (r request) relative(argument string) string {
	noun, isID := strings.CutSuffix(argument, "_id")
	words := strings.Split(r.typeName, "_")
	for n := len(words); isID && n > 1; n-- {
		for _, version := range []string{"", "_v2"} {
			if kind := kindsByType()[strings.Join(words[:n], "_")+"_"+noun+version]; kind != "" {
				return kind
			}
		}
	}
	for _, copied := range []string{"backup", "snapshot"} { // No resource makes a cluster's backups.
		if isID && strings.HasSuffix(noun, copied) && r.links[argument] == "" {
			return words[1] + "_" + copied
		}
	}
	return ""
}

// parentID names the object of the same product that contains the request's, or is "".
func (r request) parentID() string {
	for _, argument := range slices.Sorted(maps.Keys(r.config)) {
		if r.relative(argument) != "" {
			return r.config.text(argument)
		}
	}
	return ""
}

// prerequisites are what a product needs of a name or an address. The configuration may make them itself,
// which only the apply shows.
func prerequisites(r request) (wants []kernel.Want) {
	if r.step != plugin.Apply {
		return nil
	}
	for _, name := range append(r.config.texts("common_name"), r.config.texts("subject_alternative_names")...) {
		labels := strings.Split(name, ".")
		wants = append(wants, kernel.Want{
			Kind: "dns_zone", Name: strings.Join(labels[max(len(labels)-2, 0):], "."),
			Traits: map[string]string{"covers": name},
		})
	}
	for prefix, argument := range map[string]string{"vpn_": "gateway_ip", "dns_reverse_": "ip"} {
		if ip := r.config.text(argument); ip != "" && strings.HasPrefix(r.name, prefix) {
			traits := r.config.traits("location")
			traits["ip"] = ip
			wants = append(wants, kernel.Want{Kind: "ipblock", Name: ip, Traits: traits})
		}
	}
	return wants
}
