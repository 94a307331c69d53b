package servers

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// BootDeviceResource declares ionoscloud_server_boot_device_selection.
func BootDeviceResource() kit.Resource {
	return kit.Resource{
		Name: "server_boot_device_selection",
		Doc: "Chooses what a server boots from. " +
			"Deleting it goes back to the volume that it booted from before, or else its oldest.",
		Schema: bootDeviceSchema,
		Read:   readBootDevice,
		Create: chooseBootDevice,
		Update: chooseBootDevice,
		Delete: restoreBootDevice,
		Plan:   planBootDevice,
		Link:   &tfkit.Link{Key: kit.ServerPath.Of},
	}
}

var bootDeviceSchema = kit.ServerPath.Schema().With(tfkit.Schema{
	"id":       kit.IDAttr,
	"location": kit.LocationAttr,
	"boot_device_id": tfkit.String("A volume or a CD-ROM image. Unset means the network.").
		Optional().Check(tfkit.OrEmpty(kit.IsID("boot_device_id"))).RefersTo("ionoscloud_volume"),
	"default_boot_volume_id": tfkit.String("The volume to go back to."),
})

func locateServer(account *access.Account, o tfkit.Object) (kit.Place, error) {
	c, err := account.Of(o)
	return kit.Place{Client: c, Ref: cloud.Ref{Path: kit.ServerPath.Of(o), Depth: 2}}, err
}

func readBootDevice(ctx context.Context, account *access.Account, state *tfkit.State) (tfkit.Object, error) {
	here, err := locateServer(account, state.Object)
	if err != nil {
		return nil, err
	}
	server, err := here.Find(ctx, here.Ref)
	return tfkit.Object{"boot_device_id": cloud.BootDevice(server)}, err
}

func chooseBootDevice(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
	here, err := locateServer(account, change.Object)
	if err != nil {
		return nil, err
	}
	server, err := here.Live(ctx, here.Ref)
	if err != nil {
		return nil, err
	}
	err = here.SetBootDevice(ctx, here.Ref, change.String("boot_device_id"), true)
	if !converge.MayExist(ctx, err) {
		return nil, err
	}
	before := cmp.Or(server.Properties.Nested("bootVolume").String("id"), cmp.Or(server.ChildIDs("volumes")...))
	return tfkit.Object{"id": uuid.NewString(), "default_boot_volume_id": before}, err
}

func restoreBootDevice(ctx context.Context, account *access.Account, state *tfkit.State) error {
	here, err := locateServer(account, state.Object)
	if err != nil {
		return err
	}
	server, err := here.Live(ctx, here.Ref)
	if _, attached := server.Child("volumes", state.String("default_boot_volume_id")); err != nil || !attached {
		return err
	}
	return converge.Needed(here.SetBootDevice(ctx, here.Ref, state.String("default_boot_volume_id"), false))
}

func planBootDevice(_ context.Context, _ *access.Account, change *tfkit.Change) error {
	if change.Creating() || change.Changed("boot_device_id") {
		change.Warn("", "A server will be restarted", "A running server restarts when its boot device changes.")
	}
	return nil
}
