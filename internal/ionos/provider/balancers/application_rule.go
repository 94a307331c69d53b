package balancers

import (
	"context"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// ApplicationRuleResource declares ionoscloud_application_loadbalancer_forwardingrule.
func ApplicationRuleResource() kit.Resource {
	return kit.Resource{
		Name:       "application_loadbalancer_forwardingrule",
		Doc:        "Handles one port of an application load balancer.",
		Schema:     applicationRules.Schema(),
		Read:       applicationRules.Read,
		Create:     applicationRules.Create,
		Update:     applicationRules.Update,
		Delete:     applicationRules.Delete,
		Plan:       applicationRules.PlanWith(planHTTPRules),
		PlanRemove: applicationRules.PlanRemove,
		Import:     applicationRules.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$application_loadbalancer_id/$id"),
		List:       applicationRules.ListAll,
		Orphans:    applicationRules.Orphans,
	}
}

var applicationRules = kit.Kind{
	Name:   "application_loadbalancer_forwardingrule",
	Path:   kit.DatacenterPath + "/applicationloadbalancers/$application_loadbalancer_id/forwardingrules",
	Fields: applicationRuleFields(),
}

func applicationRuleFields() kit.Fields {
	return listenerFields().With(kit.Fields{
		"protocol":       kit.Choice("The protocol.", "HTTP").Required(),
		"client_timeout": tuning("Milliseconds to wait for the client.").Usually(50000),
		"server_certificates": kit.Prop(tfkit.Set("The ids of its TLS certificates.", kit.AnyText).Optional()).
			RefersTo("ionoscloud_certificate"),
		"http_rules": kit.Blocks("What to do with a request. Rules run in order, those of type FORWARD last.",
			httpRuleFields()),
	})
}

func httpRuleFields() kit.Fields {
	return kit.Fields{
		"name": kit.NameField,
		"type": kit.Choice("What the rule does.", "FORWARD", "STATIC", "REDIRECT").Required(),
		"target_group": kit.Text("For FORWARD: the target group's id.").OrNull().
			RefersTo("ionoscloud_target_group"),
		"location":         kit.Text("For REDIRECT: where to.").OrNull(),
		"drop_query":       kit.Flag("For REDIRECT: whether the query is left off.").OrNull(),
		"status_code":      kit.Number("For REDIRECT and STATIC: the status.", 0, 599).CloudChosen().OrNull(),
		"response_message": kit.Text("For STATIC: the body.").OrNull(),
		"content_type":     kit.Text("For STATIC: the body's type.").CloudChosen().OrNull(),
		"conditions": kit.Blocks("What a request must be like. All conditions must hold.", kit.Fields{
			"type": kit.Choice("What to look at.",
				"HEADER", "PATH", "QUERY", "METHOD", "HOST", "COOKIE", "SOURCE_IP").Required(),
			"condition": kit.Choice("How to compare.",
				"EXISTS", "CONTAINS", "EQUALS", "MATCHES", "STARTS_WITH", "ENDS_WITH"),
			"negate": kit.Flag("Whether the opposite must hold."),
			"key":    kit.Text("The name of the header, cookie or parameter.").OrNull(),
			"value":  kit.Text("What to compare with.").OrNull(),
		}),
	}
}

// planHTTPRules keeps a rule from inheriting the defaults of another type of rule that had its place.
func planHTTPRules(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	prior, config := change.Prior.Objects("http_rules"), change.Config.Objects("http_rules")
	for i, rule := range change.Objects("http_rules") {
		if strings.EqualFold(rule.String("type"), "FORWARD") && !rule.Has("target_group") {
			change.Fail("http_rules", "A FORWARD rule needs a target group", "Set target_group in the rule %q.",
				rule.String("name"))
		}
		for _, name := range []string{"status_code", "content_type"} {
			if i < len(prior) && prior[i]["type"] != rule["type"] && config[i].Null(name) {
				rule[name] = tfkit.Unknown
			}
		}
	}
	return nil
}

// ApplicationRuleSource declares the data source ionoscloud_application_loadbalancer_forwardingrule.
func ApplicationRuleSource() kit.DataSource {
	s := kit.ByName("application load balancer forwarding rule")
	s.Partial = true
	return applicationRules.DataSource(s)
}
