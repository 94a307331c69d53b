package provider

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func ipBlockKind() kind {
	consumer := texts(map[string]string{
		"ip": "The address.", "mac": "The NIC's MAC address.", "nic_id": "The NIC.", "server_id": "The server.", "server_name": "Its name.",
		"datacenter_id": "The data center.", "datacenter_name": "Its name.", "k8s_cluster_uuid": "The Kubernetes cluster.",
	})
	consumer["k8s_nodepool_uuid"] = output(tfkit.String("The node pool.")).as("k8sNodePoolUuid")
	ips := output(tfkit.List("The addresses.", idList).Unordered())
	return kind{
		name: "ipblock", doc: "A block of reserved public IPv4 addresses.", path: "/ipblocks", search: byAnyOf("ip block", "name", "location", "size"),
		fields: fields{
			"name":         text("The name."),
			"location":     placeField(),
			"size":         number("How many addresses to reserve.", 1, 1<<16).required().once(),
			"ips":          ips,
			"ip_consumers": outputBlocks("What uses the addresses.", consumer),
		},
		plan:   checkLocation,
		assets: func(o object) []asset { return addressAssets(o.Strings("ips")) },
		create: func(_ context.Context, _ at, change *tfkit.Change, how *cloud.Creation) error {
			how.Properties["name"] = change.String("name") // The official data source crashes on a null name.
			return nil
		},
	}
}
