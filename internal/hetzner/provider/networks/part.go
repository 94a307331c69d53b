package networks

import (
	"context"
	"errors"
	"net/netip"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// part is what subnets and routes share: each is known by its network and a range.
type part struct {
	// argument holds the range.
	argument string
	// find maps the part that has a range, or returns nil.
	find func(network *schema.Network, ipRange string) tfkit.Object
}

var partSchema = tfkit.Schema{
	"id":         tfkit.String("`NETWORK_ID-RANGE`."),
	"network_id": kit.Parent("The network's id.", "hcloud_network"),
}

// parsePartID reads the id of a subnet or a route.
func parsePartID(id string) (int64, netip.Prefix, error) {
	const form = "NETWORK_ID-RANGE, such as 123-10.0.1.0/24"
	network, rest, err := kit.SplitID(id, "-", form)
	prefix, errRange := netip.ParsePrefix(rest)
	if errors.Join(err, errRange) != nil {
		return 0, netip.Prefix{}, kit.BadID(id, form)
	}
	return network, prefix.Masked(), nil
}

func (p part) id(o tfkit.Object) string {
	return cloud.PartID(o.Int("network_id"), kit.RangeOf(o, p.argument).String())
}

func (p part) shownPart(own tfkit.Object, network *schema.Network, err error) (tfkit.Object, error) {
	if err != nil {
		return nil, err
	}
	if live := p.find(network, kit.RangeOf(own, p.argument).String()); live != nil {
		return live.With(tfkit.Object{"id": p.id(own)}), nil
	}
	return nil, converge.ErrNotFound
}

func (p part) readPart(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	network, err := c.Networks.Find(ctx, state.Int("network_id"))
	return p.shownPart(state.Object, network, err)
}

func (p part) importPart(_ context.Context, _ *cloud.Client, id string) (tfkit.Object, error) {
	network, prefix, err := parsePartID(id)
	return tfkit.Object{"id": cloud.PartID(network, prefix.String()), "network_id": network, p.argument: prefix}, err
}

// listedPart maps a part for a list.
func (p part) listedPart(network *schema.Network, ipRange string) tfkit.Object {
	return p.find(network, ipRange).
		With(tfkit.Object{"id": cloud.PartID(network.ID, ipRange), "network_id": network.ID})
}

func (p part) partOrphans(_ context.Context, _ *cloud.Client, planned tfkit.Object) ([]string, error) {
	return kit.Candidate(planned, p.id(planned), "network_id", p.argument)
}

func (p part) exportPart(_ context.Context, _ *cloud.Client, draft *tfkit.Draft) error {
	draft.Name = draft.String(p.argument)
	return nil
}
