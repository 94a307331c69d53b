package cloud

import (
	"context"
	"fmt"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// LoadBalancer is a load balancer as wanted.
type LoadBalancer struct {
	Named
	Type, Location, Zone string
	// Algorithm is left alone if empty.
	Algorithm string
	Protected bool
	// Add and Remove change the targets. Others are left alone.
	Add, Remove []Backend
}

// SaveLoadBalancer creates or updates a load balancer.
func (c *Client) SaveLoadBalancer(ctx context.Context, want LoadBalancer) (*schema.LoadBalancer, error) {
	algorithm := fields{"type": want.Algorithm}
	body := fields{"load_balancer_type": idOrName(want.Type)}.with("location", want.Location)
	if want.Location == "" {
		body["network_zone"] = want.Zone
	}
	if want.Algorithm != "" {
		body["algorithm"] = algorithm
	}
	typed := func(live *schema.LoadBalancer) bool { return Is(&live.LoadBalancerType, want.Type) }
	steps := []step[schema.LoadBalancer]{put[schema.LoadBalancer](want.fields())}
	for _, backend := range want.Remove {
		steps = append(steps, backend.remove())
	}
	steps = append(steps,
		action[schema.LoadBalancer]{
			name: "change_type", body: fields{"load_balancer_type": idOrName(want.Type)}, done: typed,
		},
		when(want.Algorithm != "",
			setting[schema.LoadBalancer]("change_algorithm", algorithm, fields{"algorithm": algorithm})),
		protect[schema.LoadBalancer](want.Protected))
	for _, backend := range want.Add {
		steps = append(steps, backend.add())
	}
	return c.LoadBalancers.save(ctx, want.ID, creation[schema.LoadBalancer]{
		name: want.Name, labels: want.Labels, body: body, settle: c.LoadBalancers.settle,
		equal: func(live *schema.LoadBalancer) bool {
			return typed(live) && (want.Location == "" || Is(&live.Location, want.Location))
		},
	}, steps...)
}

// DeleteLoadBalancer returns once the balancer and the addresses made for it are gone.
func (c *Client) DeleteLoadBalancer(ctx context.Context, id int64) error {
	return c.LoadBalancers.hold(ctx, id, func(ctx context.Context) error {
		live, err := c.LoadBalancers.Live(ctx, id)
		if err == nil {
			err = c.LoadBalancers.remove(ctx, id)
		}
		if err != nil {
			return err
		}
		return c.released(ctx, id, live.PublicNet.IPv4.ID, live.PublicNet.IPv6.ID)
	})
}

// AttachBalancer puts a load balancer in a network, and switches its public interface.
func (c *Client) AttachBalancer(
	ctx context.Context, id int64, want Attachment, public bool,
) (live *schema.LoadBalancer, err error) {
	err = c.LoadBalancers.hold(ctx, id, func(ctx context.Context) error {
		live, err = c.LoadBalancers.claim(ctx, id, LinkID(id, want.Network),
			placing(c, want, action[schema.LoadBalancer]{
				name: "attach_to_network", body: want.body(),
				done: func(live *schema.LoadBalancer) bool { return BalancerLink(live, want.Network) != nil },
			}))
		return err
	})
	if err != nil {
		return nil, converge.Needed(err)
	}
	if link := BalancerLink(live, want.Network); !want.Accepts(link.IP) {
		converge.Created(ctx, "")
		return nil, &converge.Disagreement{Description: fmt.Sprintf(
			"load balancer %q is already in network %d with the address %s, but this resource asks for %s. "+
				"Another hcloud_load_balancer_network resource may declare the same link: keep only one",
			live.Name, want.Network, link.IP, want)}
	}
	if live.PublicNet.Enabled == public {
		return live, nil
	}
	return c.SetPublicInterface(ctx, id, public)
}

// SetPublicInterface switches a load balancer's public interface. It waits, outside
// the balancer's lock, for public targets that the same run removes.
func (c *Client) SetPublicInterface(ctx context.Context, id int64, on bool) (live *schema.LoadBalancer, err error) {
	name := "disable_public_interface"
	if on {
		name = "enable_public_interface"
	}
	err = c.patiently(ctx, because("targets that do not use private addresses", "targets_without_use_private_ip"),
		func(ctx context.Context) error {
			c.LoadBalancers.watch(ctx, id)
			live, err = c.LoadBalancers.edit(ctx, id,
				setting[schema.LoadBalancer](name, nil, fields{"public_net": fields{"enabled": on}}))
			return err
		})
	return live, err
}

// DetachBalancer takes a load balancer out of a network.
func (c *Client) DetachBalancer(ctx context.Context, id, network int64) error {
	_, err := c.LoadBalancers.change(ctx, id, action[schema.LoadBalancer]{
		name: "detach_from_network", body: fields{"network": network}, alsoUnder: c.Networks.path,
		done: func(live *schema.LoadBalancer) bool { return BalancerLink(live, network) == nil },
	})
	return err
}
