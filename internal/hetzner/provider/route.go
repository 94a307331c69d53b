package provider

import (
	"context"
	"errors"
	"net/netip"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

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
