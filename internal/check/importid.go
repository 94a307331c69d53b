package check

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// importForms gives the import id, from attributes, of each resource for which it is not just $id.
var importForms = map[string]string{
	"hcloud_floating_ip_assignment": "$floating_ip_id",
	"hcloud_load_balancer_service":  "${load_balancer_id}__$listen_port",
	"hcloud_storage_box_snapshot":   "$storage_box_id/$id",
	"hcloud_storage_box_subaccount": "$storage_box_id/$id",
	"hcloud_zone_record":            "$zone/$name/$type/$value",
	"hcloud_zone_rrset":             "$zone/$id",
	"hcloud_volume_attachment":      "$volume_id",

	"ionoscloud_application_loadbalancer":                "$datacenter_id/$id",
	"ionoscloud_application_loadbalancer_forwardingrule": "$datacenter_id/$application_loadbalancer_id/$id",
	"ionoscloud_cube_server":                             "$datacenter_id/$id",
	"ionoscloud_firewall":                                "$datacenter_id/$server_id/$nic_id/$id",
	"ionoscloud_gpu_server":                              "$datacenter_id/$id",
	"ionoscloud_ipfailover":                              "$datacenter_id/$lan_id/$ip",
	"ionoscloud_k8s_node_pool":                           "$k8s_cluster_id/$id",
	"ionoscloud_lan":                                     "$datacenter_id/$id",
	"ionoscloud_loadbalancer":                            "$datacenter_id/$id",
	"ionoscloud_natgateway":                              "$datacenter_id/$id",
	"ionoscloud_natgateway_rule":                         "$datacenter_id/$natgateway_id/$id",
	"ionoscloud_networkloadbalancer":                     "$datacenter_id/$id",
	"ionoscloud_networkloadbalancer_forwardingrule":      "$datacenter_id/$networkloadbalancer_id/$id",
	"ionoscloud_nic":                                     "$datacenter_id/$server_id/$id",
	"ionoscloud_nsg":                                     "$datacenter_id/$id",
	"ionoscloud_nsg_firewallrule":                        "$datacenter_id/$nsg_id/$id",
	"ionoscloud_s3_key":                                  "$user_id/$id",
	"ionoscloud_server":                                  "$datacenter_id/$id/$primary_nic/$firewallrule_id",
	"ionoscloud_share":                                   "$group_id/$resource_id",
	"ionoscloud_vcpu_server":                             "$datacenter_id/$id/$primary_nic/$firewallrule_id",
	"ionoscloud_volume":                                  "$datacenter_id/$server_id/$id",
}

var noImport = []string{"ionoscloud_datacenter_nsg_selection", "ionoscloud_server_boot_device_selection"}

// ImportID forms a resource's import id from its attributes, if it can be imported.
func ImportID(resourceType string, attribute func(name string) string) (id string, importable bool) {
	if resourceType == "hcloud_load_balancer_target" {
		kind := attribute("type")
		return strings.Join([]string{attribute("load_balancer_id"), kind, attribute(strings.Replace(kind, "server", "server_id", 1))}, "__"), true
	}
	return strings.TrimRight(os.Expand(cmp.Or(importForms[resourceType], "$id"), attribute), "/"), !slices.Contains(noImport, resourceType)
}
