package databases

import (
	"context"

	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

var replicaSets = &product.Kind{
	Name:    "inmemorydb_replicaset",
	Doc:     "An In-Memory DB cluster, through the first version of its API. IONOS recommends the second.",
	Service: managed.InMemory,
	Path:    "/replicasets",
	API:     managed.Collection{Noun: "In-Memory DB replica set"},
	Key:     "display_name",
	Fields: clusterFields.With(kit.Fields{
		"location":         product.Location(managed.InMemory),
		"version":          product.Needed("The version, such as `7.2`."),
		"replicas":         product.Count("The primary and its standbys."),
		"persistence_mode": persistenceMode.Required(),
		"eviction_policy":  evictionPolicy,
		"resources": product.One("The size of each replica.", instanceFields.Without("count").With(kit.Fields{
			"storage": kit.Output(tfkit.Int("Its storage in GB, which follows from the memory.")),
		})),
		"connections": connections.Once(),
		"credentials": product.One("Its user.", kit.Fields{
			"username": product.Needed("The name."),
			"plain_text_password": kit.Text("The password.").Sensitive().Unreadable().OrNull().As("password").
				With(tfkit.Attr.Asked),
			"hashed_password": kit.Block("Or its hash.", hashFields).Once().Unreadable().As("password"),
		}).Once().With(tfkit.Attr.Unreadable),
		"initial_snapshot_id": kit.Text("The snapshot to start from.").OrNull().Once().Unreadable(),
		"dns_name":            dnsNameOfV2,
	}),
	Holds:   allItsData,
	Follows: map[string][]string{"resources": {"resources.storage"}, "persistence_mode": {"resources.storage"}},
	Rules:   needOnePassword,
}

var (
	persistenceMode = kit.Choice("How data is written to disk.", "None", "AOF", "RDB", "RDB_AOF")
	evictionPolicy  = kit.Choice("What goes when the memory is full.", "noeviction", "allkeys-lru", "allkeys-lfu",
		"allkeys-random", "volatile-lru", "volatile-lfu", "volatile-random", "volatile-ttl").Required()

	hashFields = kit.Fields{
		"algorithm": product.Needed("`SHA-256`.").Usually("SHA-256"),
		"hash":      product.Needed("The hash, as 64 hex digits in lower case.").With(tfkit.Attr.Secret),
	}
)

func needOnePassword(change *tfkit.Change) {
	user := change.Config.Object("credentials")
	if change.Creating() && user != nil && user.Has("plain_text_password") == user.Has("hashed_password") {
		change.Fail("credentials", "Invalid combination of arguments",
			"Set exactly one of plain_text_password and hashed_password.")
	}
}

func replicaSetSources() []kit.DataSource {
	return []kit.DataSource{
		replicaSets.Source(product.Search{
			Noun: "InMemoryDB replica set",
			Hide: []string{"credentials.plain_text_password", "credentials.hashed_password", "initial_snapshot_id"},
		}),
		{
			Name: "inmemorydb_snapshot", Doc: "Reads a snapshot of a replica set.",
			Schema: firstSnapshotFields.Schema().With(kit.SourceTimeouts).With(tfkit.Schema{
				"id": kit.IDAttr.Required(), "location": product.WhereToAsk.Required(),
			}),
			Read: readFirstSnapshot,
		},
	}
}

var firstSnapshotFields = kit.Fields{"metadata": kit.OutputObject("About it.", kit.Texts(map[string]string{
	"created_date": "When it was made.", "last_modified_date": "When it last changed.",
	"snapshot_time": "The time that it shows.", "datacenter_id": "The replica set's data center.",
}).With(kit.Fields{"replica_set_id": product.Shown("The replica set that it is of.", "replicasetId")}))}

func readFirstSnapshot(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	snapshot, err := product.Get(ctx, account, managed.InMemory, config, "/snapshots/$id")
	return firstSnapshotFields.Entity(snapshot), err
}
