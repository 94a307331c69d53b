package provider

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// listSource is a data source that lists a kind's objects in one attribute. With
// a headline for none, it takes filters and fails if they leave nothing.
func listSource(k kind, doc, attribute string, item tfkit.Schema, says headlines) dataSource {
	schema := sourceSchema(k.path, k.global).With(tfkit.Schema{attribute: tfkit.List("What was found, oldest first.", tfkit.Nested("", item.Computed())).Plain()})
	if says.none != "" {
		schema = schema.With(filterSchema)
	}
	return dataSource{
		Name: k.name, Doc: doc, Schema: schema,
		Read: func(ctx context.Context, account *Account, config object) (object, error) {
			c, err := account.of(config)
			if err != nil {
				return nil, err
			}
			collection, id := cloud.Ref{Path: k.path.of(config), Depth: k.depth}, k.name
			all, err := c.List(ctx, collection, filtersOf(config))
			if err != nil {
				return nil, &tfkit.Headed{Headline: says.byID, Cause: err}
			}
			if len(all) == 0 && says.none != "" {
				return nil, headed(says.none, "A filter names a property and a part of its value")
			}
			items := make([]object, len(all))
			for i, e := range all {
				if items[i], err = k.describe(ctx, at{c, cloud.Ref{Path: cloud.Join(collection.Path, e.ID)}}, e, nil); err != nil {
					return nil, err
				}
			}
			for _, name := range k.path.attributes() {
				id = config.String(name)
			}
			return object{"id": id, attribute: items, "entries": len(items)}, nil
		},
	}
}

// filterSchema is the argument of the data sources that list.
var filterSchema = tfkit.Schema{"filter": tfkit.SetBlock("Keeps the objects whose property contains the value. All filters must hold.", tfkit.Schema{
	"name":  tfkit.String("The property, such as `name` or `cpu_family`.").Required(),
	"value": tfkit.String("The text to look for.").Required(),
})}

func filtersOf(config object) map[string]string {
	filters := map[string]string{}
	for _, filter := range tfkit.Objects(config["filter"]) {
		filters[camelCase(filter.String("name"))] = filter.String("value")
	}
	return filters
}
