// Package volumes declares volumes and snapshots, and the lookup of the images that volumes are made from.
package volumes

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Resource declares ionoscloud_volume.
func Resource() kit.Resource {
	return kit.Resource{
		Name:       "volume",
		Doc:        "A disk, attached to a server.",
		Schema:     volumes.Schema(),
		Read:       volumes.Read,
		Create:     volumes.CreateWith(attachAndFill),
		Update:     volumes.Update,
		Delete:     volumes.Delete,
		Plan:       volumes.PlanWith(planVolume),
		PlanRemove: volumes.PlanRemove,
		Import:     volumes.ImportOne,
		ImportID:   tfkit.IDForm("$datacenter_id/$server_id/$id"),
		List:       listAttached,
		Orphans:    volumes.Orphans,
		Export:     exportVolume,
	}
}

var volumes = kit.Kind{
	Name:       "volume",
	Path:       kit.DatacenterPath + "/volumes",
	Fields:     volumeResourceFields(),
	ImportPath: kit.ServerPath,
	Parts:      []kit.Part{{Write: moveVolume}},
}

func volumeResourceFields() kit.Fields {
	return Fields().With(CredentialFields()).With(kit.Fields{
		"size": Fields()["size"].Required(),
		"server_id": kit.Output(tfkit.String("The server to attach it to.").Required().Check(kit.IsID("server_id"))).
			As("bootServer").RefersTo(kit.ServerTypes...),
		"image_name":    kit.Aside(ImageNameAttr.Optional()),
		"image":         kit.Output(tfkit.String("The id of the image or snapshot that it was made from.")),
		"image_id":      kit.Output(tfkit.String("The same as `image`.")).As("image"),
		"sshkey":        kit.Aside(tfkit.String("Always empty: the API does not return keys.")),
		"allow_replace": kit.AllowReplace,
	})
}

func attachAndFill(ctx context.Context, here kit.Place, change *tfkit.Change, how *cloud.Creation) error {
	// One request both makes and attaches it, so that no error leaves it half done.
	how.Via = kit.ServerPath.Of(change.Object) + "/volumes"
	return AddImage(ctx, here, how.Properties, change.String("image_name"), change.Object)
}

func moveVolume(ctx context.Context, here kit.Place, live cloud.Entity, change *tfkit.Change) (bool, error) {
	holder := live.Properties.String("bootServer")
	if holder == change.String("server_id") {
		return false, nil
	}
	if holder != "" {
		from := kit.DatacenterPath.Ref(change.Object).Below("servers", holder)
		if err := here.SetLink(ctx, from, "volumes", live.ID, false); err != nil {
			return true, err
		}
	}
	return true, here.SetLink(ctx, kit.ServerPath.Ref(change.Object), "volumes", live.ID, true)
}

func planVolume(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if change.Creating() {
		CheckImage(ctx, c, change, change.Get("image_name"), change.Object, change.Config)
		return nil
	}
	if change.Changed("image_name") && change.Prior.Has("image_name") && !change.Bool("allow_replace") {
		change.Warn("image_name", "The volume keeps its image",
			"An image is used once, when a volume is made. Set allow_replace = true to make a new volume from it.")
		change.Keep("image_name")
	}
	kit.GuardReplacement(change, kit.ChangedAmong(change, append(FixedOnVolume, "image_name")...)...)
	if !change.Replacing() {
		CheckGrowth(change.Report, "size", change.Prior, change.Object)
		WarnOfLateCredentials(change)
	}
	if change.Changed("server_id") {
		change.Recompute("boot_server", "device_number", "pci_slot")
	}
	return nil
}

// listAttached leaves out the volumes with no server, which this resource cannot describe.
func listAttached(ctx context.Context, account *access.Account) ([]tfkit.Object, error) {
	all, err := volumes.ListAll(ctx, account)
	return lists.Where(all, func(volume tfkit.Object) bool { return volume.Has("server_id") }), err
}

func exportVolume(ctx context.Context, account *access.Account, draft *tfkit.Draft) error {
	inherited, err := ExportImage(ctx, account, draft, draft.Object, draft.String("image"))
	draft.Omit(inherited...)
	return err
}

// Source declares the data source ionoscloud_volume.
func Source() kit.DataSource {
	s := kit.ByName("volume")
	s.Says = kit.Headlines{
		Both:    kit.UpperCaseBoth,
		Neither: "please provide either the volume ID or name",
		ByID:    "an error occurred while fetching volume with ID",
	}
	s.Hide = []string{"server_id", "image_name", "image_id", "ssh_keys", "ssh_key_path", "pci_slot", "allow_replace"}
	return volumes.DataSource(s)
}
