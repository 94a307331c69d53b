package cloud

import (
	"context"
	"net/url"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// SaveSnapshot takes a snapshot of a server, or updates one.
func (c *Client) SaveSnapshot(
	ctx context.Context, want Named, server int64, description string,
) (live *schema.Image, err error) {
	available := func(live *schema.Image) bool { return live.Status == "available" }
	plain := want.fields()
	if want.ID != 0 || description != "" {
		plain["description"] = description
	}
	var locks []string
	if want.ID == 0 {
		locks = append(locks, c.Servers.label(server))
	}
	err = c.api.Hold(ctx, func(ctx context.Context) error {
		live, err = c.Images.save(ctx, want.ID, creation[schema.Image]{
			path:   c.Servers.at(server) + "/actions/create_image",
			labels: want.Labels,
			body:   fields{"type": "snapshot"}.with("description", description),
			settle: func(ctx context.Context, _ int64) error { return c.Servers.settle(ctx, server) },
		}, c.Images.waitTo("become available", available), put[schema.Image](plain))
		return err
	}, locks...)
	return live, err
}

// ProbeImage is [Collection.Probe] for the image with an id, or with a name and an architecture.
func (c *Client) ProbeImage(ctx context.Context, reference, architecture string) (image *schema.Image, known bool) {
	known = c.api.Shortcut(ctx, "images by name or id", func(ctx context.Context) (err error) {
		image, err = c.findImage(ctx, reference, architecture)
		return converge.UnlessGone(err)
	})
	return image, known
}

func (c *Client) findImage(ctx context.Context, reference, architecture string) (*schema.Image, error) {
	if id, isID := idOrName(reference).(int64); isID {
		return c.Images.Recall(ctx, id)
	}
	images, err := c.Images.Catalogue(ctx, url.Values{
		"name": {reference}, "architecture": {architecture}, "include_deprecated": {"true"},
	})
	if err != nil {
		return nil, err
	}
	return c.Images.Pick(images, reference)
}
