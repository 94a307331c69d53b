package product

import (
	"context"
	"net/url"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// Listing is a data source that returns a collection in one attribute. It keeps the API's order, as the official
// provider does, so that an index such as backups[0] means the same object after a switch.
type Listing struct {
	Name, Doc string
	Service   *managed.Service
	// Path is the collection. Each $name in it is a required argument.
	Path      kit.Path
	API       managed.Collection
	Attribute string
	Item      kit.Fields
	// Nested says that the official schema has nested attributes, and not a list of objects.
	Nested    bool
	Arguments tfkit.Schema
	// Filter is the argument, if any, that goes to the API, which alone knows how loosely it matches.
	Filter string
	// Keep, if set, says which items the arguments ask for.
	Keep func(config, item tfkit.Object) bool
	// Hide takes attributes of the items away, by paths such as "credentials.password".
	Hide []string
}

// Source declares the data source.
func (l Listing) Source() kit.DataSource {
	items := kit.Fields{"id": kit.Output(kit.IDAttr)}.With(l.Item).Schema().Computed()
	for _, path := range l.Hide {
		items = items.Edit(path, nil)
	}
	found := tfkit.List("What was found, in the API's order.", tfkit.Nested("", items))
	if !l.Nested {
		found = found.Plain()
	}
	schema := kit.SourceSchema(l.Path, false).With(tfkit.Schema{"location": WhereToAsk, l.Attribute: found})
	return kit.DataSource{Name: l.Name, Doc: l.Doc, Schema: schema.With(l.Arguments), Read: l.Read}
}

// WhereToAsk is a data source's location.
var WhereToAsk = tfkit.String("The location whose endpoint to ask, such as `de/fra`.").Optional()

// Read is the data source's.
func (l Listing) Read(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	c, err := account.Service(ctx, l.Service, config.String("location"))
	if err != nil {
		return nil, err
	}
	filters := url.Values{}
	if wanted := kit.TextAt(config, l.Filter); wanted != "" {
		filters.Set("filter."+l.Filter, wanted)
	}
	all, err := c.Search(ctx, managed.Ref{Collection: l.API, In: l.Path.Of(config)}, filters)
	items := []tfkit.Object{}
	for _, e := range all {
		item := tfkit.Object{"location": config["location"]}.With(l.describe(e))
		if l.Keep == nil || l.Keep(config, item) {
			items = append(items, item)
		}
	}
	return tfkit.Object{"id": l.Path.LastID(config, l.Name), l.Attribute: items}, err
}

func (l Listing) describe(e cloud.Entity) tfkit.Object {
	e.Properties = cloud.Props{"type": e.Type}.With(e.Properties)
	return l.Item.Entity(e)
}

// Equal keeps the items whose attribute equals the argument of that name, if that is set.
func Equal(name string) func(config, item tfkit.Object) bool {
	return func(config, item tfkit.Object) bool {
		return !config.Has(name) || strings.EqualFold(kit.TextAt(item, name), config.String(name))
	}
}

// Containing keeps those whose attribute contains the argument.
func Containing(name string) func(config, item tfkit.Object) bool {
	return func(config, item tfkit.Object) bool {
		return strings.Contains(strings.ToLower(kit.TextAt(item, name)), strings.ToLower(config.String(name)))
	}
}

// Get reads one path of a service, for a data source that is no plain list.
func Get(
	ctx context.Context, account *access.Account, service *managed.Service, config tfkit.Object, path kit.Path,
) (cloud.Entity, error) {
	c, err := account.Service(ctx, service, kit.TextAt(config, "location"))
	if err != nil {
		return cloud.Entity{}, err
	}
	return c.Get(ctx, path.Of(config))
}
