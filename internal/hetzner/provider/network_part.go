package provider

import (
	"context"
	"errors"
	"net/netip"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// parsePartID reads the id of a subnet or a route.
func parsePartID(id string) (int64, netip.Prefix, error) {
	const form = "NETWORK_ID-RANGE, such as 123-10.0.1.0/24"
	network, rest, err := splitID(id, "-", form)
	prefix, errRange := netip.ParsePrefix(rest)
	if errors.Join(err, errRange) != nil {
		return 0, netip.Prefix{}, badID(id, form)
	}
	return network, prefix.Masked(), nil
}

// networkPart completes a subnet or a route, whose range is in the given argument.
func networkPart(r resource, argument string, show func(*schema.Network, string) object, add func(context.Context, *cloud.Client, object) (*schema.Network, error)) resource {
	id := func(o object) string { return cloud.PartID(o.Int("network_id"), rangeOf(o, argument).String()) }
	shown := func(o object, network *schema.Network, err error) (object, error) {
		if err != nil {
			return nil, err
		}
		if part := show(network, rangeOf(o, argument).String()); part != nil {
			return part.With(object{"id": id(o)}), nil
		}
		return nil, converge.ErrNotFound
	}
	r.Schema = r.Schema.With(tfkit.Schema{"id": tfkit.String("`NETWORK_ID-RANGE`."), "network_id": parent("The network's id.")})
	r.Create = func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
		network, err := add(ctx, c, change.Object)
		return shown(change.Object, network, err)
	}
	r.Read = func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
		network, err := c.Networks.Find(ctx, state.Int("network_id"))
		return shown(state.Object, network, err)
	}
	r.Import = func(_ context.Context, _ *cloud.Client, id string) (object, error) {
		network, prefix, err := parsePartID(id)
		return object{"id": cloud.PartID(network, prefix.String()), "network_id": network, argument: prefix}, err
	}
	r.Orphans = func(_ context.Context, _ *cloud.Client, planned object) ([]string, error) {
		return candidate(planned, id(planned), "network_id", argument)
	}
	return r
}
