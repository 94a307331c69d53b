package servers

import (
	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// TypeSources declares hcloud_server_type and hcloud_server_types.
func TypeSources() []kit.DataSource {
	item := kit.EntrySchema.With(tfkit.Schema{
		"category":         tfkit.String("Its family."),
		"architecture":     tfkit.String("`x86` or `arm`."),
		"cpu_type":         tfkit.String("`shared` or `dedicated`."),
		"cores":            tfkit.Int("The number of cores."),
		"memory":           tfkit.Float("The memory in GB."),
		"disk":             tfkit.Int("The disk in GB."),
		"storage_type":     tfkit.String("`local` or `network`."),
		"included_traffic": tfkit.Int("Always 0.").Deprecated("Traffic depends on the location."),
		"locations": tfkit.List("Where it is offered.", tfkit.Nested("", kit.DeprecationSchema.With(tfkit.Schema{
			"id": kit.NumberID, "name": tfkit.String("The location's name."),
			"available":   tfkit.Bool("Whether it is in stock."),
			"recommended": tfkit.Bool("Whether Hetzner recommends it there."),
		}))),
	})
	for name, attr := range kit.DeprecationSchema {
		item[name] = attr.Deprecated("Deprecation depends on the location: use locations.")
	}
	return kit.WithColumns(kit.Lookups[schema.ServerType]{
		Name: "server_type", Plural: "server_types", Item: item,
		Kind: kit.Kind[schema.ServerType]{
			Collection: func(c *cloud.Client) *cloud.Collection[schema.ServerType] { return c.ServerTypes },
			Attributes: func(t *schema.ServerType) tfkit.Object {
				return kit.ShowDeprecation(t.Deprecation).With(tfkit.Object{
					"description":  t.Description,
					"category":     t.Category,
					"architecture": t.Architecture,
					"cpu_type":     t.CPUType,
					"cores":        t.Cores,
					"memory":       t.Memory, "disk": t.Disk, "storage_type": t.StorageType, "included_traffic": 0,
					"locations": lists.Each(t.Locations, func(l schema.ServerTypeLocation) tfkit.Object {
						return kit.ShowDeprecation(l.Deprecation).
							With(tfkit.Object{
								"id": l.ID, "name": l.Name, "available": l.Available, "recommended": l.Recommended,
							})
					}),
				})
			},
		},
	}).DataSources()
}
