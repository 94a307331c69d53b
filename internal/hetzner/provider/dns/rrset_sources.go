package dns

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// RRSetSources declares hcloud_zone_rrset and hcloud_zone_rrsets.
func RRSetSources() []kit.DataSource {
	item := rrsetSchema.Computed()
	zone := tfkit.Schema{"zone": tfkit.String("The zone's name or id.").Required(), "with_selector": kit.WithSelector}
	return []kit.DataSource{{
		Name:   "zone_rrset",
		Doc:    "Finds one RRSet, by id, by name and type, or by selector.",
		Schema: item.Searchable("id", "name", "type").With(zone),
		Read:   findRRSet,
	}, {
		Name: "zone_rrsets",
		Doc:  "Lists each RRSet of a zone that matches.",
		Schema: zone.With(tfkit.Schema{
			"id":     tfkit.String("A digest of the ids found."),
			"rrsets": tfkit.List("The RRSets found.", tfkit.Nested("", item.Searchable("zone"))),
		}),
		Read: findRRSets,
	}}
}

func findRRSet(ctx context.Context, c *cloud.Client, config tfkit.Object) (tfkit.Object, error) {
	key := rrsetKey(config)
	if config.Has("id") {
		key.Name, key.Type, _ = strings.Cut(config.String("id"), "/")
	}
	if key.Name != "" && key.Type != "" {
		set, err := c.FindRRSet(ctx, key)
		return showRRSet(cmp.Or(set, &schema.ZoneRRSet{})), err
	}
	if !config.Has("with_selector") {
		return nil, errors.New("nothing says which RRSet to find: set id, name and type, or with_selector")
	}
	found, err := matchingRRSets(ctx, c, config, kit.QueryOf(config))
	if err == nil && len(found) != 1 {
		err = fmt.Errorf("%d RRSets found with label selector %q, not one", len(found), config.String("with_selector"))
	}
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

func findRRSets(ctx context.Context, c *cloud.Client, config tfkit.Object) (tfkit.Object, error) {
	found, err := matchingRRSets(ctx, c, config, kit.QueryOf(config))
	ids := lists.Each(found, func(set tfkit.Object) string { return set.String("id") })
	return tfkit.Object{"rrsets": found, "id": kit.Digest(ids)}, err
}

func matchingRRSets(
	ctx context.Context, c *cloud.Client, config tfkit.Object, query url.Values,
) ([]tfkit.Object, error) {
	sets, err := c.RRSets(config.String("zone")).List(ctx, query)
	return lists.Each(sets, func(set *schema.ZoneRRSet) tfkit.Object {
		return showRRSet(set).With(tfkit.Object{"zone": config.String("zone")})
	}), err
}
