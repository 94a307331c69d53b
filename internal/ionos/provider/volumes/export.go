package volumes

import (
	"context"
	"errors"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// ExportImage writes image_name for a volume that was made from an image or snapshot, if that is still there.
// It returns the volume's arguments that then need not be written, since the cloud fills them in.
func ExportImage(
	ctx context.Context, account *access.Account, draft *tfkit.Draft, volume tfkit.Object, id string,
) (inherited []string, err error) {
	image, err := sourceOf(ctx, account, draft.Object, id)
	if image.ID == "" {
		return lists.Where([]string{"require_legacy_bios"}, volume.Bool), err // An empty volume needs one by default.
	}
	if draft.Write("image_name", id); image.Properties["public"] == true {
		draft.Write("image_name", image.Name())
		draft.Write("image_password", tfkit.Variable{Shared: "image_password"})
	}
	fromImage := Fields().Decode(image.Properties, nil)
	return lists.Where([]string{"licence_type", "require_legacy_bios", "expose_serial"}, func(name string) bool {
		return volume[name] == fromImage[name]
	}), nil
}

// sourceOf returns the image or snapshot with an id, or the zero value.
func sourceOf(ctx context.Context, account *access.Account, owner tfkit.Object, id string) (cloud.Entity, error) {
	c, err := account.Of(owner)
	if err != nil || id == "" {
		return cloud.Entity{}, err
	}
	for _, collection := range []string{"/images", "/snapshots"} {
		all, err := c.Survey(ctx, cloud.Ref{Path: collection})
		if err != nil && !errors.Is(err, converge.ErrNoAccess) {
			return cloud.Entity{}, err
		}
		if found := lists.First(all, func(e cloud.Entity) bool { return e.ID == id }); found.ID != "" {
			return found, nil
		}
	}
	return cloud.Entity{}, nil
}
