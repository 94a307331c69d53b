package provider

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func listenerFields() fields {
	return fields{"name": nameField, "listener_ip": address("The balancer's address to listen on."), "listener_port": port("The port to listen on.")}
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
