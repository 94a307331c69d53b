package provider

import (
	"context"
	"fmt"
	"net/netip"
	"strings"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// pointerOwners are the arguments that can name an address's owner. An id starts with the first letter of one.
var pointerOwners = []string{"server_id", "primary_ip_id", "floating_ip_id", "load_balancer_id"}

type pointer struct {
	argument string
	owner    int64
	ip       netip.Addr
}

func pointerOf(o object) (p pointer) {
	for _, argument := range pointerOwners {
		if o.Has(argument) {
			p.argument, p.owner = argument, o.Int(argument)
		}
	}
	p.ip, _ = netip.ParseAddr(o.String("ip_address")) // The schema has checked it.
	return p
}

func (p pointer) id() string { return fmt.Sprintf("%.1s-%d-%s", p.argument, p.owner, p.ip) }

func (p pointer) in(c *cloud.Client) cloud.Pointers {
	return c.PointersOf(strings.TrimSuffix(p.argument, "_id"))
}

func rdnsResource() resource {
	s := tfkit.Schema{
		"id":         tfkit.String("The owner's initial (`s`, `p`, `f` or `l`), its id and the address, joined by `-`."),
		"ip_address": address.Doc("The address.").Required().Replaces(),
		"dns_ptr": tfkit.String("The host name.").Required().Same(strings.EqualFold).
			Check(tfkit.Matching(`^[^\s.]+(\.[^\s.]+)+$`, "must be a host name with a dot in it, and none at the end")),
	}
	for _, argument := range pointerOwners {
		s[argument] = tfkit.Int("The owner's id. Set exactly one of the four.").Optional().Replaces()
	}
	set := func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
		p := pointerOf(change.Object)
		name, err := p.in(c).Set(ctx, p.owner, p.ip, change.String("dns_ptr"), p.id())
		if err != nil {
			return nil, err
		}
		return object{"id": p.id(), "dns_ptr": name}, nil
	}
	return resource{
		Name: "rdns", Doc: "The reverse DNS name of a public address.", Schema: s, Create: set, Update: set, Import: importPointer,
		Link: &tfkit.Link{Key: func(o object) string { return pointerOf(o).id() }},
		Plan: func(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
			exactlyOne(change, pointerOwners...)
			return nil
		},
		Read: func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
			p := pointerOf(state.Object)
			name, err := p.in(c).Read(ctx, p.owner, p.ip)
			return object{"dns_ptr": name}, err
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			p := pointerOf(state.Object)
			return p.in(c).Reset(ctx, p.owner, p.ip, state.String("dns_ptr"))
		},
	}
}

func importPointer(_ context.Context, _ *cloud.Client, id string) (object, error) {
	const form = "PREFIX-ID-ADDRESS, where PREFIX is s, p, f or l"
	for _, argument := range pointerOwners {
		if rest, found := strings.CutPrefix(id, argument[:1]+"-"); found {
			owner, rest, err := splitID(rest, "-", form)
			if ip, errIP := netip.ParseAddr(rest); err == nil && errIP == nil {
				return object{"id": pointer{argument, owner, ip}.id(), argument: owner, "ip_address": rest}, nil
			}
		}
	}
	return nil, badID(id, form)
}
