package provider

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var placementGroups = kind[schema.PlacementGroup]{
	of:   func(c *cloud.Client) *cloud.Collection[schema.PlacementGroup] { return c.PlacementGroups },
	more: func(group *schema.PlacementGroup) object { return object{"type": group.Type, "servers": group.Servers} },
}

var placementGroupSchema = tfkit.Schema{
	"id": textID, "name": uniqueName, "labels": labels,
	"type":    tfkit.String("`spread`, which keeps the servers on different hosts.").Required().Replaces().Check(tfkit.OneOf("spread")),
	"servers": tfkit.Set("The ids of its servers.", tfkit.Int("")),
}

func placementGroupResource() resource {
	return placementGroups.resource(resource{Name: "placement_group", Doc: "A rule for where servers run.", Schema: placementGroupSchema},
		func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (*schema.PlacementGroup, error) {
			return c.SavePlacementGroup(ctx, named(change.Object), change.String("type"))
		})
}

func placementGroupSources() []dataSource {
	return lookups[schema.PlacementGroup]{
		kind: placementGroups, name: "placement_group", plural: "placement_groups", plain: true, keys: []string{"type"},
		item: placementGroupSchema.With(tfkit.Schema{"servers": tfkit.List("The ids of its servers.", tfkit.Int(""))}),
		one:  tfkit.Schema{"most_recent": mostRecent, "labels": labels.Computed().OptionalComputed()},
		many: tfkit.Schema{"most_recent": mostRecent},
	}.sources()
}
