// Package locations declares the data sources of locations and of the former datacenters.
package locations

import (
	"fmt"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// Sources declares hcloud_location and hcloud_locations.
func Sources() []kit.DataSource {
	return kit.WithColumns(kit.Lookups[schema.Location]{
		Name: "location", Plural: "locations",
		Kind: kit.Kind[schema.Location]{
			Collection: func(c *cloud.Client) *cloud.Collection[schema.Location] { return c.Locations },
			Attributes: func(l *schema.Location) tfkit.Object {
				return tfkit.Object{
					"description":  l.Description,
					"country":      l.Country,
					"city":         l.City,
					"latitude":     l.Latitude,
					"longitude":    l.Longitude,
					"network_zone": l.NetworkZone,
				}
			},
		},
		Item: kit.EntrySchema.With(tfkit.Schema{
			"country":      tfkit.String("The country's code."),
			"city":         tfkit.String("The nearest city."),
			"network_zone": tfkit.String("Its network zone."),
			"latitude":     tfkit.Float("The city's latitude."), "longitude": tfkit.Float("The city's longitude."),
		}),
	}).DataSources()
}

// DatacenterSources declares hcloud_datacenter and hcloud_datacenters.
func DatacenterSources() []kit.DataSource {
	types := tfkit.List("Ids of server types.", tfkit.Int("")).Deprecated("Use the locations of hcloud_server_type.")
	sources := kit.WithColumns(kit.Lookups[cloud.Datacenter]{
		Name: "datacenter", Plural: "datacenters",
		Kind: kit.Kind[cloud.Datacenter]{
			Collection: func(c *cloud.Client) *cloud.Collection[cloud.Datacenter] { return c.Datacenters },
			Attributes: func(d *cloud.Datacenter) tfkit.Object {
				l, offered := d.Location, d.ServerTypes
				return tfkit.Object{
					"description":               d.Description,
					"supported_server_type_ids": kit.Sorted(offered.Supported),
					"available_server_type_ids": kit.Sorted(offered.Available),
					"location": map[string]string{
						"id":           kit.Text(l.ID),
						"name":         l.Name,
						"description":  l.Description,
						"country":      l.Country,
						"city":         l.City,
						"latitude":     fmt.Sprintf("%f", l.Latitude),
						"longitude":    fmt.Sprintf("%f", l.Longitude),
						"network_zone": l.NetworkZone,
					},
				}
			},
		},
		Item: kit.EntrySchema.With(tfkit.Schema{
			"location":                  tfkit.Map("Its location's fields.", tfkit.String("")),
			"supported_server_type_ids": types,
			"available_server_type_ids": types,
		}),
	}).DataSources()
	for i := range sources {
		sources[i].Deprecated = "Hetzner removed datacenters from the API on 2026-10-01. " +
			"Use hcloud_location and hcloud_server_type."
	}
	return sources
}
