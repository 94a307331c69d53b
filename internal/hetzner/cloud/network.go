package cloud

import (
	"context"
	"net/netip"
	"slices"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// Network is a network as wanted.
type Network struct {
	Named
	Range                   string
	ExposeRoutes, Protected bool
}

// SaveNetwork creates or updates a network. Its range can only grow.
func (c *Client) SaveNetwork(ctx context.Context, want Network) (*schema.Network, error) {
	size := fields{"ip_range": want.Range}
	plain := want.fields()
	plain["expose_routes_to_vswitch"] = want.ExposeRoutes
	return c.Networks.save(ctx, want.ID, creation[schema.Network]{
		name: want.Name, labels: want.Labels, shows: size,
		body: fields{"ip_range": want.Range, "expose_routes_to_vswitch": want.ExposeRoutes},
	}, put[schema.Network](plain), setting[schema.Network]("change_ip_range", size, size),
		protect[schema.Network](want.Protected))
}

// DeleteNetwork waits for the members to leave, since the API would cut them off.
func (c *Client) DeleteNetwork(ctx context.Context, id int64) error {
	return c.api.Unblock(ctx, createFirst, func(ctx context.Context) ([]string, error) {
		live, err := c.Networks.Live(ctx, id)
		if err != nil {
			return nil, err
		}
		if members, err := c.members(ctx, live, netip.MustParsePrefix("0.0.0.0/0")); err != nil || len(members) > 0 {
			return members, err
		}
		return nil, c.Networks.Delete(ctx, id)
	})
}

// members names the servers and load balancers with an address in a range of a network.
func (c *Client) members(ctx context.Context, network *schema.Network, in netip.Prefix) (names []string, err error) {
	for _, id := range network.Servers {
		server, err := c.Servers.Recall(ctx, id)
		if converge.Gone(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		link := ServerLink(server, network.ID)
		if link == nil ||
			slices.ContainsFunc(append([]string{link.IP}, link.AliasIPs...), func(ip string) bool {
				return Contains(in, ip)
			}) {
			names = append(names, c.Servers.blocker(ctx, id))
		}
	}
	for _, id := range network.LoadBalancers {
		balancer, err := c.LoadBalancers.Recall(ctx, id)
		if converge.Gone(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		if link := BalancerLink(balancer, network.ID); link == nil || Contains(in, link.IP) {
			names = append(names, c.LoadBalancers.blocker(ctx, id))
		}
	}
	return names, nil
}

// Contains reports whether an address lies in a range.
func Contains(in netip.Prefix, ip string) bool {
	address, err := netip.ParseAddr(ip)
	return err == nil && in.Contains(address)
}

// Subnet returns a network's subnet with a range, or nil.
func Subnet(network *schema.Network, ipRange string) *schema.NetworkSubnet {
	return first(network.Subnets, func(subnet schema.NetworkSubnet) bool { return subnet.IPRange == ipRange })
}

// Route returns a network's route to a destination, or nil.
func Route(network *schema.Network, destination string) *schema.NetworkRoute {
	return first(network.Routes, func(route schema.NetworkRoute) bool { return route.Destination == destination })
}

// PartID is the id of a subnet or a route.
func PartID(network int64, ipRange string) string { return text(network) + "-" + ipRange }

// AddSubnet adds a subnet.
func (c *Client) AddSubnet(ctx context.Context, network int64, want schema.NetworkSubnet) (*schema.Network, error) {
	id := PartID(network, want.IPRange)
	return c.Networks.add(ctx, network, piece{id, id, "the subnet " + want.IPRange}, action[schema.Network]{
		name: "add_subnet",
		body: fields{"type": want.Type, "ip_range": want.IPRange, "network_zone": want.NetworkZone}.
			with("vswitch_id", want.VSwitchID),
		done: func(live *schema.Network) bool { return Subnet(live, want.IPRange) != nil },
	})
}

// DeleteSubnet removes a subnet once no address in it is in use. Leaving are servers that the
// same plan moves off it: the engine updates them only after the deletion, so their detachment is done here.
func (c *Client) DeleteSubnet(ctx context.Context, network int64, ipRange netip.Prefix, leaving []int64) error {
	for _, id := range leaving {
		leave := detach(network)
		leave.done = func(live *schema.Server) bool { return !Contains(ipRange, Value(ServerLink(live, network)).IP) }
		if _, err := c.Servers.edit(ctx, id, leave); converge.UnlessGone(err) != nil {
			return err
		}
	}
	return c.api.Unblock(ctx, createFirst, func(ctx context.Context) ([]string, error) {
		_, refusal := c.Networks.change(ctx, network, action[schema.Network]{
			name: "delete_subnet", body: fields{"ip_range": ipRange.String()},
			done: func(live *schema.Network) bool { return Subnet(live, ipRange.String()) == nil },
		})
		if !says(refusal, "attached resources") {
			return nil, refusal
		}
		live, err := c.Networks.Recall(ctx, network) // Read after the refusal.
		if err != nil {
			return nil, err
		}
		members, err := c.members(ctx, live, ipRange)
		if len(members) == 0 {
			members = []string{c.Networks.lettingGo(ctx, network, refusal)}
		}
		return members, err
	})
}

// AddRoute adds a route.
func (c *Client) AddRoute(ctx context.Context, network int64, want schema.NetworkRoute) (*schema.Network, error) {
	id := PartID(network, want.Destination)
	return c.Networks.add(ctx, network, piece{id, id, "a route to " + want.Destination}, action[schema.Network]{
		name: "add_route", body: want,
		done: func(live *schema.Network) bool { return Route(live, want.Destination) != nil },
	})
}

// DeleteRoute removes the route to a destination, whatever its gateway is by now.
func (c *Client) DeleteRoute(ctx context.Context, network int64, destination string) error {
	return c.Networks.hold(ctx, network, func(ctx context.Context) error {
		live, err := c.Networks.Live(ctx, network)
		if err != nil {
			return err
		}
		_, err = c.Networks.ensure(ctx, live, action[schema.Network]{
			name: "delete_route", body: Route(live, destination),
			done: func(live *schema.Network) bool { return Route(live, destination) == nil },
		})
		return err
	})
}
