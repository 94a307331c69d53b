// Package networks declares private networks, their subnets and routes, and the places
// that servers and load balancers have in them.
package networks

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// Resource declares hcloud_network.
func Resource() kit.Resource {
	return kit.Resource{
		Name:       "network",
		Doc:        "A private network.",
		Schema:     networkSchema,
		Read:       networks.Read,
		Create:     saveNetwork,
		Update:     saveNetwork,
		Delete:     deleteNetwork,
		Plan:       planNetwork,
		Import:     networks.Import,
		ImportID:   tfkit.IDForm("$id"),
		List:       networks.List,
		Orphans:    networks.Orphans,
		Protection: "delete_protection",
	}
}

var networkSchema = tfkit.Schema{
	"id": kit.TextID, "name": kit.UniqueName, "labels": kit.Labels, "delete_protection": kit.Protection,
	"ip_range": kit.CIDR("The private range that holds all subnets. " +
		"A network with no members can grow in place; otherwise:").Check(privateRange(24)),
	"expose_routes_to_vswitch": tfkit.Bool("Whether a connected vSwitch learns the routes.").Default(false),
}

var networks = kit.Kind[schema.Network]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.Network] { return c.Networks },
	Attributes: networkAttributes,
}

func networkAttributes(network *schema.Network) tfkit.Object {
	return tfkit.Object{
		"ip_range":                 network.IPRange,
		"expose_routes_to_vswitch": network.ExposeRoutesToVSwitch,
		"delete_protection":        network.Protection.Delete,
	}
}

func saveNetwork(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	return networks.Shown(c.SaveNetwork(ctx, cloud.Network{
		Named: kit.Named(change.Object), Range: kit.RangeOf(change.Object, "ip_range").String(),
		ExposeRoutes: change.Bool("expose_routes_to_vswitch"), Protected: change.Bool("delete_protection"),
	}))
}

func deleteNetwork(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.DeleteNetwork(ctx, state.Int("id"))
}

func planNetwork(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	was, want := kit.RangeOf(change.Prior, "ip_range"), kit.RangeOf(change.Object, "ip_range")
	if change.Creating() || want.Addr() != was.Addr() || want.Bits() >= was.Bits() {
		return nil
	}
	live, err := c.Networks.Find(ctx, change.Prior.Int("id"))
	if err != nil {
		return err
	}
	if members := len(live.Servers) + len(live.LoadBalancers); members > 0 {
		change.Warn("ip_range", "The network cannot grow in place",
			"The API extends only a network with no members, and this one has %d, "+
				"so it is replaced and they lose their connection meanwhile.", members)
		return nil
	}
	change.InPlace("ip_range")
	return nil
}

// Sources declares hcloud_network and hcloud_networks.
func Sources() []kit.DataSource {
	return kit.Lookups[schema.Network]{
		Kind:   networks,
		Name:   "network",
		Plural: "networks",
		Item:   networkSchema,
		Plain:  true,
		Keys:   []string{"ip_range"},
		Match: map[string]func(*schema.Network, string) bool{
			"ip_range": func(live *schema.Network, value string) bool { return tfkit.SameRange(live.IPRange, value) },
		},
		One: tfkit.Schema{
			"most_recent": kit.MostRecent.Deprecated("Narrow the selector instead."),
			"labels":      kit.Labels.Computed().OptionalComputed(),
		},
	}.DataSources()
}
