package assume

import (
	"cmp"
	"strings"
	"sync"

	"github.com/settle/settle/internal/providers"
)

// otherKinds are the simulator's names for the objects of resources, where they are not the resource's own.
var otherKinds = map[string]string{
	"hcloud_network_subnet": "subnet", "hcloud_snapshot": "image", "hcloud_zone_rrset": "rrset",
	"hcloud_managed_certificate": "certificate", "hcloud_uploaded_certificate": "certificate",
	"ionoscloud_nsg": "security_group", "ionoscloud_private_crossconnect": "cross_connect",
	"ionoscloud_kafka_cluster_topic": "kafka_topic",
}

func kindOf(typeName string) string {
	if declaration, _ := providers.Resource(typeName); declaration.Server {
		return "server"
	}
	_, name, _ := strings.Cut(typeName, "_")
	return cmp.Or(otherKinds[typeName], name)
}

// links gives, for each provider, the kind of object that an argument names. It goes by the argument's
// name alone, which lets what the resources declare serve the data sources too.
var links = sync.OnceValue(func() map[string]map[string]string {
	all := map[string]map[string]string{}
	for _, provider := range providers.All {
		all[provider.Name] = map[string]string{}
		for _, declaration := range provider.Resources() {
			for _, reference := range declaration.References {
				if argument := reference.Path[len(reference.Path)-1]; argument != "id" {
					all[provider.Name][argument] = kindOf(reference.Types[0])
				}
			}
		}
	}
	return all
})
