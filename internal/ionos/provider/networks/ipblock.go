package networks

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// IPBlockResource declares ionoscloud_ipblock.
func IPBlockResource() kit.Resource {
	return kit.Resource{
		Name:       "ipblock",
		Doc:        "A block of reserved public IPv4 addresses.",
		Schema:     ipBlocks.Schema(),
		Read:       ipBlocks.Read,
		Create:     ipBlocks.CreateWith(alwaysSendName),
		Update:     ipBlocks.Update,
		Delete:     ipBlocks.Delete,
		Plan:       ipBlocks.PlanWith(kit.CheckLocation),
		PlanRemove: ipBlocks.PlanRemove,
		Import:     ipBlocks.ImportOne,
		ImportID:   tfkit.IDForm("$id"),
		List:       ipBlocks.ListAll,
		Orphans:    ipBlocks.Orphans,
	}
}

var ipBlocks = kit.Kind{
	Name:   "ipblock",
	Path:   "/ipblocks",
	Fields: ipBlockFields(),
	Assets: blockAssets,
}

func ipBlockFields() kit.Fields {
	consumer := kit.Texts(map[string]string{
		"ip":               "The address.",
		"mac":              "The NIC's MAC address.",
		"nic_id":           "The NIC.",
		"server_id":        "The server.",
		"server_name":      "Its name.",
		"datacenter_id":    "The data center.",
		"datacenter_name":  "Its name.",
		"k8s_cluster_uuid": "The Kubernetes cluster.",
	})
	consumer["k8s_nodepool_uuid"] = kit.Output(tfkit.String("The node pool.")).As("k8sNodePoolUuid")
	ips := kit.Output(tfkit.List("The addresses.", kit.AnyText).Unordered().Assigned())
	return kit.Fields{
		"name":         kit.Text("The name."),
		"location":     kit.LocationField(),
		"size":         kit.Number("How many addresses to reserve.", 1, 1<<16).Required().Once(),
		"ips":          ips,
		"ip_consumers": kit.OutputBlocks("What uses the addresses.", consumer),
	}
}

func blockAssets(block tfkit.Object) []kit.Asset { return kit.AddressAssets(block.Strings("ips")) }

func alwaysSendName(_ context.Context, _ kit.Place, change *tfkit.Change, how *cloud.Creation) error {
	how.Properties["name"] = change.String("name") // The official data source crashes on a null name.
	return nil
}

// IPBlockSource declares the data source ionoscloud_ipblock.
func IPBlockSource() kit.DataSource {
	return ipBlocks.DataSource(kit.ByAnyOf("ip block", "name", "location", "size"))
}
