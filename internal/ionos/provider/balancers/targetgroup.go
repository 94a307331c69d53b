package balancers

import (
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// TargetGroupResource declares ionoscloud_target_group.
func TargetGroupResource() kit.Resource {
	return kit.Resource{
		Name:       "target_group",
		Doc:        "The targets that application load balancers forward to.",
		Schema:     targetGroups.Schema(),
		Read:       targetGroups.Read,
		Create:     targetGroups.Create,
		Update:     targetGroups.Update,
		Delete:     targetGroups.Delete,
		Plan:       targetGroups.Plan,
		PlanRemove: targetGroups.PlanRemove,
		Import:     targetGroups.ImportOne,
		ImportID:   tfkit.IDForm("$id"),
		List:       targetGroups.ListAll,
		Orphans:    targetGroups.Orphans,
	}
}

var targetGroups = kit.Kind{
	Name:   "target_group",
	Path:   "/targetgroups",
	Fields: targetGroupFields(),
	Global: true,
	Assets: kit.Itself("target_group"),
}

func targetGroupFields() kit.Fields {
	return kit.Fields{
		"name":             kit.NameField,
		"algorithm":        algorithmField,
		"protocol":         kit.Choice("The protocol.", "HTTP").Required(),
		"protocol_version": kit.Choice("Its version.", "HTTP1", "HTTP2").Required(),
		"targets": kit.Blocks("Where traffic goes.", targetFields().With(kit.Fields{
			"health_check_enabled": toggle("Whether it is checked.").Usually(true),
			"maintenance_enabled":  kit.Flag("Whether it gets no traffic."),
		})).Keyed("ip", "port"),
		"health_check": kit.Block("How connections are checked.", kit.Fields{
			"check_timeout":  tuning("Milliseconds to wait for a target.").Usually(2000),
			"check_interval": tuning("Milliseconds between checks.").Usually(2000),
			"retries":        tuning("How often to try a connection again.").Usually(3),
		}).CloudChosen(),
		"http_health_check": kit.Block("How answers are checked.", kit.Fields{
			"path": kit.Text("The path to ask for.").CloudChosen().OrNull(),
			"method": kit.Choice("The method.", "HEAD", "PUT", "POST", "GET", "TRACE", "PATCH", "OPTIONS").
				CloudChosen(),
			"match_type": kit.Choice("What to look at.", "STATUS_CODE", "RESPONSE_BODY").Required(),
			"response":   kit.Text("What to expect.").Required(),
			"regex":      kit.Flag("Whether `response` is a regular expression."),
			"negate":     kit.Flag("Whether a match means unhealthy."),
		}).CloudChosen(),
	}
}

// TargetGroupSource declares the data source ionoscloud_target_group.
func TargetGroupSource() kit.DataSource {
	s := kit.ByName("target group")
	s.Partial = true
	return targetGroups.DataSource(s)
}
