package balancers

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/networks"
	"github.com/settle/settle/internal/tfkit"
)

// NetworkResource declares ionoscloud_networkloadbalancer.
func NetworkResource() kit.Resource {
	return kit.Resource{
		Name:       "networkloadbalancer",
		Doc:        "Spreads TCP connections over targets.",
		Schema:     networkBalancers.Schema(),
		Read:       networkBalancers.Read,
		Create:     networkBalancers.Create,
		Update:     networkBalancers.Update,
		Delete:     networkBalancers.Delete,
		Plan:       networkBalancers.PlanWith(planNetworkBalancer),
		PlanRemove: networkBalancers.PlanRemove,
		Import:     networkBalancers.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$id"),
		List:       networkBalancers.ListAll,
		Orphans:    networkBalancers.Orphans,
		Export:     exportManaged,
	}
}

var networkBalancers = kit.Kind{
	Name:   "networkloadbalancer",
	Path:   kit.DatacenterPath + "/networkloadbalancers",
	Fields: managedFields(tfkit.List),
	Depth:  2,
	Parts:  []kit.Part{networks.FlowLogPart},
}

func planNetworkBalancer(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	networks.PlanFlowLog(change)
	return planBalancer(ctx, c, change)
}

// NetworkSource declares the data source ionoscloud_networkloadbalancer.
func NetworkSource() kit.DataSource {
	return networkBalancers.DataSource(managedSearch("network load balancer"))
}
