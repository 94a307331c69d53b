package ionos

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
)

var weekdays = []string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}

func kubernetesKinds() []kind {
	version := versionField().with(keptByPut)
	window := record("maintenanceWindow",
		choice("dayOfTheWeek", weekdays...).with(required), matching("time", `\d\d:\d\d:\d\dZ?`).with(required),
	).with(keptByPut)
	return []kind{{
		name: "k8s_cluster", apiType: "k8s", methods: putMethods, style: stateful, takes: time.Minute, // [assumed]
		fields: []field{ // [sdk]
			text("name").with(required), version, window, flag("public").with(fixed).or(true), locationField(),
			address("natGatewayIp").with(fixed), address("nodeSubnet").with(fixed),
			listOf(address("apiSubnetAllowList")),
			listOf(record("s3Buckets", text("name").with(required))),
			output("availableUpgradeVersions"), output("viableNodePoolVersions"),
		},
		relations: []relation{{segment: "nodepools", kind: "k8s_node_pool"}},
		extras:    map[string]func(scope, *entity) object{"kubeconfig": kubeconfig},
		check:     checkCluster, settle: settleCluster, removed: leaveService,
		release: func(s scope, cluster *entity) *refusal {
			if pools := s.below(cluster, "nodepools"); len(pools) > 0 { // [assumed]
				return refused("The cluster still has %d node pools", len(pools))
			}
			return nil
		},
	}, {
		name: "k8s_node_pool", apiType: "nodepool", methods: putMethods,
		style: stateful, takes: 2 * time.Minute, // [report]
		fields: []field{ // [sdk]
			text("name").with(required | fixed), text("datacenterId").with(required | fixed),
			number("nodeCount", 0, 100).with(required),
			choice("serverType", "DedicatedCore", "VCPU").with(keptByPut).or("DedicatedCore"),
			choice("cpuFamily", cpuFamilies...).with(fixed),
			number("coresCount", 1, maxCores).with(required | fixed),
			number("ramSize", 2048, maxRAM).with(required | fixed),
			choice("availabilityZone", "AUTO", "ZONE_1", "ZONE_2").with(required | fixed),
			choice("storageType", "HDD", "SSD").with(required | fixed),
			count("storageSize").with(required | fixed), version, window,
			// Leaving it out changes nothing; unset, it reads as zeros. [report]
			// An empty object switches it off. [tests]
			record("autoScaling", count("minNodeCount").or(0.0), count("maxNodeCount").or(0.0)).with(keptByPut).
				or(object{"minNodeCount": 0.0, "maxNodeCount": 0.0}),
			listOf(record(
				"lans", lanID("id"), text("datacenterId"), flag("dhcp").or(true),
				listOf(record("routes", address("network"), address("gatewayIp"))),
			)),
			dictionary("labels").with(keptByPut), dictionary("annotations").with(keptByPut), // [tests]
			listOf(dictionary("taints")), listOf(address("publicIps")), output("availableUpgradeVersions"),
		},
		relations: []relation{{segment: "nodes", kind: "k8s_node", unlisted: true}},
		check:     checkPool, admit: admitPool, settle: settlePool, removed: leaveService,
	}, {
		name: "k8s_node", apiType: "node",
		fields: lists.Each([]string{"name", "publicIP", "privateIP", "k8sVersion"}, output), removed: removeNodeServer,
	}}
}

func checkCluster(c change) *refusal {
	if c.creating() && c.next["public"] == false {
		if !c.next.Has("location") || !c.next.Has("natGatewayIp") { // [sdk]
			return invalid("public", "A private cluster needs 'location' and 'natGatewayIp'")
		}
		if no := c.admitReserved(c.entity, c.next.Str("natGatewayIp"), c.next.Str("location")); no != nil {
			return no
		}
	}
	return checkVersion(c)
}

