package databases

import (
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

var postgresV2Clusters = &product.Kind{
	Name:     "pg_cluster_v2",
	Doc:      "A PostgreSQL cluster, through the second version of its API. Both versions show the same clusters.",
	Service:  managed.PostgresV2,
	Path:     "/clusters",
	API:      managed.Collection{Noun: "PostgreSQL v2 cluster"},
	Identity: v2Identity,
	Fields: v2Fields(managed.PostgresV2).With(kit.Fields{
		"instances": kit.Object("Its size.", instanceFields.With(kit.Fields{
			"storage_size": product.Count("Storage for each instance, in GB."),
		})),
		"replication_mode":  product.Word("`ASYNCHRONOUS` or `STRICTLY_SYNCHRONOUS`.").Required(),
		"connection_pooler": product.Word("`DISABLED`, `TRANSACTION` or `SESSION`.").CloudChosen(),
		"backup":            kit.Object("Its backups.", retentionFields),
		"credentials": kit.Object("A user and a database, which are made if they are missing.", kit.Fields{
			"username": product.Needed("The user's name."),
			"database": product.Needed("The database's name."),
			"password": kit.Aside(tfkit.String("The password. It is kept in neither plan nor state.").
				WriteOnly().Required().Sensitive()),
			"password_version": kit.Aside(tfkit.String("Change it to send a new password.").Required().Resent()).
				Usually("1"),
		}),
		"restore_from_backup": fromBackup.field(product.Needed("The backup's id. Another replaces the cluster.")),
	}),
	Holds: allItsData,
	Rules: planPostgresV2Cluster,
	Twin:  postgresClusters,
	Amend: amendPostgresV2Cluster,
}

var fromBackup = restoring{"restore_from_backup", "restoreFromBackup", "source_backup_id"}

func planPostgresV2Cluster(change *tfkit.Change) {
	fromBackup.plan(change)
	product.WarnOfDowngrade(change, "version")
}

func amendPostgresV2Cluster(change *tfkit.Change, p cloud.Props) error {
	password := change.Config.Object("credentials").String("password")
	if p.Put("credentials.password", password); password == "" && !change.Changed("credentials") {
		delete(p, "credentials") // After an import, ignore_changes may hold the password back.
	}
	fromBackup.amend(change, p)
	return nil
}

func postgresV2Sources() []kit.DataSource {
	hidden := []string{"credentials", "restore_from_backup"}
	return []kit.DataSource{
		postgresV2Clusters.Source(product.Search{Noun: "PostgreSQL v2 cluster", Hide: hidden}),
		v2Listing(managed.PostgresV2, product.Listing{
			Name: "pg_clusters_v2", Doc: "Lists the PostgreSQL clusters in a location.", Path: "/clusters",
			Attribute: "clusters", Item: postgresV2Clusters.Fields, Hide: hidden,
			Arguments: byName, Filter: "name",
		}),
		v2Listing(managed.PostgresV2, product.Listing{
			Name: "pg_backups_v2", Doc: "Lists the backups of PostgreSQL clusters.", Path: "/backups",
			Attribute: "backups", Arguments: byCluster, Keep: product.Equal("cluster_id"),
			Item: postgresBackupFields.With(kit.Texts(map[string]string{
				"latest_recovery_target_time": "The latest time that it can restore.",
				"postgres_cluster_version":    "The version of PostgreSQL.",
			})),
		}),
		v2Listing(managed.PostgresV2, product.Listing{
			Name: "pg_versions_v2", Doc: "Lists the versions of PostgreSQL.", Path: "/versions",
			Attribute: "versions", Item: versionFields,
		}),
		v2Listing(managed.PostgresV2, product.Listing{
			Name: "pg_backup_location_v2", Doc: "Lists where backups can be kept.", Path: "/backup-locations",
			Attribute: "backup_locations", Item: kit.Texts(map[string]string{"location": "The region."}),
		}),
	}
}
