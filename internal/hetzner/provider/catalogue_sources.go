package provider

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var entrySchema = tfkit.Schema{"name": tfkit.String("Its name."), "description": tfkit.String("What it is.")}

// withColumns adds the older attributes that list one field of every entry.
func withColumns[T any](l lookups[T]) lookups[T] {
	column := tfkit.List("One field of each entry.", tfkit.String("")).Deprecated("Use " + l.plural + ".")
	l.static, l.many = true, tfkit.Schema{l.name + "_ids": column, "names": column, "descriptions": column}
	l.extend = func(all []*T) object {
		return object{l.name + "_ids": idsOf(all), "names": namesOf(all), "descriptions": lists.Each(all, func(entry *T) any { return l.more(entry)["description"] })}
	}
	return l
}

func locationSources() []dataSource {
	return withColumns(lookups[schema.Location]{
		name: "location", plural: "locations",
		kind: kind[schema.Location]{
			of: func(c *cloud.Client) *cloud.Collection[schema.Location] { return c.Locations },
			more: func(l *schema.Location) object {
				return object{"description": l.Description, "country": l.Country, "city": l.City, "latitude": l.Latitude, "longitude": l.Longitude, "network_zone": l.NetworkZone}
			},
		},
		item: entrySchema.With(tfkit.Schema{
			"country": tfkit.String("The country's code."), "city": tfkit.String("The nearest city."), "network_zone": tfkit.String("Its network zone."),
			"latitude": tfkit.Float("The city's latitude."), "longitude": tfkit.Float("The city's longitude."),
		}),
	}).sources()
}

func datacenterSources() []dataSource {
	types := tfkit.List("Ids of server types.", tfkit.Int("")).Deprecated("Use the locations of hcloud_server_type.")
	sources := withColumns(lookups[cloud.Datacenter]{
		name: "datacenter", plural: "datacenters",
		kind: kind[cloud.Datacenter]{
			of: func(c *cloud.Client) *cloud.Collection[cloud.Datacenter] { return c.Datacenters },
			more: func(d *cloud.Datacenter) object {
				l, offered := d.Location, d.ServerTypes
				return object{
					"description": d.Description, "supported_server_type_ids": sorted(offered.Supported), "available_server_type_ids": sorted(offered.Available),
					"location": map[string]string{
						"id": text(l.ID), "name": l.Name, "description": l.Description, "country": l.Country, "city": l.City,
						"latitude": fmt.Sprintf("%f", l.Latitude), "longitude": fmt.Sprintf("%f", l.Longitude), "network_zone": l.NetworkZone,
					},
				}
			},
		},
		item: entrySchema.With(tfkit.Schema{
			"location": tfkit.Map("Its location's fields.", tfkit.String("")), "supported_server_type_ids": types, "available_server_type_ids": types,
		}),
	}).sources()
	for i := range sources {
		sources[i].Deprecated = "Hetzner removed datacenters from the API on 2026-10-01. Use hcloud_location and hcloud_server_type."
	}
	return sources
}

func sorted(ids []int64) []int64 { return slices.Sorted(slices.Values(ids)) }

func serverTypeSources() []dataSource {
	item := entrySchema.With(tfkit.Schema{
		"category": tfkit.String("Its family."), "architecture": tfkit.String("`x86` or `arm`."), "cpu_type": tfkit.String("`shared` or `dedicated`."),
		"cores": tfkit.Int("The number of cores."), "memory": tfkit.Float("The memory in GB."), "disk": tfkit.Int("The disk in GB."),
		"storage_type":     tfkit.String("`local` or `network`."),
		"included_traffic": tfkit.Int("Always 0.").Deprecated("Traffic depends on the location."),
		"locations": tfkit.List("Where it is offered.", tfkit.Nested("", deprecationSchema.With(tfkit.Schema{
			"id": numberID, "name": tfkit.String("The location's name."),
			"available": tfkit.Bool("Whether it is in stock."), "recommended": tfkit.Bool("Whether Hetzner recommends it there."),
		}))),
	})
	for name, attr := range deprecationSchema {
		item[name] = attr.Deprecated("Deprecation depends on the location: use locations.")
	}
	return withColumns(lookups[schema.ServerType]{
		name: "server_type", plural: "server_types", item: item,
		kind: kind[schema.ServerType]{
			of: func(c *cloud.Client) *cloud.Collection[schema.ServerType] { return c.ServerTypes },
			more: func(t *schema.ServerType) object {
				return showDeprecation(t.Deprecation).With(object{
					"description": t.Description, "category": t.Category, "architecture": t.Architecture, "cpu_type": t.CPUType, "cores": t.Cores,
					"memory": t.Memory, "disk": t.Disk, "storage_type": t.StorageType, "included_traffic": 0,
					"locations": lists.Each(t.Locations, func(l schema.ServerTypeLocation) object {
						return showDeprecation(l.Deprecation).With(object{"id": l.ID, "name": l.Name, "available": l.Available, "recommended": l.Recommended})
					}),
				})
			},
		},
	}).sources()
}

