package networks

import (
	"context"
	"errors"
	"net/netip"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// RouteResource declares hcloud_network_route.
func RouteResource() kit.Resource {
	return kit.Resource{
		Name:     "network_route",
		Doc:      "A route of a network.",
		Schema:   routeSchema,
		Read:     routes.readPart,
		Create:   createRoute,
		Delete:   deleteRoute,
		Plan:     planRoute,
		Import:   routes.importPart,
		ImportID: tfkit.IDForm("$id"),
		List:     listRoutes,
		Orphans:  routes.partOrphans,
		Export:   routes.exportPart,
	}
}

var routeSchema = partSchema.With(tfkit.Schema{
	"destination": kit.CIDR("A private range, or `0.0.0.0/0`.").Check(tfkit.Text(validDestination)),
	"gateway":     kit.Address.Doc("The next hop, an address in the network.").Required().Replaces(),
})

func validDestination(text string) error {
	if prefix, valid := tfkit.ParseRange(text); valid && !isPrivate(prefix) && prefix.String() != "0.0.0.0/0" {
		return errors.New("must be a private IPv4 range or 0.0.0.0/0")
	}
	return nil
}

var routes = part{argument: "destination", find: findRoute}

func findRoute(network *schema.Network, destination string) tfkit.Object {
	if route := cloud.Route(network, destination); route != nil {
		return tfkit.Object{"destination": destination, "gateway": route.Gateway}
	}
	return nil
}

func createRoute(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	network, err := c.AddRoute(ctx, change.Int("network_id"), schema.NetworkRoute{
		Destination: kit.RangeOf(change.Object, "destination").String(),
		Gateway:     change.String("gateway"),
	})
	return routes.shownPart(change.Object, network, err)
}

func deleteRoute(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.DeleteRoute(ctx, state.Int("network_id"), kit.RangeOf(state.Object, "destination").String())
}

func planRoute(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	checkAddress(change, "gateway", networkRange(ctx, c, change.Int("network_id")), netip.Prefix{},
		change.String("gateway"))
	return nil
}

func listRoutes(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	return kit.ListParts(ctx, c.Networks, func(network *schema.Network) []tfkit.Object {
		return lists.Each(network.Routes, func(route schema.NetworkRoute) tfkit.Object {
			return routes.listedPart(network, route.Destination)
		})
	})
}
