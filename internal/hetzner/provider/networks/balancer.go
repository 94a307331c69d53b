package networks

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// BalancerPlaceResource declares hcloud_load_balancer_network.
func BalancerPlaceResource() kit.Resource {
	return kit.Resource{
		Name:       "load_balancer_network",
		Doc:        "A load balancer's place in a network. Its private targets go with it.",
		Schema:     balancerNetworkSchema,
		Read:       readBalancerPlace,
		Create:     createBalancerPlace,
		Update:     updateBalancerPlace,
		Delete:     deleteBalancerPlace,
		Plan:       planPlaceResource,
		PlanRemove: planBalancerPlaceRemoval,
		Link:       &tfkit.Link{Key: balancerMember.key, Rest: restOfPlace},
		Import:     balancerMember.importPlace,
		ImportID:   tfkit.IDForm("$id"),
		Adopt:      AdoptSubnet,
		List:       listBalancerPlaces,
		Orphans:    balancerMember.placeOrphans,
		Export:     exportPlace,
	}
}

var balancerNetworkSchema = placeSchema.With(tfkit.Schema{
	"id":                      placeID,
	"load_balancer_id":        kit.Parent("The load balancer's id.", "hcloud_load_balancer"),
	"enable_public_interface": tfkit.Bool("Whether it still answers on its public addresses.").Default(true),
})

func showBalancerPlace(balancer *schema.LoadBalancer, link schema.LoadBalancerPrivateNet) tfkit.Object {
	return tfkit.Object{
		"id":                      cloud.LinkID(balancer.ID, link.Network),
		"network_id":              link.Network,
		"ip":                      link.IP,
		"enable_public_interface": balancer.PublicNet.Enabled,
	}
}

func shownBalancerPlace(place tfkit.Object, balancer *schema.LoadBalancer, err error) (tfkit.Object, error) {
	if err != nil {
		return nil, err
	}
	if link := cloud.BalancerLink(balancer, Attachment(place).Network); link != nil {
		return showBalancerPlace(balancer, *link), nil
	}
	return nil, converge.ErrNotFound
}

func readBalancerPlace(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	live, err := c.LoadBalancers.Find(ctx, state.Int("load_balancer_id"))
	return shownBalancerPlace(state.Object, live, err)
}

func createBalancerPlace(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	live, err := c.AttachBalancer(ctx, change.Int("load_balancer_id"), Attachment(change.Object),
		change.Bool("enable_public_interface"))
	return shownBalancerPlace(change.Object, live, err)
}

func updateBalancerPlace(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	live, err := c.SetPublicInterface(ctx, change.Int("load_balancer_id"), change.Bool("enable_public_interface"))
	return shownBalancerPlace(change.Object, live, err)
}

func deleteBalancerPlace(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.DetachBalancer(ctx, state.Int("load_balancer_id"), Attachment(state.Object).Network)
}

func planBalancerPlaceRemoval(ctx context.Context, c *cloud.Client, removal *tfkit.Removal) {
	noteFreedAddress(removal)
	network := Attachment(removal.Prior).Network
	warnOfLostBackends(ctx, c, removal.Report, removal.Prior.Int("load_balancer_id"), network, 0)
}

func listBalancerPlaces(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	return kit.ListParts(ctx, c.LoadBalancers, func(balancer *schema.LoadBalancer) []tfkit.Object {
		return lists.Each(balancer.PrivateNet, func(link schema.LoadBalancerPrivateNet) tfkit.Object {
			return showBalancerPlace(balancer, link).With(tfkit.Object{"load_balancer_id": balancer.ID})
		})
	})
}