// showDeprecationOrNull leaves absent dates null, as the official provider's newer data sources do.
func showDeprecationOrNull(deprecation *schema.DeprecationInfo) object {
	if deprecation == nil {
		return object{"is_deprecated": false}
	}
	return showDeprecation(deprecation)
}

var images = kind[schema.Image]{
	of: func(c *cloud.Client) *cloud.Collection[schema.Image] { return c.Images },
	more: func(image *schema.Image) object {
		notice := showDeprecationOrNull(image.Deprecation)
		if since := image.Deprecated; since != nil && image.Deprecation == nil { //nolint:staticcheck // Older APIs have only this.
			notice = object{"is_deprecated": true, "deprecation_announced": since}
		}
		return notice.With(object{
			"type": image.Type, "description": image.Description, "created": image.Created,
			"deprecated": notice["deprecation_announced"], "architecture": image.Architecture,
			"os_flavor": image.OSFlavor, "os_version": cloud.Value(image.OSVersion), "rapid_deploy": image.RapidDeploy,
		})
	},
}

func imageSources() []dataSource {
	arguments := tfkit.Schema{
		"most_recent":        mostRecent,
		"include_deprecated": tfkit.Bool("Also find deprecated images.").Optional(),
		"with_status":        tfkit.Set("Only images with one of these statuses.", tfkit.String("")).Optional(),
	}
	return lookups[schema.Image]{
		kind: images, name: "image", plural: "images",
		item: entrySchema.With(deprecationSchema).With(tfkit.Schema{
			"labels": labels, "type": tfkit.String("`system`, `app`, `snapshot` or `backup`."), "architecture": tfkit.String("`x86` or `arm`."),
			"created": tfkit.String("When it was made."), "deprecated": tfkit.String("The same as deprecation_announced."),
			"os_flavor": tfkit.String("The operating system."), "os_version": tfkit.String("Its version."),
			"rapid_deploy": tfkit.Bool("Whether servers start from it quickly."),
		}),
		one:  arguments.With(tfkit.Schema{"selector": oldSelector, "with_architecture": tfkit.String("`x86`, the default, or `arm`.").Optional()}),
		many: arguments.With(tfkit.Schema{"with_architecture": tfkit.Set("Only these architectures.", tfkit.String("")).Optional()}),
		narrow: func(_ object, query url.Values) {
			if !query.Has("architecture") {
				query.Set("architecture", "x86")
			}
		},
	}.sources()
}

func balancerTypeSources() []dataSource {
	return lookups[schema.LoadBalancerType]{
		name: "load_balancer_type", plural: "load_balancer_types", static: true,
		kind: kind[schema.LoadBalancerType]{
			of: func(c *cloud.Client) *cloud.Collection[schema.LoadBalancerType] { return c.LoadBalancerTypes },
			more: func(t *schema.LoadBalancerType) object {
				return showDeprecationOrNull(t.Deprecation).With(object{
					"description": t.Description, "max_connections": t.MaxConnections, "max_services": t.MaxServices,
					"max_targets": t.MaxTargets, "max_assigned_certificates": t.MaxAssignedCertificates,
				})
			},
		},
		item: entrySchema.With(deprecationSchema).With(tfkit.Schema{
			"max_connections": tfkit.Int("The most connections at once."), "max_services": tfkit.Int("The most services."),
			"max_targets": tfkit.Int("The most targets."), "max_assigned_certificates": tfkit.Int("The most certificates."),
		}),
	}.sources()
}
