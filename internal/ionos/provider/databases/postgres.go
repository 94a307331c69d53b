package databases

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var postgresClusters = &product.Kind{
	Name:    "pg_cluster",
	Doc:     "A PostgreSQL cluster, through the first version of its API.",
	Service: managed.Postgres,
	Path:    "/clusters",
	API:     managed.Collection{Noun: "PostgreSQL cluster", Update: managed.Patch, Recovers: true},
	Key:     "display_name",
	Fields: clusterFields.With(kit.Fields{
		"location":             product.OwnLocation(managed.Postgres),
		"postgres_version":     product.Needed("The major version, such as `16`."),
		"instances":            kit.Number("The primary and its standbys.", 1, 5).Required(),
		"cores":                product.Count("Cores for each instance."),
		"ram":                  product.Count("Memory for each instance, in MB.").Check(kit.MultipleOf(1024)),
		"storage_size":         product.Count("Storage for each instance, in MB."),
		"storage_type":         storageType.Required().Once(),
		"synchronization_mode": product.Word("`ASYNCHRONOUS` or `STRICTLY_SYNCHRONOUS`.").Required(),
		"backup_location":      product.Word("The object storage region for backups.").CloudChosen().Once(),
		"connections":          connections.Items(0, 1),
		"credentials":          firstUser,
		"connection_pooler": kit.Block("The pooler in front of it.", kit.Fields{
			"enabled":   product.Switch("Whether it runs.").Required(),
			"pool_mode": product.Word("`transaction` or `session`.").Required(),
		}).CloudChosen(),
		"from_backup": kit.Block("The backup to start from.", kit.Fields{
			"backup_id":            product.Needed("The backup's id."),
			"recovery_target_time": product.Moment("How far to replay it."),
		}).Once().Unreadable(),
		"dns_name":      dnsName,
		"allow_replace": kit.AllowReplace,
	}),
	Holds: allItsData,
	Rules: planPostgresCluster,
	Amend: alwaysSendConnections,
}

func planPostgresCluster(change *tfkit.Change) {
	product.GuardData(change, "location", "storage_type", "backup_location", "credentials", "from_backup")
	product.WarnOfDowngrade(change, "postgres_version", "storage_size")
}

// alwaysSendConnections follows IONOS's SDK, since an update without them might be taken to remove them.
func alwaysSendConnections(change *tfkit.Change, p cloud.Props) error {
	p["connections"] = kit.Fields{"connections": connections}.Encode(change.Object, kit.InCreate)["connections"]
	return nil
}

var postgresUsers = &product.Kind{
	Name:     "pg_user",
	Doc:      "A user of a PostgreSQL cluster.",
	Service:  managed.Postgres,
	Parent:   postgresClusters,
	ParentID: "cluster_id",
	Path:     "/users",
	API:      inCluster("PostgreSQL user"),
	Key:      "username",
	Fields: kit.Fields{
		"location":       product.EndpointLocation,
		"username":       product.Needed("The name.").Once(),
		"password":       product.Secret("The password.").Resent(),
		"is_system_user": kit.Output(tfkit.Bool("Whether IONOS manages the user.")).As("system"),
	},
	BuiltIn: func(user cloud.Props) bool { return user["system"] == true },
}

var postgresDatabases = &product.Kind{
	Name:     "pg_database",
	Doc:      "A database in a PostgreSQL cluster.",
	Service:  managed.Postgres,
	Parent:   postgresClusters,
	ParentID: "cluster_id",
	Path:     "/databases",
	API:      inCluster("PostgreSQL database"),
	Fields: kit.Fields{
		"location": product.EndpointLocation,
		"name":     product.Needed("The name.").Once(),
		"owner":    product.Needed("The name of the user who owns it.").Once().Mentions(postgresUsers.Type()),
	},
	Holds:   allItsData,
	BuiltIn: func(database cloud.Props) bool { return database["owner"] == "postgres" },
}

func postgresSources() []kit.DataSource {
	return []kit.DataSource{
		postgresClusters.Source(product.Search{Noun: "DBaaS cluster", Hide: []string{"credentials", "allow_replace"}}),
		postgresUsers.Source(product.Search{Noun: "PgSql user", Hide: []string{"password"}}),
		postgresDatabases.Source(product.Search{Noun: "PgSql database"}),
		product.Listing{
			Name: "pg_databases", Doc: "Lists the databases of a PostgreSQL cluster.", Service: managed.Postgres,
			Path: "/clusters/$cluster_id/databases", Attribute: "databases",
			Item:      postgresDatabases.Fields.Without("location"),
			Arguments: tfkit.Schema{"owner": tfkit.String("Keeps the databases of this user.").Optional()},
			Keep:      product.Equal("owner"),
		}.Source(),
		product.Listing{
			Name: "pg_backups", Doc: "Lists the backups of a PostgreSQL cluster.", Service: managed.Postgres,
			Path: "/clusters/$cluster_id/backups", Attribute: "cluster_backups",
			Item: postgresBackupFields.With(kit.Fields{
				"type":    kit.Output(tfkit.String("Always `backup`.")),
				"version": kit.Output(tfkit.String("The version of PostgreSQL.")),
				"size":    kit.Output(tfkit.Int("Its size in MB.")),
				"metadata": kit.OutputObject("About it.",
					kit.Texts(map[string]string{"created_date": "When it began."})),
			}),
		}.Source(),
		{
			Name: "pg_versions", Doc: "Lists the versions of PostgreSQL, or those that a cluster can move to.",
			Schema: kit.SourceSchema("", true).With(tfkit.Schema{
				"cluster_id":        postgresClusters.Reference("cluster_id").Optional(),
				"postgres_versions": tfkit.List("The versions.", kit.AnyText),
			}),
			Read: readPostgresVersions,
		},
	}
}

var postgresBackupFields = kit.Texts(map[string]string{
	"cluster_id":                    "The cluster that it is of.",
	"location":                      "Where it is stored.",
	"earliest_recovery_target_time": "The earliest time that it can restore.",
}).With(kit.Fields{"is_active": kit.Output(tfkit.Bool("Whether the cluster still writes to it."))})

func readPostgresVersions(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	path := kit.Path("/versions")
	if config.Has("cluster_id") {
		path = "/clusters/$cluster_id/versions"
	}
	answer, err := product.Get(ctx, account, managed.Postgres, config, path)
	names := lists.Each(answer.Properties.Objects("data"), func(version cloud.Props) string {
		return version.String("name")
	})
	return tfkit.Object{"id": path.LastID(config, "pg_versions"), "postgres_versions": names}, err
}
