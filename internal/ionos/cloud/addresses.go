package cloud

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/converge"
)

// addressOwners are the collections of a data center whose members hold addresses. An IP block does not name them.
var addressOwners = [][2]string{
	{"natgateways", "NAT gateway"},
	{"networkloadbalancers", "network load balancer"},
	{"applicationloadbalancers", "application load balancer"},
}

// noteUses keeps who uses the addresses of an IP block, for [Client.KnownUses].
func (c *Client) noteUses(path string, block Entity) {
	if parent(path) != "/ipblocks" {
		return
	}
	for _, ip := range block.Properties.Strings("ips") {
		c.uses.Put(ip, usesOf(block, ip))
	}
}

// KnownUses returns the uses of a reserved address, if this process has read its block. It costs no request.
func (c *Client) KnownUses(ip string) []Props {
	uses, _ := c.uses.Peek(ip)
	return uses
}

func usesOf(block Entity, addresses ...string) []Props {
	return slices.DeleteFunc(block.Properties.Objects("ipConsumers"), func(use Props) bool {
		return !slices.Contains(addresses, use.String("ip"))
	})
}

// Holder names who is behind a use of an address.
func (c *Client) Holder(ctx context.Context, use Props) string {
	var names []string
	for _, owner := range [][2]string{
		{"nicId", "NIC"}, {"serverName", "server"}, {"k8sNodePoolUuid", "node pool"}, {"k8sClusterUuid", "cluster"},
	} {
		if value := use.String(owner[0]); value != "" {
			names = append(names, fmt.Sprintf("[%s %s]", owner[1], value))
		}
	}
	if len(names) == 0 && use.String("datacenterId") != "" {
		names = c.servicesHolding(ctx, Join("/datacenters", use.String("datacenterId")), use.String("ip"))
	}
	if name := use.String("datacenterName"); name != "" {
		names = append(names, "[data center "+name+"]")
	}
	return strings.Join(names, " ")
}

func (c *Client) servicesHolding(ctx context.Context, datacenter, ip string) []string {
	for _, owners := range addressOwners {
		for _, e := range c.hint(ctx, Ref{Path: datacenter + "/" + owners[0]}) {
			if slices.ContainsFunc(addressesIn(e.Properties), func(held string) bool { return SameHost(held, ip) }) {
				return []string{fmt.Sprintf("[%s %s]", owners[1], e.Name())}
			}
		}
	}
	return nil
}

// consumers names and watches the users of addresses.
func (c *Client) consumers(ctx context.Context, uses []Props) (names []string) {
	for _, use := range uses {
		watchUser(ctx, use)
		names = append(names, "the use of "+use.String("ip")+" "+c.Holder(ctx, use))
	}
	return names
}

// whenPossible repeats a write that the API turned down for a reason that other
// work of the same apply may remove: an address that is still taken, or a
// privilege that is not in force yet.
func (c *Client) whenPossible(ctx context.Context, path string, body any, send func(context.Context) error) error {
	const advice = "An address can be used once, unless it is in an ionoscloud_ipfailover group; " +
		"an S3 key needs a group with s3_privilege."
	wanted, retried := addressesIn(plain(body)), false
	return c.runtime.Unblock(ctx, advice, func(ctx context.Context) ([]string, error) {
		err := send(ctx)
		switch {
		case !objected(err):
			return nil, err
		case says(err, "ACCESS_S3_OBJECT_STORAGE"), says(err, "found in Slave NIC"):
			converge.Watch(ctx, queueOf(path))
			return []string{err.Error()}, nil
		case len(wanted) == 0:
			return nil, err
		}
		holders, known := c.holdersOf(ctx, wanted, lastSegment(path))
		// A holder may have let go between the refusal and the look. With no list, one may be about to.
		if len(holders) == 0 && known && retried {
			return nil, err
		}
		retried = retried || len(holders) == 0
		return append(holders, err.Error()), nil
	})
}

func (c *Client) holdersOf(ctx context.Context, addresses []string, except string) (holders []string, known bool) {
	blocks, known := c.tryList(ctx, Ref{Path: "/ipblocks"})
	for _, block := range blocks {
		own := func(use Props) bool { return use.String("nicId") == except }
		others := slices.DeleteFunc(usesOf(block, addresses...), own)
		holders = append(holders, c.consumers(ctx, others)...)
	}
	return holders, known
}

func addressesIn(body any) (addresses []string) {
	items, _ := body.([]any)
	for _, item := range items {
		addresses = append(addresses, addressesIn(item)...)
	}
	p := AsProps(body)
	for _, value := range p {
		addresses = append(addresses, addressesIn(value)...)
	}
	return slices.Concat(addresses, p.Strings("ips"), p.Strings("publicIps"))
}
