package provider

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var algorithmField = choice("How a target is picked.", "ROUND_ROBIN", "LEAST_CONNECTION", "RANDOM", "SOURCE_IP").required()

func tuning(doc string) field { return number(doc, 0, 1<<31-1).cloudChosen() }
func toggle(doc string) field { return prop(tfkit.Bool(doc).OptionalComputed()) }

func targetFields() fields {
	return fields{
		"ip":             address("The target's address."),
		"port":           port("Its port."),
		"weight":         number("Its share of the traffic, from 0 to 256.", 0, 256).required(),
		"proxy_protocol": choice("How it learns the client's address.", "none", "v1", "v2", "v2ssl").or("none"),
	}
}

func classicBalancerKind() kind {
	return kind{
		name: "loadbalancer", doc: "A classic load balancer, which shares its address among NICs.", path: datacenterPath + "/loadbalancers", depth: 1,
		fields: fields{
			"name":    nameField,
			"ip":      address("Its address.").cloudChosen().orNull(),
			"dhcp":    toggle("Whether it gets its address by DHCP."),
			"nic_ids": aside(tfkit.List("The NICs to balance between.", idList.Check(isID("nic_ids"))).Required().Unordered()),
		},
		parts: []part{{
			read: func(_ context.Context, _ at, live cloud.Entity, _ object) (object, error) {
				return object{"nic_ids": live.ChildIDs("balancednics")}, nil
			},
			write: func(ctx context.Context, here at, live cloud.Entity, change *tfkit.Change) (bool, error) {
				return relink(live.ChildIDs("balancednics"), change.Prior.Strings("nic_ids"), change.Strings("nic_ids"), func(id string, linked bool) error {
					return here.SetLink(ctx, here.Ref, "balancednics", id, linked)
				})
			},
		}},
	}
}

func managedBalancerKind(name, doc, collection, noun string, addresses func(doc string, element tfkit.Attr) tfkit.Attr) kind {
	s := byName(noun)
	s.schema = tfkit.Schema{"flowlog": blockSet("Its flow log.", flowLogFields).attr.Computed()}
	return kind{
		name: name, doc: doc, path: datacenterPath + path(collection), depth: 2, search: s, parts: []part{flowLogPart},
		fields: fields{
			"name":            nameField,
			"listener_lan":    lanNumber("The LAN that it listens in."),
			"target_lan":      lanNumber("The private LAN of its targets."),
			"ips":             prop(addresses("Its addresses in the listener LAN. Public ones must be reserved.", hostList).Optional().Unordered()),
			"lb_private_ips":  prop(addresses("Its addresses in the target LAN.", hostList).OptionalComputed().Unordered()).orEmpty(),
			"central_logging": flag("Whether it logs to the logging service."),
			"logging_format":  text("The format of those logs.").cloudChosen().orNull(),
			"flowlog":         flowLogField,
		},
		plan: planBalancer,
	}
}

func planBalancer(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	if change.Changed("target_lan") {
		change.Recompute("lb_private_ips")
	}
	return nil
}

func networkBalancerKind() kind {
	k := managedBalancerKind("networkloadbalancer", "Spreads TCP connections over targets.",
		"/networkloadbalancers", "network load balancer", tfkit.List)
	k.plan = func(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
		planFlowLog(change)
		return planBalancer(ctx, c, change)
	}
	return k
}

func applicationBalancerKind() kind {
	k := managedBalancerKind("application_loadbalancer", "Routes HTTP requests by rules.", "/applicationloadbalancers", "application load balancer", tfkit.Set)
	k.search.partial = true
	return k
}
