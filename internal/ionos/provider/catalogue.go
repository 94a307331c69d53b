package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// criteria are a data source's arguments, each with the test that an entry must pass if it is set.
type criteria map[string]func(e cloud.Entity, wanted string) bool

func equals(property string) func(cloud.Entity, string) bool {
	return func(e cloud.Entity, wanted string) bool { return sameFold(e.Properties.String(property), wanted) }
}

func among(property string) func(cloud.Entity, string) bool {
	return func(e cloud.Entity, wanted string) bool {
		return slices.ContainsFunc(e.Properties.Strings(property), func(value string) bool { return sameFold(value, wanted) })
	}
}

func nameContains(e cloud.Entity, wanted string) bool { return containsFold(e.Name(), wanted) }

// lookUp returns the entries of a catalogue that meet the criteria.
func lookUp(ctx context.Context, c *cloud.Client, path string, config object, tests criteria) ([]cloud.Entity, error) {
	all, err := c.Catalogue(ctx, path)
	for name, test := range tests {
		if config.Has(name) {
			all = lists.Where(all, func(e cloud.Entity) bool { return test(e, fmt.Sprint(config.Get(name))) })
		}
	}
	return preferExact(all, given(config, "name")), err
}

func imageFields() fields {
	return hotPlugFields(slices.Concat(hotPlugs, imageHotPlugs)...).with(texts(map[string]string{
		"name": "The name, or a part of it.", "description": "What it is.", "location": "Where it can be used.",
		"licence_type": "Its licence.", "cloud_init": "`V1` or `NONE`.", "image_type": "`HDD` or `CDROM`.",
	})).with(fields{
		"type":                output(tfkit.String("`HDD` or `CDROM`.")).as("imageType"),
		"size":                output(tfkit.Float("The size in GB.")),
		"public":              output(tfkit.Bool("Whether IONOS offers it to everybody.")),
		"image_aliases":       output(tfkit.List("Its aliases.", idList)),
		"expose_serial":       output(tfkit.Bool("Whether its volumes show a serial number.")),
		"require_legacy_bios": output(tfkit.Bool("Whether it needs a BIOS to boot.")),
	})
}

func imageSource() dataSource {
	by := []string{"name", "version", "type", "location", "cloud_init", "image_alias", "description", "id"}
	return dataSource{
		Name: "image", Doc: "Finds one image.",
		Schema: imageFields().without("image_type").schema().With(sourceSchema("", true)).With(tfkit.Schema{
			"version":     tfkit.String("With `name`, asks for the image called `NAME-VERSION`."),
			"image_alias": tfkit.String("One of its aliases, such as `ubuntu:latest`."),
		}).Searchable(by...),
		Read: func(ctx context.Context, account *Account, config object) (object, error) {
			c, err := account.of(config)
			if err != nil {
				return nil, err
			}
			places := c.ImageLocations(ctx, config.String("location"))
			found, err := lookUp(ctx, c, "/images", config, criteria{
				"name": nameContains, "type": equals("imageType"), "cloud_init": equals("cloudInit"), "image_alias": among("imageAliases"),
				"id":       func(e cloud.Entity, id string) bool { return e.ID == id },
				"location": func(e cloud.Entity, _ string) bool { return slices.Contains(places, e.Properties.String("location")) },
				"version": func(e cloud.Entity, version string) bool {
					return !config.Has("name") || sameFold(e.Name(), config.String("name")+"-"+version)
				},
			})
			if err != nil {
				return nil, err
			}
			image, err := only(found, search{noun: "image"}.headlines(), describeCriteria(config, by...))
			return withSortedAliases(imageFields().entity(image), image), err
		},
	}
}

// withSortedAliases spares dependants the API's changing order.
func withSortedAliases(o object, e cloud.Entity) object {
	return o.With(object{"image_aliases": slices.Sorted(slices.Values(e.Properties.Strings("imageAliases")))})
}

func locationSource() dataSource {
	fs := texts(map[string]string{"name": "The name, such as `frankfurt`.", "metro_region": "The location whose images it shares."}).with(fields{
		"cpu_architecture": cpuArchitecture,
		"image_aliases":    output(tfkit.List("The image aliases on offer.", idList)),
		"feature":          aside(tfkit.String("A feature that it must have, such as `SSD`.")),
	})
	return dataSource{
		Name: "location", Doc: "Finds a location. Of several that match, it is the first by id.",
		Schema: fs.schema().With(sourceSchema("", true)).Searchable("name", "feature"),
		Read: func(ctx context.Context, account *Account, config object) (object, error) {
			c, err := account.of(config)
			if err != nil {
				return nil, err
			}
			if !config.Has("name") && !config.Has("feature") {
				return nil, headed("either 'name' or 'feature' must be provided", "Set one of them")
			}
			found, err := lookUp(ctx, c, "/locations", config, criteria{"name": equals("name"), "feature": among("features")})
			if err != nil {
				return nil, err
			}
			found = slices.SortedFunc(slices.Values(found), func(a, b cloud.Entity) int { return strings.Compare(a.ID, b.ID) })
			location, err := only(found[:min(len(found), 1)], search{noun: "location"}.headlines(), describeCriteria(config, "name", "feature"))
			return withSortedAliases(fs.entity(location), location), err
		},
	}
}

func templateSource() dataSource {
	by := []string{"name", "category", "cores", "ram", "storage_size"}
	fs := texts(map[string]string{"name": "The name, or a part of it.", "category": "The family that it belongs to."}).with(fields{
		"cores":        output(tfkit.Float("The number of cores.")),
		"ram":          output(tfkit.Float("The memory in MB.")),
		"storage_size": output(tfkit.Float("The disk in GB.")),
		"gpus":         outputBlocks("Its graphics processors.", gpuKind().fields.without("name").with(fields{"count": output(tfkit.Int("How many."))})),
	})
	return dataSource{
		Name: "template", Doc: "Finds one template for cube and GPU servers.",
		Schema: fs.with(anID).schema().With(sourceTimeouts).Searchable(by...),
		Read: func(ctx context.Context, account *Account, config object) (object, error) {
			c, err := account.of(config)
			if err != nil {
				return nil, err
			}
			found, err := lookUp(ctx, c, "/templates", config, criteria{
				"name": nameContains, "category": equals("category"), "cores": equals("cores"), "ram": equals("ram"), "storage_size": equals("storageSize"),
			})
			if err != nil {
				return nil, err
			}
			template, err := only(found, search{noun: "template"}.headlines(), describeCriteria(config, by...))
			return fs.entity(template), err
		},
	}
}