func settleVersion(c change, fallback string) {
	c.pick("k8sVersion", func() any { return fallback })
	c.next["availableUpgradeVersions"] = wire.List(c.upgradesFrom(c.next.Str("k8sVersion"))...)
	c.pick("maintenanceWindow", func() any { // [assumed]
		return object{
			"dayOfTheWeek": weekdays[c.Rand.IntN(len(weekdays))], "time": fmt.Sprintf("%02d:02:00Z", c.Rand.IntN(24)),
		}
	})
	window := c.next.Child("maintenanceWindow")
	window["time"] = strings.TrimSuffix(window.Str("time"), "Z") + "Z" // [live]
}

func settleCluster(c change) {
	settleVersion(c, cmp.Or(props(c.Origins.Answers).Str(defaultVersionPath), defaultKubernetesVersion))
	c.next["viableNodePoolVersions"] = wire.List(c.poolVersions(c.next.Str("k8sVersion"))...)
	if c.next["public"] == false {
		c.pick("nodeSubnet", func() any { return "10.200.0.0/16" }) // [sdk]
	}
	allowed := c.next.Strs("apiSubnetAllowList")
	c.next["apiSubnetAllowList"] = nil // An empty list is missing from the answer. [report]
	if len(allowed) > 0 {
		c.next["apiSubnetAllowList"] = lists.Each(allowed, func(ip string) any { // [sdk]
			return parseRange(ip).String()
		})
	}
}

func checkPool(c change) *refusal {
	scaling, nodes := c.next.Child("autoScaling"), c.next.Num("nodeCount")
	most := max(nodes, scaling.Num("maxNodeCount"))
	switch {
	case int(c.next.Num("ramSize"))%1024 != 0: // [sdk]
		return invalid("ramSize", "RAM must be a multiple of 1024")
	case c.sent.Has("autoScaling") && scaling.Num("minNodeCount") < 1: // [report]
		return invalid("autoScaling", "autoScaling.minNodeCount must be > 0")
	case scaling.Num("maxNodeCount") > 0 &&
		(nodes < scaling.Num("minNodeCount") || nodes > scaling.Num("maxNodeCount")): // [report]
		return invalid("nodeCount", "The node count must be within the bounds of autoScaling")
	case c.next.Has("publicIps") && float64(len(c.next.List("publicIps"))) <= most: // [sdk]
		return invalid("publicIps", "One address more than the most nodes is needed")
	}
	return checkVersion(c)
}

func admitPool(c change) *refusal {
	cluster, dc := c.find(c.Parent), c.find("/datacenters/"+c.next.Str("datacenterId"))
	switch {
	case dc == nil:
		return invalid("datacenterId", "The data center does not exist")
	case c.creating() && c.Pending == 0 && cluster.State != "ACTIVE": // [report]
		return refused("The cluster is %s, not ACTIVE", cluster.State)
	case c.sent.Has("k8sVersion") && c.changes("k8sVersion") &&
		!suitsCluster(c.next.Str("k8sVersion"), cluster.Props.Str("k8sVersion")): // [report]
		return invalid("k8sVersion", "The version must be one of the cluster's viableNodePoolVersions")
	}
	return cmp.Or(c.admitFamily(c.sent, c.locationOf(dc)), admitLANs(c), admitPublic(c, "publicIps", c.locationOf(dc)))
}

func settlePool(c change) {
	settleVersion(c, c.find(c.Parent).Props.Str("k8sVersion"))
	fitNodes(c)
}

// kubeconfig names a server that does not exist. Its form is that of kubectl. [tests]
func kubeconfig(_ scope, cluster *entity) object {
	const user = "cluster-admin"
	name := cmp.Or(cluster.name(), cluster.ID)
	return object{
		"apiVersion": "v1", "kind": "Config", "current-context": user + "@" + name,
		"clusters": []any{object{"name": name, "cluster": object{
			"server": "https://" + cluster.ID + ".k8s.example.com", "certificate-authority-data": "c2ltdWxhdGVk",
		}}},
		"contexts": []any{object{"name": user + "@" + name, "context": object{"cluster": name, "user": user}}},
		"users":    []any{object{"name": user, "user": object{"token": digest("kubeconfig" + cluster.ID)}}},
	}
}
