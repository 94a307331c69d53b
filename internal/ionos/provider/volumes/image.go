package volumes

import (
	"context"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// ImageFields are those of an image, and of a server's CD-ROM.
func ImageFields() kit.Fields {
	return hotPlugFields(slices.Concat(hotPlugs, imageHotPlugs)...).With(kit.Texts(map[string]string{
		"name": "The name, or a part of it.", "description": "What it is.", "location": "Where it can be used.",
		"licence_type": "Its licence.", "cloud_init": "`V1` or `NONE`.", "image_type": "`HDD` or `CDROM`.",
	})).With(kit.Fields{
		"type":                kit.Output(tfkit.String("`HDD` or `CDROM`.")).As("imageType"),
		"size":                kit.Output(tfkit.Float("The size in GB.")),
		"public":              kit.Output(tfkit.Bool("Whether IONOS offers it to everybody.")),
		"image_aliases":       kit.Output(tfkit.List("Its aliases.", kit.AnyText)),
		"expose_serial":       kit.Output(tfkit.Bool("Whether its volumes show a serial number.")),
		"require_legacy_bios": kit.Output(tfkit.Bool("Whether it needs a BIOS to boot.")),
	})
}

// ImageSource declares the data source ionoscloud_image.
func ImageSource() kit.DataSource {
	return kit.DataSource{
		Name: "image",
		Doc:  "Finds one image.",
		Schema: ImageFields().Without("image_type").Schema().With(kit.SourceSchema("", true)).With(tfkit.Schema{
			"version":     tfkit.String("With `name`, asks for the image called `NAME-VERSION`."),
			"image_alias": tfkit.String("One of its aliases, such as `ubuntu:latest`."),
		}).Searchable(imageCriteria...),
		Read: findImage,
	}
}

var imageCriteria = []string{"name", "version", "type", "location", "cloud_init", "image_alias", "description", "id"}

func findImage(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	c, err := account.Of(config)
	if err != nil {
		return nil, err
	}
	places := c.ImageLocations(ctx, config.String("location"))
	found, err := kit.LookUp(ctx, c, "/images", config, kit.Criteria{
		"name":        kit.NameContains,
		"type":        kit.Equals("imageType"),
		"cloud_init":  kit.Equals("cloudInit"),
		"image_alias": kit.Among("imageAliases"),
		"id":          func(e cloud.Entity, id string) bool { return e.ID == id },
		"location": func(e cloud.Entity, _ string) bool {
			return slices.Contains(places, e.Properties.String("location"))
		},
		"version": func(e cloud.Entity, version string) bool {
			return !config.Has("name") || strings.EqualFold(e.Name(), config.String("name")+"-"+version)
		},
	})
	if err != nil {
		return nil, err
	}
	says := kit.Search{Noun: "image"}.Headlines()
	image, err := kit.TheOnly(found, says, kit.DescribeCriteria(config, imageCriteria...))
	return kit.WithSortedAliases(ImageFields().Entity(image), image), err
}
