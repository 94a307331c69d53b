package cloud

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// Image is what a volume is made from.
type Image struct {
	// Property is "image" or "imageAlias", and Value what to send in it.
	Property, Value string
	// Public images need a password or keys; snapshots and private images take none.
	Public bool
}

// ImageLocations are the locations whose images a location can use. With no catalogue, its id has to tell.
func (c *Client) ImageLocations(ctx context.Context, location string) []string {
	for _, e := range c.TryCatalogue(ctx, "/locations") {
		if strings.EqualFold(e.ID, location) {
			return []string{e.ID, e.Properties.String("metroRegion")}
		}
	}
	return []string{location, parent(location)}
}

// IsAlias reports whether a name has the form of an image alias, such as "ubuntu:latest".
func IsAlias(name string) bool { return strings.Contains(name, ":") && !strings.Contains(name, " ") }

// ResolveImage finds what a volume in a data center is to be made from. It tries
// an id, an image's name, a part of one, an alias, a snapshot's name and a part of one.
func (c *Client) ResolveImage(ctx context.Context, datacenter Ref, name string) (Image, error) {
	if uuid.Validate(name) == nil {
		return c.imageByID(ctx, name)
	}
	if IsAlias(name) && len(c.TryCatalogue(ctx, "/images")) == 0 { // The API resolves an alias itself.
		return Image{"imageAlias", name, true}, nil
	}
	location, err := c.locations.Get(ctx, datacenter.Path, func(ctx context.Context) (string, error) {
		dc, err := c.Live(ctx, datacenter)
		return dc.Properties.String("location"), err
	})
	if err != nil {
		return Image{}, err
	}
	places := c.ImageLocations(ctx, location)
	nearby := func(e Entity) bool { return slices.Contains(places, e.Properties.String("location")) }
	images, err := c.Catalogue(ctx, "/images")
	if err != nil {
		return Image{}, err
	}
	images = lists.Where(images, nearby)
	if image, found := bestNamed(lists.Where(images, isDisk), name); found {
		return asImage(image), nil
	}
	if alias := aliasAmong(images, name); alias != "" {
		return Image{"imageAlias", alias, true}, nil
	}
	snapshots, err := c.List(ctx, Ref{Path: "/snapshots"}, nil)
	if err != nil {
		return Image{}, err
	}
	if snapshot, found := bestNamed(lists.Where(snapshots, nearby), name); found {
		return asImage(snapshot), nil
	}
	if image, found := bestNamed(images, name); found {
		return Image{}, notADisk(image)
	}
	return Image{}, fmt.Errorf("no image, snapshot or image alias in %s matches %q; "+
		"the ionoscloud_location data source lists the aliases", location, name)
}

// bestNamed is the first with this name, or else the first whose name contains it.
func bestNamed(all []Entity, name string) (Entity, bool) {
	for _, matches := range []func(a, b string) bool{strings.EqualFold, strings.Contains} {
		best := lists.First(all, func(e Entity) bool {
			return matches(strings.ToLower(e.Name()), strings.ToLower(name))
		})
		if best.ID != "" {
			return best, true
		}
	}
	return Entity{}, false
}

// LacksAlias reports whether it is certain that no location has a disk image with the alias.
func (c *Client) LacksAlias(ctx context.Context, alias string) bool {
	images := c.TryCatalogue(ctx, "/images")
	return len(images) > 0 && aliasAmong(images, alias) == ""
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
	return fmt.Errorf("a volume needs an image of type HDD:\n  %q was found, but with type %s", image.Name(),
		image.Properties.String("imageType"))
}
