package provider

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func volumeAttachmentResource() resource {
	shown := func(volume *schema.Volume, err error) (object, error) {
		if err != nil {
			return nil, err
		}
		if volume.Server == nil {
			return nil, converge.ErrNotFound
		}
		return object{"id": volume.ID, "volume_id": volume.ID, "server_id": volume.Server}, nil
	}
	return resource{
		Name: "volume_attachment", Doc: "The attachment of a volume to a server.", Import: ownedBy("volume_id"),
		Link: linkOf("volume_id", "server_id"),
		Schema: tfkit.Schema{
			"id": tfkit.String("The volume's id."), "volume_id": parent("The volume's id."), "server_id": parent("The server's id."),
			"automount": automount.OptionalComputed(),
		},
		Plan: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
			if id := change.Int("volume_id"); change.Creating() && id != 0 {
				if volume, err := c.Volumes.Recall(ctx, id); err == nil {
					checkSameLocation(ctx, c, change, "server_id", volume.Location.Name)
				}
			}
			if change.Replacing() {
				change.Warn("", "A volume will be detached", "Server %d loses volume %d. Unmount it there first.", change.Prior.Int("server_id"), change.Prior.Int("volume_id"))
			}
			return nil
		},
		Create: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
			return shown(c.AttachVolume(ctx, change.Int("volume_id"), change.Int("server_id"), change.Bool("automount")))
		},
		Read: func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
			return shown(c.Volumes.Find(ctx, state.Int("volume_id")))
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DetachVolume(ctx, state.Int("volume_id"), state.Int("server_id"))
		},
		Orphans: func(_ context.Context, _ *cloud.Client, planned object) ([]string, error) {
			return candidate(planned, planned.String("volume_id"), "volume_id", "server_id")
		},
	}
}
