package servers

import (
	"cmp"
	"context"
	"strings"

	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/networks"
	"github.com/settle/settle/internal/ionos/provider/volumes"
	"github.com/settle/settle/internal/tfkit"
)

// export writes the first volume and NIC as blocks. Rules are resources of their own, since the official
// provider imports only one of them with the server.
func (f flavour) export(ctx context.Context, account *access.Account, draft *tfkit.Draft) error {
	if start, _, _ := strings.Cut(draft.String("id"), "-"); strings.Contains(draft.String("hostname"), start) {
		draft.Omit("hostname") // The cloud made it from the id.
	}
	bootsElsewhere := draft.String("boot_volume") != cmp.Or(draft.Strings("inline_volume_ids")...)
	if bootsElsewhere || tfkit.Given(draft.Object["boot_cdrom"]) {
		draft.Unimportable = append(draft.Unimportable, "ionoscloud_server_boot_device_selection")
	}
	draft.Object = draft.With(tfkit.Object{"firewallrule_id": nil, "firewallrule_ids": nil})
	if err := f.exportNIC(ctx, account, draft); err != nil || !draft.Has("volume") {
		return err
	}
	volume := draft.Object.Object("volume")
	inherited, err := volumes.ExportImage(ctx, account, draft, volume, draft.String("boot_image"))
	draft.Write("volume", []tfkit.Object{volume.Without(inherited...)})
	return err
}

// exportNIC leaves a NIC with a flow log to a resource of its own, since the block cannot hold one.
func (f flavour) exportNIC(ctx context.Context, account *access.Account, draft *tfkit.Draft) error {
	here, err := f.kind().Locate(account, draft.Object)
	if err != nil || !draft.Has("nic") {
		return err
	}
	live, err := here.Find(ctx, here.Ref)
	if err != nil {
		return err
	}
	if nic, _ := live.Child("nics", draft.String("primary_nic")); len(nic.Children("flowlogs")) > 0 && f.leastNIC == 0 {
		draft.Object = draft.With(tfkit.Object{"nic": nil, "primary_nic": nil, "primary_ip": nil})
		return nil
	}
	block := draft.Object.Object("nic")
	chosen, err := networks.ChosenAddresses(ctx, account, draft.Object, block)
	draft.Write("nic", []tfkit.Object{block.With(chosen).Without("firewall")})
	return err
}
