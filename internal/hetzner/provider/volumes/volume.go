// Package volumes declares volumes and their attachment to servers.
package volumes

import (
	"context"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// Resource declares hcloud_volume.
func Resource() kit.Resource {
	return kit.Resource{
		Name:       "volume",
		Doc:        "A disk that can move between the servers of a location.",
		Schema:     volumeSchema,
		Read:       volumes.Read,
		Create:     saveVolume,
		Update:     saveVolume,
		Delete:     deleteVolume,
		Plan:       planVolume,
		Import:     volumes.Import,
		ImportID:   tfkit.IDForm("$id"),
		List:       volumes.List,
		Orphans:    volumes.Orphans,
		Export:     exportVolume,
		Protection: "delete_protection",
	}
}

var volumeSchema = tfkit.Schema{
	"id":                kit.TextID,
	"labels":            kit.Labels,
	"delete_protection": kit.Protection,
	"location":          kit.Location,
	"automount":         automount,
	"name": kit.UniqueName.Check(tfkit.Matching(`^\S{1,64}$`,
		"must have at most 64 characters and no space")),
	"size": tfkit.Int("The size in GB. It can only grow.").Required().Check(tfkit.Between(10, 10240)),
	"server_id": tfkit.Int("The id of the server that it is attached to, or 0.").
		Link().Unwritten().RefersTo("hcloud_server"),
	"format": tfkit.String("The file system to make at creation: `ext4` or `xfs`.").
		Optional().Local().Unreadable().Check(tfkit.OrEmpty(tfkit.OneOf("ext4", "xfs"))),
	"linux_device": tfkit.String("The device's path on a server."),
}

var automount = tfkit.Bool("Whether the server mounts the volume when it is attached.").Optional().Local().Unreadable()

var volumes = kit.Kind[schema.Volume]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.Volume] { return c.Volumes },
	Attributes: volumeAttributes,
}

func volumeAttributes(volume *schema.Volume) tfkit.Object {
	return tfkit.Object{
		"size":              volume.Size,
		"location":          kit.NameOrID(&volume.Location),
		"server_id":         cloud.Value(volume.Server),
		"linux_device":      volume.LinuxDevice,
		"delete_protection": volume.Protection.Delete,
	}
}

func saveVolume(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	return volumes.Shown(c.SaveVolume(ctx, cloud.Volume{
		Named:     kit.Named(change.Object),
		Size:      change.Int("size"),
		Location:  strings.ToLower(change.String("location")),
		Format:    change.String("format"),
		Automount: change.Bool("automount"),
		Protected: change.Bool("delete_protection"),
		Server:    kit.Linked(change, "server_id"),
	}))
}

func deleteVolume(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	if state.Bool("delete_protection") {
		return c.DeleteVolume(ctx, state.Int("id"), 0)
	}
	return c.DeleteVolume(ctx, state.Int("id"), state.Int("server_id"))
}

func planVolume(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	config := change.Config
	kit.PlanLocation(ctx, c, change, "location")
	switch {
	case change.Creating() && !config.Has("location") && !config.Has("server_id"):
		change.Fail("location", "Invalid attribute combination", "One of location and server_id must be set.")
	case change.Creating() && config.Int("server_id") != 0 && config.Bool("automount") && !config.Has("format"):
		change.Fail("automount", "Invalid attribute combination", "automount needs a file system: set format too.")
	case change.Creating(), change.Replacing():
	case change.Known("size") && change.Int("size") < change.Prior.Int("size"):
		change.Fail("size", "A volume cannot shrink",
			"It has %d GB. Keep at least that, or taint it to get a new, empty one.", change.Prior.Int("size"))
	case change.Changed("format") && change.Has("format"):
		change.Warn("format", "The volume is not formatted again",
			"format counts only at creation. The data and the file system stay as they are.")
	}
	if change.Changed("server_id") {
		kit.CheckSameLocation(ctx, c, change, "server_id", change.String("location"))
		if change.Prior.Has("server_id") {
			change.Warn("server_id", "A volume will be detached",
				"Server %d loses the disk. Unmount it there first.", change.Prior.Int("server_id"))
		}
	}
	return nil
}

func exportVolume(ctx context.Context, c *cloud.Client, draft *tfkit.Draft) error {
	volume, err := c.Volumes.Find(ctx, draft.Int("id"))
	if err != nil {
		return err
	}
	draft.Write("format", volume.Format)
	kit.LeaveOutLabelled(draft, "managed-by", "csi-driver", "Kubernetes' CSI driver")
	return nil
}

// Sources declares hcloud_volume and hcloud_volumes.
func Sources() []kit.DataSource {
	item := volumeSchema.Without("automount", "format")
	return kit.Lookups[schema.Volume]{
		Kind: volumes, Name: "volume", Plural: "volumes", Item: item, Plain: true,
		One: tfkit.Schema{
			"selector": kit.OldSelector, "with_status": kit.WithStatus,
			"location":  item["location"].Computed().OptionalComputed(),
			"server_id": item["server_id"].Computed().OptionalComputed(),
		},
		Many: tfkit.Schema{"with_status": kit.WithStatus},
	}.DataSources()
}
