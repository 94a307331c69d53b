package servers

import (
	"net/url"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

var images = kit.Kind[schema.Image]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.Image] { return c.Images },
	Attributes: imageAttributes,
}

func imageAttributes(image *schema.Image) tfkit.Object {
	notice := kit.ShowDeprecationOrNull(image.Deprecation)
	since := image.Deprecated //nolint:staticcheck // Older APIs have only this.
	if since != nil && image.Deprecation == nil {
		notice = tfkit.Object{"is_deprecated": true, "deprecation_announced": since}
	}
	return notice.With(tfkit.Object{
		"type": image.Type, "description": image.Description, "created": image.Created,
		"deprecated": notice["deprecation_announced"], "architecture": image.Architecture,
		"os_flavor": image.OSFlavor, "os_version": cloud.Value(image.OSVersion), "rapid_deploy": image.RapidDeploy,
	})
}

// ImageSources declares hcloud_image and hcloud_images.
func ImageSources() []kit.DataSource {
	arguments := tfkit.Schema{
		"most_recent":        kit.MostRecent,
		"include_deprecated": tfkit.Bool("Also find deprecated images.").Optional(),
		"with_status":        tfkit.Set("Only images with one of these statuses.", tfkit.String("")).Optional(),
	}
	return kit.Lookups[schema.Image]{
		Kind: images, Name: "image", Plural: "images",
		Item: kit.EntrySchema.With(kit.DeprecationSchema).With(tfkit.Schema{
			"labels":       kit.Labels,
			"type":         tfkit.String("`system`, `app`, `snapshot` or `backup`."),
			"architecture": tfkit.String("`x86` or `arm`."),
			"created":      tfkit.String("When it was made."),
			"deprecated":   tfkit.String("The same as deprecation_announced."),
			"os_flavor":    tfkit.String("The operating system."), "os_version": tfkit.String("Its version."),
			"rapid_deploy": tfkit.Bool("Whether servers start from it quickly."),
		}),
		One: arguments.With(tfkit.Schema{
			"selector": kit.OldSelector, "with_architecture": tfkit.String("`x86`, the default, or `arm`.").Optional(),
		}),
		Many: arguments.With(tfkit.Schema{
			"with_architecture": tfkit.Set("Only these architectures.", tfkit.String("")).Optional(),
		}),
		Narrow: func(_ tfkit.Object, query url.Values) {
			if !query.Has("architecture") {
				query.Set("architecture", "x86")
			}
		},
	}.DataSources()
}
