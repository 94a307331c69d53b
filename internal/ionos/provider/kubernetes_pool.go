package provider

import (
	"context"
	"time"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

const poolsPath path = "/k8s/$k8s_cluster_id/nodepools"

var fixedOnPool = []string{"name", "cpu_family", "availability_zone", "cores_count", "ram_size", "storage_type", "storage_size"}

func nodePoolKind() kind {
	route := fields{"network": address("The range to reach."), "gateway_ip": address("The address to reach it through.")}
	lan := fields{
		"id":     lanNumber("The LAN's id."),
		"dhcp":   flag("Whether nodes get their address in it by DHCP.").or(true),
		"routes": blockSet("A route of the nodes.", route).keyed("network", "gateway_ip"),
	}
	s := byNameOnly("nodepool")
	s.hide, s.parts = []string{"allow_replace"}, []part{progressPart}
	s.schema = progressSchema.With(tfkit.Schema{"lans": outputs("Its LANs.", lan.with(fields{"routes": outputs("Its routes.", route)})).attr})
	shared := kubernetesFields()
	return kind{
		name: "k8s_node_pool", doc: "A group of equal Kubernetes nodes.", path: poolsPath, search: s, timeout: 3 * time.Hour,
		version: 1, upgrade: upgradePool,
		fields: shared.with(fields{
			"name":              nameField.once(),
			"k8s_version":       shared["k8s_version"].required(),
			"datacenter_id":     fixed(datacenterPath.schema()["datacenter_id"]),
			"node_count":        number("How many nodes. With auto_scaling, how many to start with.", 0, 1<<10).required().without(inRead),
			"server_type":       choice("Whether nodes have cores of their own.", "DedicatedCore", "VCPU").or("DedicatedCore"),
			"cpu_family":        text("The nodes' CPU family.").cloudChosen().orNull().once(),
			"cores_count":       number("The cores of a node.", 1, 1<<10).required().once(),
			"ram_size":          fixed(tfkit.Int("The memory of a node in MB, a multiple of 1024.").Required().Check(tfkit.Between(2048, 1<<24), multipleOf(1024))),
			"availability_zone": choice("The nodes' zone.", "AUTO", "ZONE_1", "ZONE_2").required().once(),
			"storage_type":      choice("The kind of a node's disk.", "HDD", "SSD").required().once(),
			"storage_size":      number("Its size in GB.", 1, 1<<20).required().once(),
			"public_ips":        prop(tfkit.List("Reserved addresses for the nodes: one more than the most nodes.", hostList).Optional().Unordered()),
			"labels":            prop(tfkit.Map("The nodes' Kubernetes labels.", idList).Optional()),
			"annotations":       prop(tfkit.Map("The nodes' Kubernetes annotations.", idList).Optional()),
			"lans":              blockSet("A private LAN that the nodes join.", lan).keyed("id"),
			"auto_scaling": block("Lets the number of nodes follow the load.", fields{
				"min_node_count": number("The fewest nodes.", 1, 1<<10).required(),
				"max_node_count": number("The most nodes.", 1, 1<<10).required(),
			}).without(inRead),
		}),
		parts: []part{{read: readScaling}},
		plan:  planPool,
		adopt: func(imported, config object) object {
			if imported.Has("auto_scaling") && tfkit.Given(config.Get("node_count")) {
				return object{"node_count": config.Get("node_count")}
			}
			return nil
		},
		create: func(_ context.Context, _ at, change *tfkit.Change, how *cloud.Creation) error {
			how.Properties["nodeCount"] = withinScaling(change.Object, change.Int("node_count"))
			return nil
		},
		update: func(ctx context.Context, here at, change *tfkit.Change, changes cloud.Props) error {
			if change.Changed("auto_scaling") && !change.Has("auto_scaling") {
				changes["autoScaling"] = cloud.Props{} // Leaving it out would change nothing.
			}
			if len(changes) == 0 || !change.Has("auto_scaling") {
				return nil
			}
			// Unless the count itself is changed, the autoscaler's stands.
			live, err := here.Live(ctx, here.Ref)
			count := int64(live.Properties.Number("nodeCount"))
			if change.Changed("node_count") {
				count = change.Int("node_count")
			}
			changes["nodeCount"] = withinScaling(change.Object, count)
			return err
		},
	}
}

func withinScaling(pool object, count int64) int64 {
	if bounds := pool.Object("auto_scaling"); bounds != nil {
		return min(max(count, bounds.Int("min_node_count")), bounds.Int("max_node_count"))
	}
	return count
}

// readScaling takes zeros for no autoscaling. With it, the live count is no drift.
func readScaling(_ context.Context, _ at, live cloud.Entity, known object) (object, error) {
	o := object{"auto_scaling": []object{}, "node_count": live.Properties["nodeCount"]}
	if bounds := live.Properties.Nested("autoScaling"); bounds.Number("maxNodeCount") > 0 {
		o["auto_scaling"] = []object{{"min_node_count": bounds["minNodeCount"], "max_node_count": bounds["maxNodeCount"]}}
		if tfkit.Given(known["node_count"]) {
			o["node_count"] = known["node_count"]
		}
	}
	return o, nil
}

func planPool(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	bounds := change.Object.Object("auto_scaling")
	guardReplacement(change, changedAmong(change, fixedOnPool...)...)
	if bounds != nil && change.Known("auto_scaling") && bounds.Int("min_node_count") > bounds.Int("max_node_count") {
		change.Fail("auto_scaling", "The bounds of auto_scaling are the wrong way round", "min_node_count must not be above max_node_count.")
	}
	most := max(change.Int("node_count"), bounds.Int("max_node_count"))
	if given := int64(len(change.Strings("public_ips"))); change.Known("public_ips") && given > 0 && given <= most {
		change.Fail("public_ips", "Too few public addresses", "A pool of up to %d nodes needs %d, one being for the node that replaces another.", most, most+1)
	}
	return nil
}

// upgradePool turns the LAN numbers of state version 0 into blocks.
func upgradePool(_ int64, state map[string]any) {
	lans, _ := state["lans"].([]any)
	for i, lan := range lans {
		if id, isNumber := lan.(float64); isNumber {
			lans[i] = map[string]any{"id": id, "dhcp": true, "routes": []any{}}
		}
	}
}

func nodesSource() dataSource {
	node := texts(map[string]string{"name": "The name.", "k8s_version": "Its Kubernetes version."}).with(anID).with(fields{
		"public_ip":  output(tfkit.String("Its public address.")).as("publicIP"),
		"private_ip": output(tfkit.String("Its private address.")).as("privateIP"),
	})
	k := kind{name: "k8s_node_pool_nodes", path: poolsPath + "/$node_pool_id/nodes", fields: node}
	return listSource(k, "Lists the nodes of a pool.", "nodes", node.schema(), headlines{byID: "the pool's nodes cannot be listed"})
}
