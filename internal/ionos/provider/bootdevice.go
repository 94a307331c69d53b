package provider

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func bootDeviceResource() resource {
	locate := func(account *Account, o object) (at, error) {
		c, err := account.of(o)
		return at{c, cloud.Ref{Path: serverPath.of(o), Depth: 2}}, err
	}
	choose := func(ctx context.Context, account *Account, change *tfkit.Change) (object, error) {
		here, err := locate(account, change.Object)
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
		return object{"id": uuid.NewString(), "default_boot_volume_id": cmp.Or(server.Properties.Nested("bootVolume").String("id"), cmp.Or(server.ChildIDs("volumes")...))}, err
	}
	return resource{
		Name: "server_boot_device_selection", Doc: "Chooses what a server boots from. Deleting it goes back to the volume that it booted from before, or else its oldest.",
		Schema: serverPath.schema().With(tfkit.Schema{
			"id": idAttr, "location": locationAttr,
			"boot_device_id":         tfkit.String("A volume or a CD-ROM image. Unset means the network.").Optional().Check(tfkit.OrEmpty(isID("boot_device_id"))),
			"default_boot_volume_id": tfkit.String("The volume to go back to."),
		}),
		Plan: func(_ context.Context, _ *Account, change *tfkit.Change) error {
			if change.Creating() || change.Changed("boot_device_id") {
				change.Warn("", "A server will be restarted", "A running server restarts when its boot device changes.")
			}
			return nil
		},
		Create: choose, Update: choose, Link: &tfkit.Link{Key: serverPath.of},
		Read: func(ctx context.Context, account *Account, state *tfkit.State) (object, error) {
			here, err := locate(account, state.Object)
			if err != nil {
				return nil, err
			}
			server, err := here.Find(ctx, here.Ref)
			return object{"boot_device_id": cloud.BootDevice(server)}, err
		},
		Delete: func(ctx context.Context, account *Account, state *tfkit.State) error {
			here, err := locate(account, state.Object)
			if err != nil {
				return err
			}
			server, err := here.Live(ctx, here.Ref)
			if _, attached := server.Child("volumes", state.String("default_boot_volume_id")); err != nil || !attached {
				return err
			}
			return converge.Needed(here.SetBootDevice(ctx, here.Ref, state.String("default_boot_volume_id"), false))
		},
	}
}
