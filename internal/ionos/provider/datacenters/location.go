package datacenters

import (
	"context"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// LocationSource declares the data source ionoscloud_location.
func LocationSource() kit.DataSource {
	return kit.DataSource{
		Name:   "location",
		Doc:    "Finds a location. Of several that match, it is the first by id.",
		Schema: locationFields.Schema().With(kit.SourceSchema("", true)).Searchable("name", "feature"),
		Read:   findLocation,
	}
}

var locationFields = kit.Texts(map[string]string{
	"name":         "The name, such as `frankfurt`.",
	"metro_region": "The location whose images it shares.",
}).With(kit.Fields{
	"cpu_architecture": cpuArchitecture,
	"image_aliases":    kit.Output(tfkit.List("The image aliases on offer.", kit.AnyText)),
	"feature":          kit.Aside(tfkit.String("A feature that it must have, such as `SSD`.")),
})

func findLocation(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	c, err := account.Of(config)
	if err != nil {
		return nil, err
	}
	if !config.Has("name") && !config.Has("feature") {
		return nil, kit.Headed("either 'name' or 'feature' must be provided", "Set one of them")
	}
	found, err := kit.LookUp(ctx, c, "/locations", config, kit.Criteria{
		"name":    kit.Equals("name"),
		"feature": kit.Among("features"),
	})
	if err != nil {
		return nil, err
	}
	found = slices.SortedFunc(slices.Values(found), func(a, b cloud.Entity) int {
		return strings.Compare(a.ID, b.ID)
	})
	location, err := kit.TheOnly(found[:min(len(found), 1)], kit.Search{Noun: "location"}.Headlines(),
		kit.DescribeCriteria(config, "name", "feature"))
	return kit.WithSortedAliases(locationFields.Entity(location), location), err
}
