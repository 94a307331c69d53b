package databases

import (
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

var inMemoryClusters = &product.Kind{
	Name:     "inmemorydb_cluster_v2",
	Doc:      "An In-Memory DB cluster, through the second version of its API. Both versions show the same clusters.",
	Service:  managed.InMemoryV2,
	Path:     "/clusters",
	API:      managed.Collection{Noun: "In-Memory DB cluster"},
	Identity: v2Identity,
	Fields: v2Fields(managed.InMemoryV2).With(kit.Fields{
		"instances":        kit.Object("Its size.", instanceFields),
		"persistence_mode": persistenceMode.CloudChosen(),
		"eviction_policy":  evictionPolicy,
		"snapshot": kit.Object("Its snapshots.", retentionFields.With(kit.Fields{
			"snapshot_hours": product.List("The hours at which they are taken, in UTC.", tfkit.Int("")).Required(),
		})),
		"credentials": kit.Object("Its user.", kit.Fields{
			"username": product.Needed("The name."),
			"password": kit.Object("The password's hash.", hashFields.With(kit.Fields{
				"hash": hashFields["hash"].Sensitive(),
			})).Resent(),
		}),
		"restore_from_snapshot": fromSnapshot.field(kit.Text("The snapshot's id. Another replaces the cluster.")),
	}),
	Holds:  allItsData,
	Twin:   replicaSets,
	Export: exportInMemoryCluster,
	Rules:  planInMemoryCluster,
	Amend:  func(change *tfkit.Change, p cloud.Props) error { fromSnapshot.amend(change, p); return nil },
}

var fromSnapshot = restoring{"restore_from_snapshot", "restoreFromSnapshot", "source_snapshot_id"}

func planInMemoryCluster(change *tfkit.Change) {
	fromSnapshot.plan(change)
	product.ForbidDowngrade(change, "version")
	product.ForbidFall(change, "instances.ram",
		change.Prior.Object("instances").String("ram"), change.Object.Object("instances").String("ram"))
}

func inMemorySources() []kit.DataSource {
	hidden := []string{"credentials.password", "restore_from_snapshot"}
	return []kit.DataSource{
		inMemoryClusters.Source(product.Search{Noun: "InMemoryDB v2 cluster", Hide: hidden}),
		v2Listing(managed.InMemoryV2, product.Listing{
			Name: "inmemorydb_clusters_v2", Doc: "Lists the In-Memory DB clusters in a location.", Path: "/clusters",
			Attribute: "items", Item: inMemoryClusters.Fields, Hide: hidden,
			Arguments: byName, Filter: "name",
		}),
		v2Listing(managed.InMemoryV2, product.Listing{
			Name: "inmemorydb_snapshots_v2", Doc: "Lists the snapshots of In-Memory DB clusters.", Path: "/snapshots",
			Attribute: "items", Item: snapshotFields, Arguments: byCluster, Keep: product.Equal("cluster_id"),
		}),
		v2Listing(managed.InMemoryV2, product.Listing{
			Name: "inmemorydb_versions_v2", Doc: "Lists the versions of In-Memory DB.", Path: "/versions",
			Attribute: "items", Item: versionFields,
		}),
		v2Listing(managed.InMemoryV2, product.Listing{
			Name: "inmemorydb_snapshot_locations_v2", Doc: "Lists where snapshots can be kept.",
			Path: "/snapshot-locations", Attribute: "items",
			Item: kit.Fields{"snapshot_region": product.Shown("The region.", "location")},
		}),
	}
}

var snapshotFields = kit.Texts(map[string]string{
	"cluster_id":                    "The cluster that it is of.",
	"cluster_name":                  "That cluster's name.",
	"cluster_version":               "That cluster's version.",
	"datacenter_id":                 "That cluster's data center.",
	"earliest_recovery_target_time": "The earliest time that it can restore.",
	"latest_recovery_target_time":   "The latest such time.",
}).With(kit.Fields{
	"location":                  kit.Aside(tfkit.String("The location that was asked.")),
	"snapshot_location":         product.Shown("Where it is stored.", "location"),
	"snapshot_size":             kit.Output(tfkit.Float("Its size in GB.")),
	"required_size_for_restore": kit.Output(tfkit.Float("The storage that a restore needs, in GB.")),
})
