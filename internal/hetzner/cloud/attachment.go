package cloud

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// Attachment is a place in a network, as wanted.
type Attachment struct {
	Network int64
	// Subnet and IP narrow down the address. Their zero values leave it to the API.
	Subnet netip.Prefix
	IP     string
	// Aliases are left alone if nil.
	Aliases []string
	// member is a server that has the place already, and so is not in its own way.
	member int64
}

// Accepts reports whether an address is as wanted.
func (a Attachment) Accepts(ip string) bool {
	return (a.IP == "" || a.IP == ip) && (!a.Subnet.IsValid() || Contains(a.Subnet, ip))
}

func (a Attachment) body() fields {
	body := fields{"network": a.Network}.with("ip", a.IP)
	if a.Subnet.IsValid() && a.IP == "" {
		body["ip_range"] = a.Subnet.String()
	}
	return body
}

func (a Attachment) String() string {
	var parts []string
	if a.IP != "" {
		parts = append(parts, "the address "+a.IP)
	} else if a.Subnet.IsValid() {
		parts = append(parts, "an address in "+a.Subnet.String())
	}
	if a.Aliases != nil {
		parts = append(parts, fmt.Sprint("the aliases ", a.Aliases))
	}
	return strings.Join(parts, " and ")
}

// ServerLink returns a server's place in a network, or nil.
func ServerLink(server *schema.Server, network int64) *schema.ServerPrivateNet {
	return first(server.PrivateNet, func(link schema.ServerPrivateNet) bool { return link.Network == network })
}

// BalancerLink returns a load balancer's place in a network, or nil.
func BalancerLink(balancer *schema.LoadBalancer, network int64) *schema.LoadBalancerPrivateNet {
	return first(balancer.PrivateNet, func(link schema.LoadBalancerPrivateNet) bool { return link.Network == network })
}

// LinkID is the id of a server's or load balancer's place in a network.
func LinkID(member, network int64) string { return text(member) + "-" + text(network) }

func (c *Client) attach(a Attachment) action[schema.Server] {
	body := a.body()
	if len(a.Aliases) > 0 {
		body["alias_ips"] = a.Aliases
	}
	return placing(c, a, action[schema.Server]{
		name: "attach_to_network", body: body,
		done: func(live *schema.Server) bool { return ServerLink(live, a.Network) != nil },
	})
}

func (c *Client) setAliases(server int64, a Attachment) step[schema.Server] {
	a.member = server
	return when(a.Aliases != nil, placing(c, a, action[schema.Server]{
		name: "change_alias_ips", body: fields{"network": a.Network, "alias_ips": a.Aliases}, mayDiffer: true,
		done: func(live *schema.Server) bool {
			link := ServerLink(live, a.Network)
			return link != nil && lists.SameMembers(link.AliasIPs, a.Aliases)
		},
	}))

}

func detach(network int64) action[schema.Server] {
	return action[schema.Server]{
		name: "detach_from_network", body: fields{"network": network}, alsoUnder: "/networks",
		done: func(live *schema.Server) bool { return ServerLink(live, network) == nil },
	}
}

// agree fails if a link that another resource made is not as this one wants it.
func (c *Client) agree(live *schema.Server, want Attachment) error {
	link := ServerLink(live, want.Network)
	if link == nil {
		return nil
	}
	declared := c.aliasesDeclared.Taken(LinkID(live.ID, want.Network))
	otherAliases := want.Aliases != nil && (declared || len(link.AliasIPs) > 0) &&
		!lists.SameMembers(link.AliasIPs, want.Aliases)
	if want.Accepts(link.IP) && !otherAliases {
		return nil
	}
	return &converge.Disagreement{Description: fmt.Sprintf(
		"server %q is already in network %d with the address %s and the aliases %v, but this resource asks for %s. "+
			"Both a `network` block of the hcloud_server and an hcloud_server_network resource can declare that link: "+
			"keep only one of them",
		live.Name, want.Network, link.IP, link.AliasIPs, want)}
}

// joinNetworks makes a server's own links as wanted, given those it had declared before.
func (c *Client) joinNetworks(
	ctx context.Context, live *schema.Server, before []int64, wanted []Attachment,
) (*schema.Server, error) {
	var leave, join []step[schema.Server]
	for _, want := range wanted {
		if !slices.Contains(before, want.Network) {
			if err := c.agree(live, want); err != nil {
				return nil, err
			}
		} else if link := ServerLink(live, want.Network); link != nil && !want.Accepts(link.IP) {
			leave = append(leave, detach(want.Network))
		}
		if want.Aliases != nil {
			c.aliasesDeclared.Take(LinkID(live.ID, want.Network))
		}
		join = append(join, c.attach(want), c.setAliases(live.ID, want))
		before = lists.Without(before, want.Network)
	}
	for _, network := range before {
		leave = append(leave, detach(network))
	}
	return c.Servers.ensure(ctx, live, append(leave, join...)...)
}

// AttachServer puts a server in a network. A link that is there already and agrees is shared.
func (c *Client) AttachServer(ctx context.Context, id int64, want Attachment) (live *schema.Server, err error) {
	err = c.Servers.hold(ctx, id, func(ctx context.Context) error {
		if live, err = c.Servers.claim(ctx, id, LinkID(id, want.Network), c.attach(want)); err != nil {
			return err
		}
		if err := c.agree(live, want); err != nil {
			converge.Created(ctx, "")
			return err
		}
		if live, err = c.Servers.ensure(ctx, live, c.setAliases(id, want)); err != nil {
			return err
		}
		live, err = c.firstStart(ctx, live)
		return err
	})
	return live, converge.Needed(err)
}

// firstStart starts a server that was created with no interface, now that it has one.
func (c *Client) firstStart(ctx context.Context, live *schema.Server) (*schema.Server, error) {
	if c.keptOff.Taken(text(live.ID)) || live.Status != Off || HasPublicIP(live) || len(live.PrivateNet) != 1 {
		return live, nil
	}
	never, err := c.NeverStarted(ctx, live.ID)
	if err != nil && ctx.Err() == nil {
		converge.Warn(ctx, "A server stays off", fmt.Sprintf(
			"Server %q may have been stopped on purpose, and its history cannot be read (%v). "+
				"Start it if it should run.", live.Name, err))
		return live, nil
	} else if err != nil {
		return nil, err
	}
	return c.Servers.ensure(ctx, live, when(never, powerOn))
}

// SetAliases replaces the aliases of a server in a network.
func (c *Client) SetAliases(ctx context.Context, id int64, want Attachment) (*schema.Server, error) {
	return c.Servers.edit(ctx, id, c.setAliases(id, want), procedure[schema.Server]{run: c.firstStart})
}

// DetachServer takes a server out of a network.
func (c *Client) DetachServer(ctx context.Context, id, network int64) error {
	_, err := c.Servers.change(ctx, id, detach(network))
	return err
}
