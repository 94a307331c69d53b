package provider

import (
	"context"
	"errors"
	"net/netip"
	"slices"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// parsePartID reads the id of a subnet or a route.
func parsePartID(id string) (int64, netip.Prefix, error) {
	const form = "NETWORK_ID-RANGE, such as 123-10.0.1.0/24"
	network, rest, err := splitID(id, "-", form)
	prefix, errRange := netip.ParsePrefix(rest)
	if errors.Join(err, errRange) != nil {
		return 0, netip.Prefix{}, badID(id, form)
	}
	return network, prefix.Masked(), nil
}

// networkPart completes a subnet or a route, whose range is in the given argument.
func networkPart(r resource, argument string, show func(*schema.Network, string) object, add func(context.Context, *cloud.Client, object) (*schema.Network, error)) resource {
	id := func(o object) string { return cloud.PartID(o.Int("network_id"), rangeOf(o, argument).String()) }
	shown := func(o object, network *schema.Network, err error) (object, error) {
		if err != nil {
			return nil, err
		}
		if part := show(network, rangeOf(o, argument).String()); part != nil {
			return part.With(object{"id": id(o)}), nil
		}
		return nil, converge.ErrNotFound
	}
	r.Schema = r.Schema.With(tfkit.Schema{"id": tfkit.String("`NETWORK_ID-RANGE`."), "network_id": parent("The network's id.")})
	r.Create = func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
		network, err := add(ctx, c, change.Object)
		return shown(change.Object, network, err)
	}
	r.Read = func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
		network, err := c.Networks.Find(ctx, state.Int("network_id"))
		return shown(state.Object, network, err)
	}
	r.Import = func(_ context.Context, _ *cloud.Client, id string) (object, error) {
		network, prefix, err := parsePartID(id)
		return object{"id": cloud.PartID(network, prefix.String()), "network_id": network, argument: prefix}, err
	}
	r.Orphans = func(_ context.Context, _ *cloud.Client, planned object) ([]string, error) {
		return candidate(planned, id(planned), "network_id", argument)
	}
	return r
}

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
		Plan: planSubnet,
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DeleteSubnet(ctx, state.Int("network_id"), rangeOf(state.Object, "ip_range"))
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
	return checkZone(ctx, c, change)
}

// networkRange returns a network's range for a check, or the zero range if it cannot be had.
func networkRange(ctx context.Context, c *cloud.Client, id int64) (prefix netip.Prefix) {
	if id != 0 {
		if network, err := c.Networks.Recall(ctx, id); err == nil {
			prefix, _ = tfkit.ParseRange(network.IPRange)
		}
	}
	return prefix
}

func checkZone(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	zone := change.String("network_zone")
	if zone == "" {
		return nil
	}
	all, err := c.Locations.Catalogue(ctx, nil)
	zones := tfkit.Each(all, func(location *schema.Location) string { return location.NetworkZone })
	if err == nil && !slices.Contains(zones, zone) {
		failUnknown(change, "network_zone", "network zone", zone, zones)
	}
	return err
}

func routeResource() resource {
	return networkPart(resource{
		Name: "network_route", Doc: "A route of a network.",
		Schema: tfkit.Schema{
			"destination": cidr("A private range, or `0.0.0.0/0`.").Check(tfkit.Text(func(text string) error {
				if prefix, valid := tfkit.ParseRange(text); valid && !isPrivate(prefix) && prefix.String() != "0.0.0.0/0" {
					return errors.New("must be a private IPv4 range or 0.0.0.0/0")
				}
				return nil
			})),
			"gateway": address.Doc("The next hop, an address in the network.").Required().Replaces(),
		},
		Plan: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
			checkAddress(change, "gateway", networkRange(ctx, c, change.Int("network_id")), netip.Prefix{}, change.String("gateway"))
			return nil
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DeleteRoute(ctx, state.Int("network_id"), rangeOf(state.Object, "destination").String())
		},
	}, "destination", func(network *schema.Network, destination string) object {
		if route := cloud.Route(network, destination); route != nil {
			return object{"destination": destination, "gateway": route.Gateway}
		}
		return nil
	}, func(ctx context.Context, c *cloud.Client, want object) (*schema.Network, error) {
		return c.AddRoute(ctx, want.Int("network_id"), schema.NetworkRoute{Destination: rangeOf(want, "destination").String(), Gateway: want.String("gateway")})
	})
}
