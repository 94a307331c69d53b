package kit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Criteria are a data source's arguments, each with the test that an entry must pass if it is set.
type Criteria map[string]func(e cloud.Entity, wanted string) bool

// Equals tests that a property is the wanted text, in any letter case.
func Equals(property string) func(cloud.Entity, string) bool {
	return func(e cloud.Entity, wanted string) bool {
		return strings.EqualFold(e.Properties.String(property), wanted)
	}
}

// Among tests that a list has the wanted text, in any letter case.
func Among(property string) func(cloud.Entity, string) bool {
	return func(e cloud.Entity, wanted string) bool {
		return slices.ContainsFunc(e.Properties.Strings(property), func(value string) bool {
			return strings.EqualFold(value, wanted)
		})
	}
}

// NameContains tests that the wanted text is a part of the name.
func NameContains(e cloud.Entity, wanted string) bool { return containsFold(e.Name(), wanted) }

// LookUp returns the entries of a catalogue that meet the criteria.
func LookUp(
	ctx context.Context, c *cloud.Client, path string, config tfkit.Object, tests Criteria,
) ([]cloud.Entity, error) {
	all, err := c.Catalogue(ctx, path)
	for name, test := range tests {
		if config.Has(name) {
			all = lists.Where(all, func(e cloud.Entity) bool { return test(e, fmt.Sprint(config.Get(name))) })
		}
	}
	return preferExact(all, TextAt(config, "name")), err
}

// WithSortedAliases spares dependants the API's changing order.
func WithSortedAliases(o tfkit.Object, e cloud.Entity) tfkit.Object {
	return o.With(tfkit.Object{"image_aliases": slices.Sorted(slices.Values(e.Properties.Strings("imageAliases")))})
}
