package cloud

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/converge"
)

// Image is what a volume is made from.
type Image struct {
	// Property is "image" or "imageAlias", and Value what to send in it.
	Property, Value string
	// Public images need a password or keys; snapshots and private images take none.
	Public bool
}

// ImageLocations are the locations whose images a location can use.
func (c *Client) ImageLocations(ctx context.Context, location string) ([]string, error) {
	all, err := c.Catalogue(ctx, "/locations")
	for _, e := range all {
		if strings.EqualFold(e.ID, location) {
			return []string{e.ID, e.Properties.String("metroRegion")}, nil
		}
	}
	return []string{location}, err
}

// ResolveImage finds what a volume in a data center is to be made from. It tries
// an id, an image's name, a part of one, a snapshot's name and an alias.
func (c *Client) ResolveImage(ctx context.Context, datacenter Ref, name string) (Image, error) {
	if uuid.Validate(name) == nil {
		return c.imageByID(ctx, name)
	}
	dc, err := c.Live(ctx, datacenter)
	if err != nil {
		return Image{}, err
	}
	location := dc.Properties.String("location")
	places, err := c.ImageLocations(ctx, location)
	if err != nil {
		return Image{}, err
	}
	elsewhere := func(e Entity) bool { return !slices.Contains(places, e.Properties.String("location")) }
	images, err := c.Catalogue(ctx, "/images")
	if err != nil {
		return Image{}, err
	}
	images = slices.DeleteFunc(slices.Clone(images), elsewhere)
	named := func(e Entity) bool { return strings.EqualFold(e.Name(), name) }
	partly := func(e Entity) bool { return strings.Contains(strings.ToLower(e.Name()), strings.ToLower(name)) }
	for _, matches := range []func(Entity) bool{named, partly} {
		if i := slices.IndexFunc(images, func(e Entity) bool { return isDisk(e) && matches(e) }); i >= 0 {
			return asImage(images[i]), nil
		}
	}
	if alias := aliasAmong(images, name); alias != "" {
		return Image{"imageAlias", alias, true}, nil
	}
	snapshots, err := c.List(ctx, Ref{Path: "/snapshots"}, nil)
	if i := slices.IndexFunc(snapshots, func(e Entity) bool { return named(e) && !elsewhere(e) }); i >= 0 || err != nil {
		if err != nil {
			return Image{}, err
		}
		return asImage(snapshots[i]), nil
	}
	if i := slices.IndexFunc(images, partly); i >= 0 {
		return Image{}, notADisk(images[i])
	}
	return Image{}, fmt.Errorf("no image, snapshot or image alias in %s matches %q; the ionoscloud_location data source lists the aliases", location, name)
}

// KnowsAlias reports whether any location has a disk image with the alias.
func (c *Client) KnowsAlias(ctx context.Context, alias string) (bool, error) {
	images, err := c.Catalogue(ctx, "/images")
	return aliasAmong(images, alias) != "", err
}

func aliasAmong(images []Entity, name string) string {
	for _, image := range images {
		for _, alias := range image.Properties.Strings("imageAliases") {
			if isDisk(image) && strings.EqualFold(alias, name) {
				return alias
			}
		}
	}
	return ""
}

func (c *Client) imageByID(ctx context.Context, id string) (Image, error) {
	e, err := c.Live(ctx, Ref{Path: Join("/images", id)})
	if err == nil && !isDisk(e) {
		return Image{}, notADisk(e)
	}
	if converge.Gone(err) {
		e, err = c.Live(ctx, Ref{Path: Join("/snapshots", id)})
	}
	if converge.Gone(err) {
		return Image{}, fmt.Errorf("there is no image and no snapshot with the id %s", id)
	}
	return asImage(e), err
}

func isDisk(image Entity) bool { return image.Properties.String("imageType") == "HDD" }

func asImage(e Entity) Image { return Image{"image", e.ID, e.Properties["public"] == true} }

func notADisk(image Entity) error {
	// On a line of its own and indented, so that the engine does not wrap the name.
	return fmt.Errorf("a volume needs an image of type HDD:\n  %q was found, but with type %s", image.Name(), image.Properties.String("imageType"))
}
