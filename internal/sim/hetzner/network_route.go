package hetzner

import (
	"net/netip"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

type route struct {
	Destination netip.Prefix `json:"destination"`
	Gateway     netip.Addr   `json:"gateway"`
}

type routeBody struct {
	Destination string `json:"destination"`
	Gateway     string `json:"gateway"`
}

func (b routeBody) route() route {
	gateway, _ := netip.ParseAddr(b.Gateway) // The zero address lies in no network.
	return route{parseRange(b.Destination), gateway}
}

const routesPerNetwork = 100 // [live]

var (
	routeTime = span{5, 6} // [live]
	// publicGateway is reserved in every network [spec].
	publicGateway = netip.MustParseAddr("172.31.1.1")
)

func (n *network) checkRoute(r route) error {
	switch {
	case !isPrivate(r.Destination) && r.Destination.Bits() != 0:
		return refuse.Invalid("invalid route") // [live]
	case !n.Range.Contains(r.Gateway) || r.Gateway == n.gateway() || r.Gateway == publicGateway:
		return refuse.Invalid("invalid gateway") // It need not be in a subnet [live].
	case n.obstacle(r.Destination).IsValid():
		return errOverlap // [live]
	case len(n.Routes) >= routesPerNetwork:
		return refuse.OverLimit("routes_per_network", "route limit reached")
	}
	return nil
}

func startAddRoute(c *call, n *network, body routeBody) (reply, error) {
	return c.changeNetwork(n, "add_route", routeTime, &addRoute{n.ID, body.route()})
}

type addRoute struct {
	Network int64 `json:"network"`
	Route   route `json:"route"`
}

func (e *addRoute) check(c *call) error {
	return c.Networks.try(e.Network, func(n *network) error { return n.checkRoute(e.Route) })
}

func (e *addRoute) apply(c *call) error {
	return c.Networks.change(e.Network, func(n *network) { n.Routes = append(n.Routes, e.Route) })
}

func startDeleteRoute(c *call, n *network, body routeBody) (reply, error) {
	return c.changeNetwork(n, "delete_route", routeTime, &deleteRoute{n.ID, body.route()})
}

type deleteRoute addRoute

func (e *deleteRoute) check(c *call) error {
	return c.Networks.try(e.Network, func(n *network) error {
		if !slices.Contains(n.Routes, e.Route) {
			return refuse.ServiceError("route not found") // Also for another gateway [live].
		}
		return nil
	})
}

func (e *deleteRoute) apply(c *call) error {
	return c.Networks.change(e.Network, func(n *network) { n.Routes = lists.Without(n.Routes, e.Route) })
}
