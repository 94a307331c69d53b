package balancers

import (
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// NetworkRuleResource declares ionoscloud_networkloadbalancer_forwardingrule.
func NetworkRuleResource() kit.Resource {
	return kit.Resource{
		Name:       "networkloadbalancer_forwardingrule",
		Doc:        "Forwards one port of a network load balancer.",
		Schema:     networkRules.Schema(),
		Read:       networkRules.Read,
		Create:     networkRules.Create,
		Update:     networkRules.Update,
		Delete:     networkRules.Delete,
		Plan:       networkRules.Plan,
		PlanRemove: networkRules.PlanRemove,
		Import:     networkRules.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$networkloadbalancer_id/$id"),
		List:       networkRules.ListAll,
		Orphans:    networkRules.Orphans,
	}
}

var networkRules = kit.Kind{
	Name:   "networkloadbalancer_forwardingrule",
	Path:   kit.DatacenterPath + "/networkloadbalancers/$networkloadbalancer_id/forwardingrules",
	Fields: networkRuleFields(),
}

func networkRuleFields() kit.Fields {
	return listenerFields().With(kit.Fields{
		"algorithm": algorithmField,
		"protocol":  kit.Choice("The protocol.", "TCP", "HTTP").Required(),
		"targets":   kit.BlockSet("Where traffic goes.", watchedTargetFields()).Items(1, 0).Keyed("ip", "port"),
		"health_check": kit.Block("Its time limits.", kit.Fields{
			"client_timeout":  tuning("Milliseconds to wait for the client.").Usually(50000),
			"connect_timeout": tuning("Milliseconds to wait for a connection to a target.").Usually(5000),
			"target_timeout":  tuning("Milliseconds to wait for a target.").Usually(50000),
			"retries":         tuning("How often to try a connection again.").Usually(3),
		}).CloudChosen(),
	})
}

func watchedTargetFields() kit.Fields {
	return targetFields().With(kit.Fields{"health_check": kit.Block("How the target is watched.", kit.Fields{
		"check":          toggle("Whether it is checked.").Usually(true),
		"check_interval": tuning("Milliseconds between checks.").Usually(2000),
		"maintenance":    toggle("Whether it gets no traffic.").Usually(false),
	}).CloudChosen()})
}

// NetworkRuleSource declares the data source ionoscloud_networkloadbalancer_forwardingrule.
func NetworkRuleSource() kit.DataSource {
	s := kit.ByName("network load balancer forwarding rule")
	s.Schema = tfkit.Schema{"targets": kit.Outputs("Its targets.", watchedTargetFields()).Attr}
	return networkRules.DataSource(s)
}
