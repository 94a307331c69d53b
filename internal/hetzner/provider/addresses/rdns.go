package addresses

import (
	"context"
	"fmt"
	"net/netip"
	"strings"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// RDNSResource declares hcloud_rdns.
func RDNSResource() kit.Resource {
	return kit.Resource{
		Name:     "rdns",
		Doc:      "The reverse DNS name of a public address.",
		Schema:   rdnsSchema,
		Read:     readPointer,
		Create:   savePointer,
		Update:   savePointer,
		Delete:   deletePointer,
		Plan:     planPointer,
		Link:     &tfkit.Link{Key: pointerKey},
		Import:   importPointer,
		ImportID: tfkit.IDForm("$id"),
		List:     listPointers,
		Export:   exportPointer,
	}
}

var rdnsSchema = tfkit.Schema{
	"id":         tfkit.String("The owner's initial (`s`, `p`, `f` or `l`), its id and the address, joined by `-`."),
	"ip_address": kit.Address.Doc("The address.").Required().Replaces(),
	"dns_ptr": tfkit.String("The host name.").Required().Same(strings.EqualFold).
		Check(tfkit.Matching(`^[^\s.]+(\.[^\s.]+)+$`, "must be a host name with a dot in it, and none at the end")),
	"server_id":        ownerID.RefersTo("hcloud_server"),
	"primary_ip_id":    ownerID.RefersTo("hcloud_primary_ip"),
	"floating_ip_id":   ownerID.RefersTo("hcloud_floating_ip"),
	"load_balancer_id": ownerID.RefersTo("hcloud_load_balancer"),
}

var ownerID = tfkit.Int("The owner's id. Set exactly one of the four.").Optional().Replaces()

// pointerOwners are the arguments that can name an address's owner. An id starts with the first letter of one.
var pointerOwners = []string{"server_id", "primary_ip_id", "floating_ip_id", "load_balancer_id"}

type pointer struct {
	argument string
	owner    int64
	ip       netip.Addr
}

func pointerOf(o tfkit.Object) (p pointer) {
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

func readPointer(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	p := pointerOf(state.Object)
	name, err := p.in(c).Read(ctx, p.owner, p.ip)
	return tfkit.Object{"dns_ptr": name}, err
}

func savePointer(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	p := pointerOf(change.Object)
	name, err := p.in(c).Set(ctx, p.owner, p.ip, change.String("dns_ptr"), p.id())
	if err != nil {
		return nil, err
	}
	return tfkit.Object{"id": p.id(), "dns_ptr": name}, nil
}

func deletePointer(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	p := pointerOf(state.Object)
	return p.in(c).Reset(ctx, p.owner, p.ip, state.String("dns_ptr"))
}

func planPointer(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	kit.ExactlyOne(change, pointerOwners...)
	return nil
}

func pointerKey(o tfkit.Object) string { return pointerOf(o).id() }

func importPointer(_ context.Context, _ *cloud.Client, id string) (tfkit.Object, error) {
	const form = "PREFIX-ID-ADDRESS, where PREFIX is s, p, f or l"
	for _, argument := range pointerOwners {
		if rest, found := strings.CutPrefix(id, argument[:1]+"-"); found {
			owner, rest, err := kit.SplitID(rest, "-", form)
			if ip, errIP := netip.ParseAddr(rest); err == nil && errIP == nil {
				return tfkit.Object{"id": pointer{argument, owner, ip}.id(), argument: owner, "ip_address": rest}, nil
			}
		}
	}
	return nil, kit.BadID(id, form)
}

// listPointers includes the API's default names, and has a server's names also under its primary IPs.
func listPointers(ctx context.Context, c *cloud.Client) (found []tfkit.Object, err error) {
	for _, argument := range pointerOwners {
		all, err := pointer{argument: argument}.in(c).List(ctx)
		if err != nil {
			return nil, err
		}
		for _, live := range all {
			id := pointer{argument, live.Owner, live.IP}.id()
			found = append(found, tfkit.Object{
				"id": id, argument: live.Owner, "ip_address": live.IP, "dns_ptr": live.Name,
			})
		}
	}
	return found, nil
}

// exportPointer writes a server's name under its primary IP, with which it stays, unless that is not written itself.
func exportPointer(ctx context.Context, c *cloud.Client, draft *tfkit.Draft) error {
	p := pointerOf(draft.Object)
	address := draft.Int("primary_ip_id")
	if draft.Has("server_id") {
		server, err := c.Servers.Find(ctx, p.owner)
		if err != nil {
			return err
		}
		if address = server.PublicNet.IPv6.ID; p.ip.Is4() {
			address = server.PublicNet.IPv4.ID
		}
	}
	if draft.Repeated = cloud.IsDefaultPointer(draft.String("dns_ptr")); draft.Repeated || address == 0 {
		return nil
	}
	automatic, err := c.GoesWithServer(ctx, address)
	draft.Repeated = automatic != draft.Has("server_id")
	return err
}
