package provider

import (
	"context"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func volumeResource() resource {
	return resource{
		Name:       "volume",
		Doc:        "A disk that can move between the servers of a location.",
		Schema:     volumeSchema,
		Read:       volumes.read,
		Create:     saveVolume,
		Update:     saveVolume,
		Delete:     deleteVolume,
		Plan:       planVolume,
		Import:     volumes.importOne,
		ImportID:   tfkit.IDForm("$id"),
		List:       volumes.listAll,
		Orphans:    volumes.orphans,
		Protection: "delete_protection",
	}
}

var volumeSchema = tfkit.Schema{
	"id": textID, "labels": labels, "delete_protection": protection, "location": location, "automount": automount,
	"name":      uniqueName.Check(tfkit.Matching(`^\S{1,64}$`, "must have at most 64 characters and no space")),
	"size":      tfkit.Int("The size in GB. It can only grow.").Required().Check(tfkit.Between(10, 10240)),
	"server_id": tfkit.Int("The id of the server that it is attached to, or 0.").Link().RefersTo("hcloud_server"),
	"format": tfkit.String("The file system to make at creation: `ext4` or `xfs`.").
		Optional().Local().Unreadable().Check(tfkit.OrEmpty(tfkit.OneOf("ext4", "xfs"))),
	"linux_device": tfkit.String("The device's path on a server."),
}

var automount = tfkit.Bool("Whether the server mounts the volume when it is attached.").Optional().Local().Unreadable()

var volumes = kind[schema.Volume]{
	of:   func(c *cloud.Client) *cloud.Collection[schema.Volume] { return c.Volumes },
	more: showVolume,
}

func showVolume(volume *schema.Volume) object {
	return object{
		"size":              volume.Size,
		"location":          nameOrID(&volume.Location),
		"server_id":         cloud.Value(volume.Server),
		"linux_device":      volume.LinuxDevice,
		"delete_protection": volume.Protection.Delete,
	}
}

func saveVolume(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
	return volumes.shown(c.SaveVolume(ctx, cloud.Volume{
		Named:     named(change.Object),
		Size:      change.Int("size"),
		Location:  strings.ToLower(change.String("location")),
		Format:    change.String("format"),
		Automount: change.Bool("automount"),
		Protected: change.Bool("delete_protection"),
		Server:    linked(change, "server_id"),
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
	planLocation(ctx, c, change, "location")
	switch {
	case change.Creating() && !config.Has("location") && !config.Has("server_id"):
		change.Fail("location", "Invalid attribute combination", "One of location and server_id must be set.")
	case change.Creating() && config.Int("server_id") != 0 && config.Bool("automount") && !config.Has("format"):
		change.Fail("automount", "Invalid attribute combination", "automount needs a file system: set format too.")
	case change.Creating(), change.Replacing():
	case change.Known("size") && change.Int("size") < change.Prior.Int("size"):
		change.Fail("size", "A volume cannot shrink", "It has %d GB. Keep at least that, or taint it to get a new, empty one.", change.Prior.Int("size"))
	case change.Changed("format") && change.Has("format"):
		change.Warn("format", "The volume is not formatted again", "format counts only at creation. The data and the file system stay as they are.")
	}
	if change.Changed("server_id") {
		checkSameLocation(ctx, c, change, "server_id", change.String("location"))
		if change.Prior.Has("server_id") {
			change.Warn("server_id", "A volume will be detached", "Server %d loses the disk. Unmount it there first.", change.Prior.Int("server_id"))
		}
	}
	return nil
}

func volumeSources() []dataSource {
	item := volumeSchema.Without("automount", "format")
	return lookups[schema.Volume]{
		kind: volumes, name: "volume", plural: "volumes", item: item, plain: true,
		one: tfkit.Schema{
			"selector": oldSelector, "with_status": withStatus,
			"location": item["location"].Computed().OptionalComputed(), "server_id": item["server_id"].Computed().OptionalComputed(),
		},
		many: tfkit.Schema{"with_status": withStatus},
	}.sources()
}
