package kubernetes

import (
	"context"
	"time"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// NodePoolResource declares ionoscloud_k8s_node_pool.
func NodePoolResource() kit.Resource {
	return kit.Resource{
		Name:       "k8s_node_pool",
		Doc:        "A group of equal Kubernetes nodes.",
		Schema:     nodePools.Schema(),
		Read:       nodePools.Read,
		Create:     nodePools.CreateWith(startWithinScaling),
		Update:     nodePools.UpdateWith(stayWithinScaling),
		Delete:     nodePools.Delete,
		Plan:       nodePools.PlanWith(planPool),
		PlanRemove: nodePools.PlanRemove,
		Import:     nodePools.ImportOne,
		ImportID:   tfkit.IDForm("$k8s_cluster_id/$id"),
		Adopt:      adoptNodeCount,
		List:       nodePools.ListAll,
		Orphans:    nodePools.Orphans,
		Export:     exportPool,
		Timeout:    3 * time.Hour,
		Version:    1,
		Upgrade:    upgradePool,
	}
}

var nodePools = kit.Kind{
	Name:   "k8s_node_pool",
	Path:   poolsPath,
	Fields: nodePoolFields(),
	Parts:  []kit.Part{{Read: readScaling}},
}

const poolsPath kit.Path = "/k8s/$k8s_cluster_id/nodepools"

var fixedOnPool = []string{
	"name", "cpu_family", "availability_zone", "cores_count", "ram_size", "storage_type", "storage_size",
}

func nodePoolFields() kit.Fields {
	shared := kubernetesFields()
	return shared.With(kit.Fields{
		"name":          kit.NameField.Once(),
		"k8s_version":   shared["k8s_version"].Required(),
		"datacenter_id": kit.Fixed(kit.DatacenterPath.Schema()["datacenter_id"]),
		"node_count": kit.Number("How many nodes. With auto_scaling, how many to start with.", 0, 1<<10).
			Required().Without(kit.InRead),
		"server_type": kit.Choice("Whether nodes have cores of their own.", "DedicatedCore", "VCPU").
			Or("DedicatedCore"),
		"cpu_family":  kit.Text("The nodes' CPU family.").CloudChosen().OrNull().Once(),
		"cores_count": kit.Number("The cores of a node.", 1, 1<<10).Required().Once(),
		"ram_size": kit.Fixed(tfkit.Int("The memory of a node in MB, a multiple of 1024.").
			Required().Check(tfkit.Between(2048, 1<<24), kit.MultipleOf(1024))),
		"availability_zone": kit.Choice("The nodes' zone.", "AUTO", "ZONE_1", "ZONE_2").Required().Once(),
		"storage_type":      kit.Choice("The kind of a node's disk.", "HDD", "SSD").Required().Once(),
		"storage_size":      kit.Number("Its size in GB.", 1, 1<<20).Required().Once(),
		"public_ips": kit.Prop(tfkit.List("Reserved addresses for the nodes: one more than the most nodes.",
			kit.AnyAddress).Optional().Unordered()),
		"labels":      kit.Prop(tfkit.Map("The nodes' Kubernetes labels.", kit.AnyText).Optional()),
		"annotations": kit.Prop(tfkit.Map("The nodes' Kubernetes annotations.", kit.AnyText).Optional()),
		"lans":        kit.BlockSet("A private LAN that the nodes join.", poolLANFields()).Keyed("id"),
		"auto_scaling": kit.Block("Lets the number of nodes follow the load.", kit.Fields{
			"min_node_count": kit.Number("The fewest nodes.", 1, 1<<10).Required(),
			"max_node_count": kit.Number("The most nodes.", 1, 1<<10).Required(),
		}).Without(kit.InRead),
	})
}

func poolLANFields() kit.Fields {
	return kit.Fields{
		"id":     kit.LANNumber("The LAN's id."),
		"dhcp":   kit.Flag("Whether nodes get their address in it by DHCP.").Or(true),
		"routes": kit.BlockSet("A route of the nodes.", routeFields()).Keyed("network", "gateway_ip"),
	}
}

func routeFields() kit.Fields {
	return kit.Fields{
		"network":    kit.Address("The range to reach."),
		"gateway_ip": kit.Address("The address to reach it through."),
	}
}

// readScaling takes zeros for no autoscaling. With it, the live count is no drift.
func readScaling(_ context.Context, _ kit.Place, live cloud.Entity, known tfkit.Object) (tfkit.Object, error) {
	o := tfkit.Object{"auto_scaling": []tfkit.Object{}, "node_count": live.Properties["nodeCount"]}
	if bounds := live.Properties.Nested("autoScaling"); bounds.Number("maxNodeCount") > 0 {
		o["auto_scaling"] = []tfkit.Object{
			{"min_node_count": bounds["minNodeCount"], "max_node_count": bounds["maxNodeCount"]},
		}
		if tfkit.Given(known["node_count"]) {
			o["node_count"] = known["node_count"]
		}
	}
	return o, nil
}

func startWithinScaling(_ context.Context, _ kit.Place, change *tfkit.Change, how *cloud.Creation) error {
	how.Properties["nodeCount"] = withinScaling(change.Object, change.Int("node_count"))
	return nil
}

func stayWithinScaling(ctx context.Context, here kit.Place, change *tfkit.Change, changes cloud.Props) error {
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
}

func withinScaling(pool tfkit.Object, count int64) int64 {
	if bounds := pool.Object("auto_scaling"); bounds != nil {
		return min(max(count, bounds.Int("min_node_count")), bounds.Int("max_node_count"))
	}
	return count
}

func planPool(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	bounds := change.Object.Object("auto_scaling")
	kit.GuardReplacement(change, kit.ChangedAmong(change, fixedOnPool...)...)
	if bounds != nil && change.Known("auto_scaling") && bounds.Int("min_node_count") > bounds.Int("max_node_count") {
		change.Fail("auto_scaling", "The bounds of auto_scaling are the wrong way round",
			"min_node_count must not be above max_node_count.")
	}
	most := max(change.Int("node_count"), bounds.Int("max_node_count"))
	if given := int64(len(change.Strings("public_ips"))); change.Known("public_ips") && given > 0 && given <= most {
		change.Fail("public_ips", "Too few public addresses",
			"A pool of up to %d nodes needs %d, one being for the node that replaces another.", most, most+1)
	}
	return nil
}

// adoptNodeCount takes the configuration's count for an imported pool, whose own follows the load.
func adoptNodeCount(imported, config tfkit.Object) tfkit.Object {
	if imported.Has("auto_scaling") && tfkit.Given(config.Get("node_count")) {
		return tfkit.Object{"node_count": config.Get("node_count")}
	}
	return nil
}

// exportPool claims the pool's nodes, which the API also lists as servers of the data center.
func exportPool(ctx context.Context, account *access.Account, draft *tfkit.Draft) error {
	here, err := nodePools.Locate(account, draft.Object)
	if err != nil {
		return err
	}
	nodes, err := here.List(ctx, cloud.Ref{Path: here.Path + "/nodes"}, nil)
	for _, node := range nodes {
		draft.Controls = append(draft.Controls, tfkit.Named{ID: node.ID, Types: kit.ServerTypes})
	}
	return err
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

// NodePoolSource declares the data source ionoscloud_k8s_node_pool.
func NodePoolSource() kit.DataSource {
	s := kit.ByNameOnly("nodepool")
	s.Hide, s.Parts = []string{"allow_replace"}, []kit.Part{progressPart}
	lan := poolLANFields().With(kit.Fields{"routes": kit.Outputs("Its routes.", routeFields())})
	s.Schema = progressSchema.With(tfkit.Schema{"lans": kit.Outputs("Its LANs.", lan).Attr})
	return nodePools.DataSource(s)
}

// NodesSource declares the data source ionoscloud_k8s_node_pool_nodes.
func NodesSource() kit.DataSource {
	node := kit.Texts(map[string]string{
		"name":        "The name.",
		"k8s_version": "Its Kubernetes version.",
	}).With(kit.IDField).With(kit.Fields{
		"public_ip":  kit.Output(tfkit.String("Its public address.")).As("publicIP"),
		"private_ip": kit.Output(tfkit.String("Its private address.")).As("privateIP"),
	})
	k := kit.Kind{Name: "k8s_node_pool_nodes", Path: poolsPath + "/$node_pool_id/nodes", Fields: node}
	return kit.ListSource(k, "Lists the nodes of a pool.", "nodes", node.Schema(), kit.Headlines{
		ByID: "the pool's nodes cannot be listed",
	})
}
