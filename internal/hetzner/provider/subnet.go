package provider

import (
	"context"
	"strconv"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

func subnetResource() resource {
	return networkPart(resource{
		Name: "network_subnet", Doc: "A range of a network from which servers and load balancers get addresses.",
		Schema: tfkit.Schema{
			"ip_range": cidr("The range, within the network's.").Check(privateRange(30)),
			"type": tfkit.String("`cloud` or `vswitch`. The older `server` is the same as `cloud`.").Required().Replaces().
				Check(tfkit.OneOf("cloud", "server", "vswitch")).Same(func(a, b string) bool { return a != "vswitch" && b != "vswitch" }),
			"network_zone": tfkit.String("The network zone, such as `eu-central`.").Required().Replaces(),
			"vswitch_id":   tfkit.Int("The vSwitch's id, for the type `vswitch`.").Optional().Replaces(),
			"gateway":      tfkit.String("The gateway's address."),
		},
		Plan: planSubnet, PlanRemove: planSubnetRemoval,
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			leaving := lists.Each(state.Covered(), func(server string) int64 {
				id, _ := strconv.ParseInt(server, 10, 64) // The plan wrote it.
				return id
			})
			return c.DeleteSubnet(ctx, state.Int("network_id"), rangeOf(state.Object, "ip_range"), leaving)
		},
	}, "ip_range", func(network *schema.Network, ipRange string) object {
		subnet := cloud.Subnet(network, ipRange)
		if subnet == nil {
			return nil
		}
		return object{"ip_range": ipRange, "type": subnet.Type, "network_zone": subnet.NetworkZone, "vswitch_id": subnet.VSwitchID, "gateway": subnet.Gateway}
	}, func(ctx context.Context, c *cloud.Client, want object) (*schema.Network, error) {
		return c.AddSubnet(ctx, want.Int("network_id"), schema.NetworkSubnet{
			Type: want.String("type"), IPRange: rangeOf(want, "ip_range").String(), NetworkZone: want.String("network_zone"), VSwitchID: want.Int("vswitch_id"),
		})
	})
}

func planSubnet(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if change.Known("type", "vswitch_id") && (change.String("type") == "vswitch") != change.Has("vswitch_id") {
		change.Fail("vswitch_id", "Invalid attribute combination", "vswitch_id must be set for the type vswitch, and only for that.")
	}
	if !change.Creating() {
		return nil
	}
	if network, want := networkRange(ctx, c, change.Int("network_id")), rangeOf(change.Object, "ip_range"); network.IsValid() && want.IsValid() && !encloses(network, want) {
		change.Warn("ip_range", "The subnet lies outside its network", "The network's range is %s now. Unless this plan extends it, the API will refuse %s.", network, want)
	}
	checkZone(ctx, c, change)
	return nil
}
