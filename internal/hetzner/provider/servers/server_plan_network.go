package servers

import (
	"context"
	"slices"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/firewalls"
	"github.com/settle/settle/internal/hetzner/provider/networks"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

func planServerNetworks(ctx context.Context, c *cloud.Client, change *tfkit.Change) {
	if !change.Changed("network") || change.Get("network") == tfkit.Unknown {
		return
	}
	left := change.Prior.Objects("network")
	var seen []int64
	// The plan's blocks are in the order of the configuration's.
	for i, planned := range change.Objects("network") {
		config := change.Config.Objects("network")[i]
		network := networks.Attachment(config).Network
		if network != 0 && slices.Contains(seen, network) {
			change.Fail("network", "A network is declared twice",
				"A server has one address in a network, so network %d can have only one block. Use alias_ips for more.",
				network)
		}
		seen = append(seen, network)
		var prior tfkit.Object
		if j := slices.IndexFunc(left, func(place tfkit.Object) bool {
			return networks.Attachment(place).Network == network
		}); j >= 0 {
			prior = left[j]
		}
		if !networks.PlanPlace(ctx, c, change, "network", prior, config, planned) {
			left = slices.DeleteFunc(left, func(place tfkit.Object) bool {
				return networks.Attachment(place).Network == network
			})
		}
	}
	if change.Replacing() {
		return
	}
	for _, place := range left {
		networks.PlanLeaving(ctx, c, change, place)
		change.Warn("network", "The server will be detached from a network",
			"Server %q loses the address %s in network %d, and the connections that use it.",
			change.Prior.String("name"), place.String("ip"), networks.Attachment(place).Network)
	}
}

// planPublicNet returns "public_net" if the change stops the server.
func planPublicNet(ctx context.Context, c *cloud.Client, change *tfkit.Change) (stops []string) {
	if !change.Changed("public_net") {
		return nil
	}
	was, want, block := publicNet(change.Prior), publicNet(change.Object), change.Object.Object("public_net")
	shows := [2][]string{{"ipv4_address"}, {"ipv6_address", "ipv6_network"}}
	for i, family := range cloud.Families {
		known := change.Get("public_net") != tfkit.Unknown && block.Known(family, family+"_enabled")
		if known && want[i] == was[i] && !change.Creating() {
			continue
		}
		if !change.Creating() {
			change.Recompute(shows[i]...)
			stops = []string{"public_net"}
		}
		if !want[i].Enabled && block.Int(family) != 0 {
			change.Warn("public_net", "A primary IP is not used", "%s is set, but %[1]s_enabled is false.", family)
		}
		if want[i].IP != 0 {
			checkPrimaryIP(ctx, c, change, family, want[i].IP)
		}
	}
	if len(stops) > 0 && !want[0].Enabled && !want[1].Enabled && !change.Has("network") {
		change.Recompute("status")
		change.Warn("public_net", "The server may stay off",
			"With no public address, it starts again only if it is in a private network.")
	}
	return stops
}

func checkPrimaryIP(ctx context.Context, c *cloud.Client, change *tfkit.Change, family string, id int64) {
	ip, err := c.PrimaryIPs.Recall(ctx, id)
	place := change.String("location")
	switch {
	case err != nil: // The apply will tell.
	case ip.Type != family:
		change.Fail("public_net", "The primary IP has the wrong version", "%s is set to primary IP %q, which is %s.",
			family, ip.Name, ip.Type)
	case place != "" && !cloud.Is(&ip.Location, place):
		change.Fail("public_net", "The primary IP is in another location",
			"Primary IP %q is in %s, and the server in %s.", ip.Name, ip.Location.Name, place)
	}
}

func planServerFirewalls(ctx context.Context, c *cloud.Client, change *tfkit.Change) {
	want := publicNet(change.Object)
	public := want[0].Enabled || want[1].Enabled
	switch {
	case change.Creating() && !public:
		change.Run.Note(firewalls.PrivateServer, tfkit.Object{"name": change.Get("name")})
	case change.Creating() || change.Replacing():
	case public && change.Changed("public_net"):
		change.Run.Note(firewalls.AddressGained, tfkit.Object{"server_id": change.Prior.Int("id")})
	case !public && change.Changed("firewall_ids"):
		added := lists.Without(change.Ints("firewall_ids"), change.Prior.Ints("firewall_ids")...)
		if len(added) > 0 || !change.Known("firewall_ids") {
			firewalls.CheckPublic(ctx, c, change, "firewall_ids", []int64{change.Prior.Int("id")}, false)
		}
	}
}
