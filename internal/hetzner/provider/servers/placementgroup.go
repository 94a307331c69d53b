package servers

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// PlacementGroupResource declares hcloud_placement_group.
func PlacementGroupResource() kit.Resource {
	return kit.Resource{
		Name:     "placement_group",
		Doc:      "A rule for where servers run.",
		Schema:   placementGroupSchema,
		Read:     placementGroups.Read,
		Create:   savePlacementGroup,
		Update:   savePlacementGroup,
		Delete:   placementGroups.Delete,
		Import:   placementGroups.Import,
		ImportID: tfkit.IDForm("$id"),
		List:     placementGroups.List,
		Orphans:  placementGroups.Orphans,
	}
}

var placementGroupSchema = tfkit.Schema{
	"id": kit.TextID, "name": kit.UniqueName, "labels": kit.Labels,
	"type": tfkit.String("`spread`, which keeps the servers on different hosts.").
		Required().Replaces().Check(tfkit.OneOf("spread")),
	"servers": tfkit.Set("The ids of its servers.", tfkit.Int("")),
}

var placementGroups = kit.Kind[schema.PlacementGroup]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.PlacementGroup] { return c.PlacementGroups },
	Attributes: placementGroupAttributes,
}

func placementGroupAttributes(group *schema.PlacementGroup) tfkit.Object {
	return tfkit.Object{"type": group.Type, "servers": group.Servers}
}

func savePlacementGroup(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	return placementGroups.Shown(c.SavePlacementGroup(ctx, kit.Named(change.Object), change.String("type")))
}

// PlacementGroupSources declares hcloud_placement_group and hcloud_placement_groups.
func PlacementGroupSources() []kit.DataSource {
	return kit.Lookups[schema.PlacementGroup]{
		Kind: placementGroups, Name: "placement_group", Plural: "placement_groups", Plain: true, Keys: []string{"type"},
		Item: placementGroupSchema.With(tfkit.Schema{"servers": tfkit.List("The ids of its servers.", tfkit.Int(""))}),
		One:  tfkit.Schema{"most_recent": kit.MostRecent, "labels": kit.Labels.Computed().OptionalComputed()},
		Many: tfkit.Schema{"most_recent": kit.MostRecent},
	}.DataSources()
}
