package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

func rrsetSources() []dataSource {
	item, zone := rrsetSchema.Computed(), tfkit.Schema{"zone": tfkit.String("The zone's name or id.").Required(), "with_selector": withSelector}
	list := func(ctx context.Context, c *cloud.Client, config object, query url.Values) ([]object, error) {
		sets, err := c.RRSets(config.String("zone")).List(ctx, query)
		return lists.Each(sets, func(set *schema.ZoneRRSet) object { return showRRSet(set).With(object{"zone": config.String("zone")}) }), err
	}
	return []dataSource{{
		Name: "zone_rrset", Doc: "Finds one RRSet, by id, by name and type, or by selector.", Schema: item.Searchable("id", "name", "type").With(zone),
		Read: func(ctx context.Context, c *cloud.Client, config object) (object, error) {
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
			found, err := list(ctx, c, config, queryOf(config))
			if err == nil && len(found) != 1 {
				err = fmt.Errorf("%d RRSets found with label selector %q, not one", len(found), config.String("with_selector"))
			}
			if err != nil {
				return nil, err
			}
			return found[0], nil
		},
	}, {
		Name: "zone_rrsets", Doc: "Lists each RRSet of a zone that matches.",
		Schema: zone.With(tfkit.Schema{"id": tfkit.String("A digest of the ids found."), "rrsets": tfkit.List("The RRSets found.", tfkit.Nested("", item.Searchable("zone")))}),
		Read: func(ctx context.Context, c *cloud.Client, config object) (object, error) {
			found, err := list(ctx, c, config, queryOf(config))
			return object{"rrsets": found, "id": digest(lists.Each(found, func(set object) string { return set.String("id") }))}, err
		},
	}}
}
