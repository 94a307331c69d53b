package balancers

import (
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/networks"
	"github.com/settle/settle/internal/tfkit"
)

// ApplicationResource declares ionoscloud_application_loadbalancer.
func ApplicationResource() kit.Resource {
	return kit.Resource{
		Name:       "application_loadbalancer",
		Doc:        "Routes HTTP requests by rules.",
		Schema:     applicationBalancers.Schema(),
		Read:       applicationBalancers.Read,
		Create:     applicationBalancers.Create,
		Update:     applicationBalancers.Update,
		Delete:     applicationBalancers.Delete,
		Plan:       applicationBalancers.PlanWith(planBalancer),
		PlanRemove: applicationBalancers.PlanRemove,
		Import:     applicationBalancers.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$id"),
		List:       applicationBalancers.ListAll,
		Orphans:    applicationBalancers.Orphans,
		Export:     exportManaged,
	}
}

var applicationBalancers = kit.Kind{
	Name:   "application_loadbalancer",
	Path:   kit.DatacenterPath + "/applicationloadbalancers",
	Fields: managedFields(tfkit.Set),
	Depth:  2,
	Parts:  []kit.Part{networks.FlowLogPart},
}

// ApplicationSource declares the data source ionoscloud_application_loadbalancer.
func ApplicationSource() kit.DataSource {
	s := managedSearch("application load balancer")
	s.Partial = true
	return applicationBalancers.DataSource(s)
}
