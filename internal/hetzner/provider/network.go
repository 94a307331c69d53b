package provider

import (
	"context"
	"errors"
	"fmt"
	"net/netip"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var networks = kind[schema.Network]{
	of: func(c *cloud.Client) *cloud.Collection[schema.Network] { return c.Networks },
	more: func(network *schema.Network) object {
		return object{"ip_range": network.IPRange, "expose_routes_to_vswitch": network.ExposeRoutesToVSwitch, "delete_protection": network.Protection.Delete}
	},
}

var networkSchema = tfkit.Schema{
	"id": textID, "name": uniqueName, "labels": labels, "delete_protection": protection,
	"ip_range":                 cidr("The private range that holds all subnets. A network with no members can grow in place; otherwise:").Check(privateRange(24)),
	"expose_routes_to_vswitch": tfkit.Bool("Whether a connected vSwitch learns the routes.").Default(false),
}

func isPrivate(prefix netip.Prefix) bool {
	for _, block := range []string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"} {
		if encloses(netip.MustParsePrefix(block), prefix) {
			return true
		}
	}
	return false
}

func encloses(outer, inner netip.Prefix) bool {
	return outer.Bits() <= inner.Bits() && outer.Overlaps(inner)
}

func privateRange(longest int) tfkit.Check {
	return tfkit.Text(func(text string) error {
		prefix, valid := tfkit.ParseRange(text)
		switch {
		case valid && !isPrivate(prefix):
			return errors.New("must lie in 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16")
		case valid && prefix.Bits() > longest:
			return fmt.Errorf("must be a /%d or larger", longest)
		default:
			return nil
		}
	})
}

func networkResource() resource {
	return networks.resource(resource{
		Name: "network", Doc: "A private network.", Schema: networkSchema, Plan: planNetwork,
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DeleteNetwork(ctx, state.Int("id"))
		},
	}, func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (*schema.Network, error) {
		return c.SaveNetwork(ctx, cloud.Network{
			Named: named(change.Object), Range: rangeOf(change.Object, "ip_range").String(),
			ExposeRoutes: change.Bool("expose_routes_to_vswitch"), Protected: change.Bool("delete_protection"),
		})
	})
}

func planNetwork(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	was, want := rangeOf(change.Prior, "ip_range"), rangeOf(change.Object, "ip_range")
	if change.Creating() || want.Addr() != was.Addr() || want.Bits() >= was.Bits() {
		return nil
	}
	live, err := c.Networks.Find(ctx, change.Prior.Int("id"))
	if err != nil {
		return err
	}
	if members := len(live.Servers) + len(live.LoadBalancers); members > 0 {
		change.Warn("ip_range", "The network cannot grow in place",
			"The API extends only a network with no members, and this one has %d, so it is replaced and they lose their connection meanwhile.", members)
		return nil
	}
	change.InPlace("ip_range")
	return nil
}

func networkSources() []dataSource {
	return lookups[schema.Network]{
		kind: networks, name: "network", plural: "networks", item: networkSchema, plain: true, keys: []string{"ip_range"},
		match: map[string]func(*schema.Network, string) bool{
			"ip_range": func(live *schema.Network, value string) bool { return tfkit.SameRange(live.IPRange, value) },
		},
		one: tfkit.Schema{"most_recent": mostRecent.Deprecated("Narrow the selector instead."), "labels": labels.Computed().OptionalComputed()},
	}.sources()
}

// networkRange returns a network's range for a check, or the zero range if it cannot be had.
func networkRange(ctx context.Context, c *cloud.Client, id int64) (prefix netip.Prefix) {
	if id != 0 {
		if network, err := c.Networks.Recall(ctx, id); err == nil {
			prefix, _ = tfkit.ParseRange(network.IPRange)
		}
	}
	return prefix
}
