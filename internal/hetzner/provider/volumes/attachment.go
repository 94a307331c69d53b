package volumes

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// AttachmentResource declares hcloud_volume_attachment.
func AttachmentResource() kit.Resource {
	return kit.Resource{
		Name:     "volume_attachment",
		Doc:      "The attachment of a volume to a server.",
		Schema:   attachmentSchema,
		Read:     readAttachment,
		Create:   createAttachment,
		Delete:   deleteAttachment,
		Plan:     planAttachment,
		Link:     kit.LinkOf("volume_id", "server_id"),
		Import:   importAttachment,
		ImportID: tfkit.IDForm("$volume_id"),
		List:     listAttachments,
		Orphans:  attachmentOrphans,
	}
}

var attachmentSchema = tfkit.Schema{
	"id":        tfkit.String("The volume's id."),
	"volume_id": kit.Parent("The volume's id.", "hcloud_volume"),
	"server_id": kit.Parent("The server's id.", "hcloud_server"),
	"automount": automount.OptionalComputed(),
}

func shownAttachment(volume *schema.Volume, err error) (tfkit.Object, error) {
	if err != nil {
		return nil, err
	}
	if volume.Server == nil {
		return nil, converge.ErrNotFound
	}
	return showAttachment(volume), nil
}

func showAttachment(volume *schema.Volume) tfkit.Object {
	return tfkit.Object{"id": volume.ID, "volume_id": volume.ID, "server_id": volume.Server}
}

func readAttachment(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	return shownAttachment(c.Volumes.Find(ctx, state.Int("volume_id")))
}

func createAttachment(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	volume, err := c.AttachVolume(ctx, change.Int("volume_id"), change.Int("server_id"), change.Bool("automount"))
	return shownAttachment(volume, err)
}

func deleteAttachment(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.DetachVolume(ctx, state.Int("volume_id"), state.Int("server_id"))
}

func planAttachment(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if id := change.Int("volume_id"); change.Creating() && id != 0 {
		if volume, err := c.Volumes.Recall(ctx, id); err == nil {
			kit.CheckSameLocation(ctx, c, change, "server_id", volume.Location.Name)
		}
	}
	if change.Replacing() {
		change.Warn("", "A volume will be detached",
			"Server %d loses volume %d. Unmount it there first.", change.Prior.Int("server_id"),
			change.Prior.Int("volume_id"))
	}
	return nil
}

func importAttachment(_ context.Context, _ *cloud.Client, id string) (tfkit.Object, error) {
	return kit.ImportOwnedBy("volume_id", id)
}

func listAttachments(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	all, err := c.Volumes.Catalogue(ctx, nil)
	attached := lists.Where(all, func(volume *schema.Volume) bool { return volume.Server != nil })
	return lists.Each(attached, showAttachment), err
}

func attachmentOrphans(_ context.Context, _ *cloud.Client, planned tfkit.Object) ([]string, error) {
	return kit.Candidate(planned, planned.String("volume_id"), "volume_id", "server_id")
}
