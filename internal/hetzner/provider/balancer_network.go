package provider

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func balancerNetworkResource() resource {
	shown := func(place object, balancer *schema.LoadBalancer, err error) (object, error) {
		if err != nil {
			return nil, err
		}
		link := cloud.BalancerLink(balancer, attachment(place).Network)
		if link == nil {
			return nil, converge.ErrNotFound
		}
		return object{"id": cloud.LinkID(balancer.ID, link.Network), "network_id": link.Network, "ip": link.IP, "enable_public_interface": balancer.PublicNet.Enabled}, nil
	}
	return placeResource(resource{
		Name: "load_balancer_network", Doc: "A load balancer's place in a network. Its private targets go with it.",
		Schema: placeSchema.With(tfkit.Schema{
			"load_balancer_id":        parent("The load balancer's id."),
			"enable_public_interface": tfkit.Bool("Whether it still answers on its public addresses.").Default(true),
		}),
		Create: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
			live, err := c.AttachBalancer(ctx, change.Int("load_balancer_id"), attachment(change.Object), change.Bool("enable_public_interface"))
			return shown(change.Object, live, err)
		},
		Read: func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
			live, err := c.LoadBalancers.Find(ctx, state.Int("load_balancer_id"))
			return shown(state.Object, live, err)
		},
		Update: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
			live, err := c.SetPublicInterface(ctx, change.Int("load_balancer_id"), change.Bool("enable_public_interface"))
			return shown(change.Object, live, err)
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DetachBalancer(ctx, state.Int("load_balancer_id"), attachment(state.Object).Network)
		},
	}, "load_balancer_id")
}
