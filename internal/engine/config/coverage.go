package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
)

// cloudAPIResources are the ionoscloud resources that Settle serves: those of Cloud API v6.
var cloudAPIResources = []string{
	"application_loadbalancer", "application_loadbalancer_forwardingrule", "backup_unit", "cube_server", "datacenter",
	"datacenter_nsg_selection", "firewall", "gpu_server", "group", "ipblock", "ipfailover", "k8s_cluster", "k8s_node_pool",
	"lan", "loadbalancer", "natgateway", "natgateway_rule", "networkloadbalancer", "networkloadbalancer_forwardingrule",
	"nic", "nsg", "nsg_firewallrule", "private_crossconnect", "s3_key", "server", "server_boot_device_selection", "share",
	"snapshot", "target_group", "user", "vcpu_server", "volume",
}

// cloudAPILookups are that API's data sources that have no resource of the same name.
var cloudAPILookups = []string{
	"contracts", "gpu", "gpus", "image", "k8s_clusters", "k8s_node_pool_nodes", "location", "resource", "servers", "template",
}

// BeyondCloudAPI names what the modules ask of the given ionoscloud sources that
// belongs to IONOS's other APIs, and the way out. It is nil if there is nothing.
func BeyondCloudAPI(modules []*Module, sources []string) error {
	var beyond []string
	for _, module := range modules {
		for _, use := range module.Uses() {
			name := strings.TrimPrefix(use.Labels[0], engine.Ionoscloud.Type+"_")
			served := slices.Contains(cloudAPIResources, name) || use.Type == "data" && slices.Contains(cloudAPILookups, name)
			if slices.Contains(sources, use.Source) && !served {
				beyond = append(beyond, use.String())
			}
		}
	}
	if len(beyond) == 0 {
		return nil
	}
	return fmt.Errorf(`these are outside the %d resources of IONOS Cloud API v6 that Settle serves and simulates:
  %s
Keep the official provider for them. Declare both in required_providers:
  ionoscloud = { source = %q }
  official   = { source = %q }
set provider = official on the blocks above, and use "settle run --own-address" or
"settle install --own-address". To check the rest, put them in a configuration of their own`,
		len(cloudAPIResources), strings.Join(beyond, "\n  "), engine.Ionoscloud.Own(), engine.Ionoscloud.Official())
}
