package cloud

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// aloneLimit is how long a taken address is waited for once nothing else in the run is at work that could free it.
const aloneLimit = 10 * time.Second

// Holder is the server or load balancer that has an address in a network.
type Holder struct {
	Noun, Name string
	ID         int64
	IP         string
}

func (h Holder) String() string { return fmt.Sprintf("%s %q (%d)", h.Noun, h.Name, h.ID) }

// HolderOf finds who has one of an attachment's addresses, or returns nil. Members that cannot be read have none.
func (c *Client) HolderOf(ctx context.Context, want Attachment) *Holder {
	wanted := func(ip string) bool { return ip == want.IP || slices.Contains(want.Aliases, ip) }
	network, err := c.Networks.Find(ctx, want.Network)
	if err != nil {
		return nil
	}
	for _, id := range network.LoadBalancers {
		if balancer, err := c.LoadBalancers.Find(ctx, id); err == nil {
			if link := BalancerLink(balancer, network.ID); link != nil && wanted(link.IP) {
				return &Holder{c.LoadBalancers.Noun, balancer.Name, id, link.IP}
			}
		}
	}
	for _, server := range c.serversIn(ctx, network) {
		if link := ServerLink(server, network.ID); link != nil && server.ID != want.member {
			if ip := first(append([]string{link.IP}, link.AliasIPs...), wanted); ip != nil {
				return &Holder{c.Servers.Noun, server.Name, server.ID, *ip}
			}
		}
	}
	return nil
}

func (c *Client) serversIn(ctx context.Context, network *schema.Network) (servers []*schema.Server) {
	for _, id := range network.Servers {
		if server, err := c.Servers.Find(ctx, id); err == nil {
			servers = append(servers, server)
		}
	}
	return servers
}

// placing completes a step that takes addresses. It waits for a subnet that is
// being made beside it, and for an address that another member may be giving up.
func placing[T any](c *Client, want Attachment, s action[T]) action[T] {
	// Finding the holder reads every member, so it is done once, and again only before giving up.
	var holder *Holder
	searched := false
	s.alsoUnder = c.Networks.path
	s.hopeless = func(ctx context.Context, err error) error {
		alone := converge.AloneFor(ctx) >= aloneLimit
		if !refused(err, "ip_not_available") || searched && (holder == nil || !alone) {
			return err
		}
		if holder, searched = c.HolderOf(ctx, want), true; holder == nil || !alone {
			return err
		}
		return fmt.Errorf("the address %s is taken by %s, and nothing in this run frees it (ip_not_available). "+
			"Choose another address, or leave it unset for the API to pick a free one", holder.IP, holder)
	}
	s.blockedBy = func(ctx context.Context, err error) string {
		c.Networks.watch(ctx, want.Network)
		watchDeletions(ctx)
		switch {
		case refused(err, "no_subnet_available"), says(err, "subnet not found"):
			return "the lack of a subnet with room for the address"
		case !refused(err, "ip_not_available"):
			return ""
		case holder != nil:
			return fmt.Sprintf("%s, which has the address %s", holder, holder.IP)
		default:
			return "another user of the address"
		}
	}
	return s
}
