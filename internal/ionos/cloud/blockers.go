package cloud

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// guard is what can stand in the way of deleting the members of one collection.
type guard struct {
	advice   string
	depth    int
	blockers func(ctx context.Context, c *Client, path string, live Entity) ([]string, error)
}

const inOneApply = " If this apply also takes them off it, set lifecycle { create_before_destroy = true } on this resource, so that they go first."

var guards = map[string]guard{
	"datacenters": {
		advice:   "Deleting a data center would destroy them, and they are not part of this plan. Delete or import them first.",
		depth:    2,
		blockers: datacenterBlockers,
	},
	"lans":         {advice: "Move them to another LAN first." + inOneApply, blockers: lanBlockers},
	"targetgroups": {advice: "Take it out of every forwarding rule first." + inOneApply},
	"snapshots":    {advice: "A snapshot cannot go while a volume is being made from it."},
	"ipblocks": {
		advice: "Its addresses have to be unused." + inOneApply,
		blockers: func(ctx context.Context, _ *Client, _ string, block Entity) ([]string, error) {
			return lists.Each(block.Properties.Objects("ipConsumers"), func(use Props) string { return consumer(ctx, use) }), nil
		},
	},
	"pccs": {
		advice: "Take the LANs off the cross connect first." + inOneApply,
		blockers: func(ctx context.Context, _ *Client, _ string, pcc Entity) ([]string, error) {
			return lists.Each(pcc.Properties.Objects("peers"), func(peer Props) string {
				watchUser(ctx, peer)
				return fmt.Sprintf("LAN %s of data center %q", peer.String("id"), peer.String("datacenterName"))
			}), nil
		},
	},
	"k8s": {
		advice: "Delete or import its node pools first.",
		depth:  2,
		blockers: func(_ context.Context, _ *Client, _ string, cluster Entity) ([]string, error) {
			return describeAll(cluster.Children("nodepools"), "node pool"), nil
		},
	},
}

func describeAll(entities []Entity, noun string) []string {
	return lists.Each(entities, func(e Entity) string { return e.describe(noun) })
}

// datacenterBlockers leaves out LANs and security groups: they hold no data, and
// the API makes some by itself.
func datacenterBlockers(_ context.Context, _ *Client, _ string, dc Entity) (blockers []string, _ error) {
	for _, collection := range []string{"servers", "volumes", "natgateways", "loadbalancers", "networkloadbalancers"} {
		blockers = append(blockers, describeAll(dc.Children(collection), strings.TrimSuffix(collection, "s"))...)
	}
	return blockers, nil
}

// lanBlockers names each NIC with its owner. The API might unplug them without a word.
func lanBlockers(ctx context.Context, c *Client, path string, _ Entity) ([]string, error) {
	nics, err := c.List(ctx, Ref{Path: path + "/nics"}, nil)
	if err != nil || len(nics) == 0 {
		return nil, err
	}
	servers, err := c.List(ctx, Ref{DatacenterOf(path) + "/servers", 1}, nil)
	return lists.Each(nics, func(nic Entity) string {
		for _, server := range servers {
			if _, owns := server.Child("nics", nic.ID); owns {
				return nic.describe("NIC") + " of " + server.describe("server")
			}
		}
		return nic.describe("NIC") + " of a node pool or another managed service"
	}), err
}

// watchUser lets work in a user's data center or cluster count as progress for the wait that it blocks.
func watchUser(ctx context.Context, user Props) {
	for key, collection := range map[string]string{"datacenterId": "/datacenters", "k8sClusterUuid": "/k8s"} {
		if id := user.String(key); id != "" {
			converge.Watch(ctx, Join(collection, id))
		}
	}
}

// consumer names and watches a user of an address.
func consumer(ctx context.Context, use Props) string {
	watchUser(ctx, use)
	text := "the use of " + use.String("ip")
	for _, owner := range [][2]string{{"nicId", "NIC"}, {"serverName", "server"}, {"k8sNodePoolUuid", "node pool"}, {"k8sClusterUuid", "cluster"}, {"datacenterName", "data center"}} {
		if value := use.String(owner[0]); value != "" {
			text += fmt.Sprintf(" [%s %s]", owner[1], value)
		}
	}
	return text
}

// whenPossible repeats a write that the API turned down for a reason that other
// work of the same apply may remove: an address that is still taken, or a
// privilege that is not in force yet.
func (c *Client) whenPossible(ctx context.Context, path string, body any, send func(context.Context) error) error {
	const advice = "An address can be used once, unless it is in an ionoscloud_ipfailover group; an S3 key needs a group with s3_privilege."
	wanted, retried := addressesIn(plain(body)), false
	return c.api.Unblock(ctx, advice, func(ctx context.Context) ([]string, error) {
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
		holders, lookErr := c.holdersOf(ctx, wanted, lastSegment(path))
		if len(holders) == 0 && lookErr == nil && !retried {
			// The holder may have let go between the refusal and the look.
			retried = true
			return []string{err.Error()}, nil
		}
		if len(holders) == 0 {
			return nil, err
		}
		return append(holders, err.Error()), nil
	})
}

func (c *Client) holdersOf(ctx context.Context, addresses []string, except string) (holders []string, err error) {
	blocks, err := c.List(ctx, Ref{Path: "/ipblocks"}, nil)
	for _, block := range blocks {
		for _, use := range block.Properties.Objects("ipConsumers") {
			if slices.Contains(addresses, use.String("ip")) && use.String("nicId") != except {
				holders = append(holders, consumer(ctx, use))
			}
		}
	}
	return holders, err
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
