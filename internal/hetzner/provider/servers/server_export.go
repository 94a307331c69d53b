package servers

import (
	"context"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/firewalls"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// exportServer names the primary IPs that are resources of their own. Its networks are hcloud_server_network's.
func exportServer(ctx context.Context, c *cloud.Client, draft *tfkit.Draft) error {
	kit.LeaveOutLabelled(draft, "hcloud/node-group", "", "Kubernetes' cluster autoscaler")
	live, err := c.Servers.Find(ctx, draft.Int("id"))
	if err != nil {
		return err
	}
	draft.Write("iso", servers.Show(live)["iso"])
	draft.Omit("network")
	block, usual := draft.Object.Object("public_net"), true
	for _, family := range cloud.Families {
		automatic := false
		if block.Has(family) {
			if automatic, err = c.GoesWithServer(ctx, block.Int(family)); err != nil {
				return err
			}
		}
		if usual = usual && automatic; automatic {
			block = block.With(tfkit.Object{family: 0})
		}
	}
	if draft.Write("public_net", []tfkit.Object{block}); !usual {
		// The official provider does not import the block, and would stop the server to assign the addresses anew.
		draft.Ignored = append(draft.Ignored, "public_net")
	}
	onServers, err := firewalls.ExportedOnServers(ctx, c)
	if !onServers {
		draft.Omit("firewall_ids")
	}
	return err
}
