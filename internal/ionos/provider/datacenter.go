package provider

import (
	"context"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var cpuArchitecture = outputs("The CPU families on offer.", fields{
	"cpu_family": output(tfkit.String("The family.")),
	"vendor":     output(tfkit.String("Its maker.")),
	"max_cores":  output(tfkit.Int("The most cores of one server.")),
	"max_ram":    output(tfkit.Int("The most memory of one server, in MB.")),
})

func placeField() field {
	f := fixed(tfkit.String("Where it is, such as `de/fra`.").Required().Same(sameFold))
	f.send = func(value any) any { text, _ := value.(string); return strings.ToLower(text) }
	return f
}

// checkLocation fails the plan of a new object in a location that does not exist.
func checkLocation(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if !change.Changed("location") || !tfkit.Given(change.Get("location")) {
		return nil
	}
	ids := lists.Each(c.TryCatalogue(ctx, "/locations"), func(e cloud.Entity) string { return e.ID })
	if len(ids) > 0 && !slices.Contains(ids, strings.ToLower(change.String("location"))) {
		change.Fail("location", "Unknown location", "There is no location %q. Use one of: %s.", change.String("location"), strings.Join(ids, ", "))
	}
	return nil
}

func datacenterKind() kind {
	s := byAnyOf("datacenter", "name", "location")
	s.says.short = "dc"
	return kind{
		name: "datacenter", doc: "A virtual data center, which holds servers, volumes and LANs.", path: "/datacenters", search: s,
		fields: fields{
			"name":                nameField,
			"location":            placeField(),
			"description":         text("What it is for.").cloudChosen(),
			"sec_auth_protection": flag("Whether changes need two-factor authentication."),
			"version":             output(tfkit.Int("A number that rises with each change to it or in it.")),
			"features":            output(tfkit.Set("What its location offers.", idList)),
			"ipv6_cidr_block":     output(tfkit.String("Its IPv6 range, a /56.")),
			"cpu_architecture":    cpuArchitecture,
		},
		plan: checkLocation,
	}
}
