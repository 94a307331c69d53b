package servers

import (
	"context"

	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/networks"
	"github.com/settle/settle/internal/ionos/provider/volumes"
	"github.com/settle/settle/internal/tfkit"
)

// exportServer writes the first volume and NIC as blocks. Rules are resources of their own, since the official
// provider imports only one of them with the server.
func exportServer(ctx context.Context, account *access.Account, draft *tfkit.Draft) error {
	draft.Object = draft.With(tfkit.Object{"firewallrule_id": nil, "firewallrule_ids": nil})
	if nic := draft.Object.Object("nic"); nic != nil {
		chosen, err := networks.ChosenAddresses(ctx, account, draft.Object, nic)
		if err != nil {
			return err
		}
		draft.Write("nic", []tfkit.Object{nic.With(chosen).Without("firewall")})
	}
	volume := draft.Object.Object("volume")
	if volume == nil {
		return nil
	}
	named, err := volumes.ExportImage(ctx, account, draft, draft.String("boot_image"))
	if named {
		draft.Write("volume", []tfkit.Object{volume.Without("licence_type")})
	}
	return err
}
