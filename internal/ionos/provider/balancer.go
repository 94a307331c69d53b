package provider

import (
	"context"
	"slices"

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

func listenerFields() fields {
	return fields{"name": nameField, "listener_ip": address("The balancer's address to listen on."), "listener_port": port("The port to listen on.")}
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

// relink adds the wanted members that are missing, and takes out only those that the plan drops.
func relink(live, prior, wanted []string, set func(id string, linked bool) error) (wrote bool, err error) {
	for _, id := range slices.Concat(wanted, prior) {
		linked := slices.Contains(wanted, id)
		if linked == slices.Contains(live, id) {
			continue
		}
		if err := set(id, linked); err != nil {
			return true, err
		}
		if wrote = true; linked {
			live = append(live, id)
		}
	}
	return wrote, nil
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
		plan: func(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
			if change.Changed("target_lan") {
				change.Recompute("lb_private_ips")
			}
			return nil
		},
	}
}

func networkBalancerKind() kind {
	return managedBalancerKind("networkloadbalancer", "Spreads TCP connections over targets.", "/networkloadbalancers", "network load balancer", tfkit.List)
}

func applicationBalancerKind() kind {
	k := managedBalancerKind("application_loadbalancer", "Routes HTTP requests by rules.", "/applicationloadbalancers", "application load balancer", tfkit.Set)
	k.search.partial = true
	return k
}

func networkRuleKind() kind {
	target := targetFields().with(fields{"health_check": block("How the target is watched.", fields{
		"check":          toggle("Whether it is checked."),
		"check_interval": tuning("Milliseconds between checks."),
		"maintenance":    toggle("Whether it gets no traffic."),
	}).cloudChosen()})
	s := byName("network load balancer forwarding rule")
	s.schema = tfkit.Schema{"targets": outputs("Its targets.", target).attr}
	return kind{
		name: "networkloadbalancer_forwardingrule", doc: "Forwards one port of a network load balancer.",
		path: datacenterPath + "/networkloadbalancers/$networkloadbalancer_id/forwardingrules", search: s,
		fields: listenerFields().with(fields{
			"algorithm": algorithmField,
			"protocol":  choice("The protocol.", "TCP", "HTTP").required(),
			"targets":   blockSet("Where traffic goes.", target).items(1, 0).keyed("ip", "port"),
			"health_check": block("Its time limits.", fields{
				"client_timeout":  tuning("Milliseconds to wait for the client."),
				"connect_timeout": tuning("Milliseconds to wait for a connection to a target."),
				"target_timeout":  tuning("Milliseconds to wait for a target."),
				"retries":         tuning("How often to try a connection again."),
			}).cloudChosen(),
		}),
	}
}

func applicationRuleKind() kind {
	s := byName("application load balancer forwarding rule")
	s.partial = true
	return kind{
		name: "application_loadbalancer_forwardingrule", doc: "Handles one port of an application load balancer.",
		path: datacenterPath + "/applicationloadbalancers/$application_loadbalancer_id/forwardingrules", search: s,
		fields: listenerFields().with(fields{
			"protocol":            choice("The protocol.", "HTTP").required(),
			"client_timeout":      tuning("Milliseconds to wait for the client."),
			"server_certificates": prop(tfkit.Set("The ids of its TLS certificates.", idList).Optional()),
			"http_rules": blocks("What to do with a request. Rules run in order, those of type FORWARD last.", fields{
				"name":             nameField,
				"type":             choice("What the rule does.", "FORWARD", "STATIC", "REDIRECT").required(),
				"target_group":     text("For FORWARD: the target group's id.").orNull(),
				"location":         text("For REDIRECT: where to.").orNull(),
				"drop_query":       flag("For REDIRECT: whether the query is left off.").orNull(),
				"status_code":      number("For REDIRECT and STATIC: the status.", 0, 599).cloudChosen().orNull(),
				"response_message": text("For STATIC: the body.").orNull(),
				"content_type":     text("For STATIC: the body's type.").cloudChosen().orNull(),
				"conditions": blocks("What a request must be like. All conditions must hold.", fields{
					"type":      choice("What to look at.", "HEADER", "PATH", "QUERY", "METHOD", "HOST", "COOKIE", "SOURCE_IP").required(),
					"condition": choice("How to compare.", "EXISTS", "CONTAINS", "EQUALS", "MATCHES", "STARTS_WITH", "ENDS_WITH"),
					"negate":    flag("Whether the opposite must hold."),
					"key":       text("The name of the header, cookie or parameter.").orNull(),
					"value":     text("What to compare with.").orNull(),
				}),
			}),
		}),
		plan: planHTTPRules,
	}
}

// planHTTPRules keeps a rule from inheriting the defaults of another type of rule that had its place.
func planHTTPRules(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	prior, config := change.Prior.Objects("http_rules"), change.Config.Objects("http_rules")
	for i, rule := range change.Objects("http_rules") {
		if sameFold(rule.String("type"), "FORWARD") && !rule.Has("target_group") {
			change.Fail("http_rules", "A FORWARD rule needs a target group", "Set target_group in the rule %q.", rule.String("name"))
		}
		for _, name := range []string{"status_code", "content_type"} {
			if i < len(prior) && prior[i]["type"] != rule["type"] && config[i].Null(name) {
				rule[name] = tfkit.Unknown
			}
		}
	}
	return nil
}

func targetGroupKind() kind {
	s := byName("target group")
	s.partial = true
	return kind{
		name: "target_group", doc: "The targets that application load balancers forward to.", path: "/targetgroups", global: true, search: s,
		fields: fields{
			"name":             nameField,
			"algorithm":        algorithmField,
			"protocol":         choice("The protocol.", "HTTP").required(),
			"protocol_version": choice("Its version.", "HTTP1", "HTTP2").required(),
			"targets": blocks("Where traffic goes.", targetFields().with(fields{
				"health_check_enabled": toggle("Whether it is checked."),
				"maintenance_enabled":  flag("Whether it gets no traffic."),
			})).keyed("ip", "port"),
			"health_check": block("How connections are checked.", fields{
				"check_timeout":  tuning("Milliseconds to wait for a target."),
				"check_interval": tuning("Milliseconds between checks."),
				"retries":        tuning("How often to try a connection again."),
			}).cloudChosen(),
			"http_health_check": block("How answers are checked.", fields{
				"path":       text("The path to ask for.").cloudChosen().orNull(),
				"method":     choice("The method.", "HEAD", "PUT", "POST", "GET", "TRACE", "PATCH", "OPTIONS").cloudChosen(),
				"match_type": choice("What to look at.", "STATUS_CODE", "RESPONSE_BODY").required(),
				"response":   text("What to expect.").required(),
				"regex":      flag("Whether `response` is a regular expression."),
				"negate":     flag("Whether a match means unhealthy."),
			}).cloudChosen(),
		},
	}
}
