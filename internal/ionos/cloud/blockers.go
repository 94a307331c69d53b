package cloud

import (
	"context"
	"fmt"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// guard is what can stand in the way of deleting the members of one collection.
type guard struct {
	advice string
	depth  int
	// crowded kinds go in numbers, and are read from a shared list.
	crowded  bool
	blockers func(ctx context.Context, c *Client, path string, live Entity) []string
}

func (g guard) read(ctx context.Context, c *Client, path string) (Entity, error) {
	if g.crowded {
		return c.liveInCrowd(ctx, Ref{path, g.depth})
	}
	return c.Live(ctx, Ref{path, g.depth})
}

const inOneApply = " If this apply also takes them off it, " +
	"set lifecycle { create_before_destroy = true } on this resource, so that they go first."

var guards = map[string]guard{
	"datacenters": {
		advice: "Deleting a data center would destroy them, and they are not part of this plan. " +
			"Delete or import them first.",
		depth:    2,
		blockers: datacenterBlockers,
	},
	"lans": {advice: "Move them to another LAN first." + inOneApply, depth: 2, crowded: true, blockers: lanBlockers},

	"targetgroups": {advice: "Take it out of every forwarding rule first." + inOneApply},
	"snapshots":    {advice: "A snapshot cannot go while a volume is being made from it."},
	"ipblocks": {
		advice:  "Its addresses have to be unused." + inOneApply,
		crowded: true,
		blockers: func(ctx context.Context, c *Client, _ string, block Entity) []string {
			return c.consumers(ctx, block.Properties.Objects("ipConsumers"))
		},
	},
	"pccs": {
		advice: "Take the LANs off the cross connect first." + inOneApply,
		blockers: func(ctx context.Context, _ *Client, _ string, pcc Entity) []string {
			return lists.Each(pcc.Properties.Objects("peers"), func(peer Props) string {
				watchUser(ctx, peer)
				return fmt.Sprintf("LAN %s of data center %q", peer.String("id"), peer.String("datacenterName"))
			})
		},
	},
	"k8s": {
		advice: "Delete or import its node pools first.",
		depth:  2,
		blockers: func(_ context.Context, _ *Client, _ string, cluster Entity) []string {
			return describeAll(cluster.Children("nodepools"), "node pool")
		},
	},
}

func describeAll(entities []Entity, noun string) []string {
	return lists.Each(entities, func(e Entity) string { return e.describe(noun) })
}

// datacenterBlockers leaves out LANs and security groups: they hold no data, and
// the API makes some by itself.
func datacenterBlockers(_ context.Context, _ *Client, _ string, dc Entity) (blockers []string) {
	for _, collection := range []string{"servers", "volumes", "natgateways", "loadbalancers", "networkloadbalancers"} {
		blockers = append(blockers, describeAll(dc.Children(collection), strings.TrimSuffix(collection, "s"))...)
	}
	return blockers
}

// lanBlockers names each NIC with its owner. The API might unplug them without a word.
func lanBlockers(ctx context.Context, c *Client, path string, lan Entity) []string {
	nics := lan.Children("nics")
	if len(nics) == 0 {
		return nil
	}
	servers, listed := c.tryList(ctx, Ref{DatacenterOf(path) + "/servers", 1})
	if !listed {
		return describeAll(nics, "NIC")
	}
	return lists.Each(nics, func(nic Entity) string {
		for _, server := range servers {
			if _, owns := server.Child("nics", nic.ID); owns {
				return nic.describe("NIC") + " of " + server.describe("server")
			}
		}
		return nic.describe("NIC") + " of a node pool or another managed service"
	})
}

// watchUser lets work in a user's data center or cluster count as progress for the wait that it blocks.
func watchUser(ctx context.Context, user Props) {
	for key, collection := range map[string]string{"datacenterId": "/datacenters", "k8sClusterUuid": "/k8s"} {
		if id := user.String(key); id != "" {
			converge.Watch(ctx, Join(collection, id))
		}
	}
}
