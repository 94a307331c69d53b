package databases

import (
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

var mongoClusters = &product.Kind{
	Name:    "mongo_cluster",
	Doc:     "A MongoDB cluster. Give it a template or, for the enterprise edition, cores, memory and storage.",
	Service: managed.MongoDB,
	Path:    "/clusters",
	API:     managed.Collection{Noun: "MongoDB cluster", Update: managed.Patch},
	Key:     "display_name",
	Fields: clusterFields.With(kit.Fields{
		"location":        product.OwnLocation(managed.MongoDB),
		"mongodb_version": product.Needed("The version, such as `7.0`.").As("mongoDBVersion"),
		"edition":         kit.Choice("The edition.", "playground", "business", "enterprise").CloudChosen(),
		"type":            product.Word("`replicaset` or `sharded-cluster`.").CloudChosen(),
		"instances":       kit.Number("The members of each replica set.", 1, 7).Required(),
		"shards":          kit.Prop(tfkit.Int("The shards of a sharded cluster.").OptionalComputed()).OrNull(),
		"template_id":     product.Word("The template that gives its size.").As("templateID"),
		"cores":           instanceFields["cores"].CloudChosen().OrNull(),
		"ram":             product.Count("Memory for each instance, in MB.").CloudChosen().OrNull(),
		"storage_size": product.Count("Storage for each instance, in MB. Less replaces the cluster.").
			CloudChosen().OrNull(),
		"storage_type": storageType.CloudChosen(),
		"connections": kit.Blocks("The LAN that it is reached in.", product.InLAN("lan_id", kit.Fields{
			"cidr_list": product.List("An address for each instance, such as `192.168.1.10/24`.", kit.AnyAddress).
				Required(),
		})).Items(1, 1),
		"bi_connector": kit.Block("The connector for SQL tools.", kit.Fields{
			"enabled": kit.Flag("Whether it runs."),
			"host":    kit.Output(tfkit.String("Its host.")),
			"port":    kit.Output(tfkit.String("Its port.")),
		}).CloudChosen(),
		"backup": kit.Block("Its backups.", kit.Fields{
			"location":                   product.Word("The object storage region that keeps them."),
			"snapshot_interval_hours":    kit.Aside(notInAPI.Default(24)),
			"point_in_time_window_hours": kit.Aside(notInAPI.Optional()),
		}),
		"connection_string": kit.Output(tfkit.String("The URL that leads to it.")),
	}),
	Holds: allItsData,
	Follows: map[string][]string{
		"template_id":  {"edition", "cores", "ram", "storage_size", "storage_type"},
		"bi_connector": {"bi_connector.host", "bi_connector.port"},
	},
	Rules:   planMongoCluster,
	Amend:   dropEmptyProperties,
	Respell: keepBackupBlock,
	Export:  exportMongoCluster,
}

var notInAPI = tfkit.Int("Has no effect: the API has no such setting.").Unreadable()

func planMongoCluster(change *tfkit.Change) {
	for _, size := range []string{"cores", "ram", "storage_size", "storage_type"} {
		kit.Conflict(change, size, "template_id")
	}
	if product.Falls(change, change.Prior.String("storage_size"), change.String("storage_size")) {
		change.Replace("storage_size")
	}
	product.ForbidDowngrade(change, "mongodb_version")
}

// dropEmptyProperties spares the API what it has answered with a 500.
func dropEmptyProperties(_ *tfkit.Change, p cloud.Props) error {
	for name, value := range p {
		if nested, isObject := value.(cloud.Props); value == nil || isObject && len(nested) == 0 {
			delete(p, name)
		}
	}
	return nil
}

// keepBackupBlock leaves the block as configured. The official provider would plan to remove one that was read.
func keepBackupBlock(_, known tfkit.Object) tfkit.Object {
	if !known.Known("backup") {
		return nil
	}
	return tfkit.Object{"backup": known.Get("backup")}
}

var mongoUsers = &product.Kind{
	Name:     "mongo_user",
	Doc:      "A user of a MongoDB cluster.",
	Service:  managed.MongoDB,
	Parent:   mongoClusters,
	ParentID: "cluster_id",
	Path:     "/users",
	API:      inCluster("MongoDB user"),
	Key:      "username",
	Fields: postgresUsers.Fields.Without("is_system_user").With(kit.Fields{
		"roles": kit.Blocks("What the user may do.", roleFields).Keyed("database", "role"),
	}),
	Derive: func(user cloud.Entity) tfkit.Object {
		return tfkit.Object{"id": kit.DerivedID(user.Properties.String("username"))}
	},
}

var roleFields = kit.Fields{
	"role":     kit.Text("The role, such as `readWrite`."),
	"database": kit.Text("The database that it holds for."),
}

var mongoTemplates = &product.Kind{
	Name:    "mongo_template",
	Service: managed.MongoDB,
	Path:    "/templates",
	API:     managed.Collection{Noun: "size of MongoDB cluster"},
	Fields: kit.Fields{
		"name":         kit.Output(tfkit.String("The name.")),
		"edition":      mongoClusters.Fields["edition"],
		"cores":        mongoClusters.Fields["cores"],
		"ram":          mongoClusters.Fields["ram"],
		"storage_size": kit.Output(tfkit.Int("Storage for each instance, in GB.")),
	},
}

func mongoSources() []kit.DataSource {
	return []kit.DataSource{
		mongoClusters.Source(product.Search{
			Noun: "DBaaS mongo cluster",
			Hide: []string{"backup.snapshot_interval_hours", "backup.point_in_time_window_hours"},
		}),
		mongoUsers.Source(product.Search{Noun: "DBaaS mongo user", Hide: []string{"password"}, Schema: tfkit.Schema{
			"roles":    mongoUsers.Fields["roles"].Attr,
			"database": tfkit.String("Has no effect.").OptionalComputed(),
		}}),
		mongoTemplates.Source(product.Search{Noun: "DBaaS Mongo Template", Partial: true, Unaddressed: true}),
	}
}
