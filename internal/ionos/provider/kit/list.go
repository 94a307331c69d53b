package kit

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/tfkit"
)

// ListSource is a data source that lists a kind's objects in one attribute. With
// a headline for none, it takes filters and fails if they leave nothing.
func ListSource(k Kind, doc, attribute string, item tfkit.Schema, says Headlines) DataSource {
	found := tfkit.List("What was found, oldest first.", tfkit.Nested("", item.Computed())).Plain()
	schema := SourceSchema(k.Path, k.Global).With(tfkit.Schema{attribute: found})
	if says.None != "" {
		schema = schema.With(filterSchema)
	}
	return DataSource{
		Name: k.Name, Doc: doc, Schema: schema,
		Read: func(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
			c, err := account.Of(config)
			if err != nil {
				return nil, err
			}
			collection := cloud.Ref{Path: k.Path.Of(config), Depth: k.Depth}
			all, err := c.List(ctx, collection, filtersOf(config))
			if err != nil {
				return nil, &tfkit.Headed{Headline: says.ByID, Cause: err}
			}
			if len(all) == 0 && says.None != "" {
				return nil, Headed(says.None, "A filter names a property and a part of its value")
			}
			items := make([]tfkit.Object, len(all))
			for i, e := range all {
				here := Place{Client: c, Ref: cloud.Ref{Path: cloud.Join(collection.Path, e.ID)}}
				if items[i], err = k.Describe(ctx, here, e, nil); err != nil {
					return nil, err
				}
			}
			return tfkit.Object{"id": k.Path.LastID(config, k.Name), attribute: items, "entries": len(items)}, nil
		},
	}
}

// filterSchema is the argument of the data sources that list.
var filterSchema = tfkit.Schema{"filter": tfkit.SetBlock("Keeps the objects whose property contains the value. "+
	"All filters must hold.", tfkit.Schema{
	"name":  tfkit.String("The property, such as `name` or `cpu_family`.").Required(),
	"value": tfkit.String("The text to look for.").Required(),
})}

func filtersOf(config tfkit.Object) map[string]string {
	filters := map[string]string{}
	for _, filter := range tfkit.Objects(config["filter"]) {
		filters[camelCase(filter.String("name"))] = filter.String("value")
	}
	return filters
}
