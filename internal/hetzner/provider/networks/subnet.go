package networks

import (
	"context"
	"strconv"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// SubnetResource declares hcloud_network_subnet.
func SubnetResource() kit.Resource {
	return kit.Resource{
		Name:       "network_subnet",
		Doc:        "A range of a network from which servers and load balancers get addresses.",
		Schema:     subnetSchema,
		Read:       subnets.readPart,
		Create:     createSubnet,
		Delete:     deleteSubnet,
		Plan:       planSubnet,
		PlanRemove: planSubnetRemoval,
		Import:     subnets.importPart,
		ImportID:   tfkit.IDForm("$id"),
		List:       listSubnets,
		Orphans:    subnets.partOrphans,
		Export:     subnets.exportPart,
	}
}

var subnetSchema = partSchema.With(tfkit.Schema{
	"ip_range": kit.CIDR("The range, within the network's.").Check(privateRange(30)),
	"type": tfkit.String("`cloud` or `vswitch`. The older `server` is the same as `cloud`.").
		Required().Replaces().Check(tfkit.OneOf("cloud", "server", "vswitch")).
		Same(func(a, b string) bool { return a != "vswitch" && b != "vswitch" }),
	"network_zone": tfkit.String("The network zone, such as `eu-central`.").Required().Replaces(),
	"vswitch_id":   tfkit.Int("The vSwitch's id, for the type `vswitch`.").Optional().Replaces(),
	"gateway":      tfkit.String("The gateway's address."),
})

var subnets = part{argument: "ip_range", find: findSubnet}

func findSubnet(network *schema.Network, ipRange string) tfkit.Object {
	subnet := cloud.Subnet(network, ipRange)
	if subnet == nil {
		return nil
	}
	return tfkit.Object{
		"ip_range": ipRange, "type": subnet.Type, "network_zone": subnet.NetworkZone,
		"vswitch_id": subnet.VSwitchID, "gateway": subnet.Gateway,
	}
}

func createSubnet(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	network, err := c.AddSubnet(ctx, change.Int("network_id"), schema.NetworkSubnet{
		Type:        change.String("type"),
		IPRange:     kit.RangeOf(change.Object, "ip_range").String(),
		NetworkZone: change.String("network_zone"),
		VSwitchID:   change.Int("vswitch_id"),
	})
	return subnets.shownPart(change.Object, network, err)
}

func deleteSubnet(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	leaving := lists.Each(state.Covered(), func(server string) int64 {
		id, _ := strconv.ParseInt(server, 10, 64) // The plan wrote it.
		return id
	})
	return c.DeleteSubnet(ctx, state.Int("network_id"), kit.RangeOf(state.Object, "ip_range"), leaving)
}

func planSubnet(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if change.Known("type", "vswitch_id") && (change.String("type") == "vswitch") != change.Has("vswitch_id") {
		change.Fail("vswitch_id", "Invalid attribute combination",
			"vswitch_id must be set for the type vswitch, and only for that.")
	}
	if !change.Creating() {
		return nil
	}
	if network, want := networkRange(ctx, c, change.Int("network_id")),
		kit.RangeOf(change.Object, "ip_range"); network.IsValid() && want.IsValid() && !encloses(network, want) {
		change.Warn("ip_range", "The subnet lies outside its network",
			"The network's range is %s now. Unless this plan extends it, the API will refuse %s.", network, want)
	}
	kit.CheckZone(ctx, c, change)
	return nil
}

// planSubnetRemoval lets the deletion take off the servers that the same plan moves off.
func planSubnetRemoval(ctx context.Context, _ *cloud.Client, removal *tfkit.Removal) {
	// The servers in a subnet that is replaced refer to it, so they are planned later.
	if !removal.Replacing {
		removal.AwaitOtherPlans(ctx)
	}
	if order := removal.Order(); order != tfkit.DeletedLast {
		// A replacement follows the configuration's lifecycle, which the state may not show yet.
		certain := order == tfkit.DeletedFirst && !removal.Replacing
		removal.Run.Note(subnetGoes, removal.Prior.With(tfkit.Object{"deleted_first": certain}))
	}
	for _, left := range removal.Run.Notes(serverLeaves) {
		if holds(removal.Prior, left.Int("network_id"), left.String("ip")) {
			removal.Cover(left.String("server_id"))
		}
	}
}

func listSubnets(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	return kit.ListParts(ctx, c.Networks, func(network *schema.Network) []tfkit.Object {
		return lists.Each(network.Subnets, func(subnet schema.NetworkSubnet) tfkit.Object {
			return subnets.listedPart(network, subnet.IPRange)
		})
	})
}
