package databases

import (
	"context"

	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

var mariaClusters = &product.Kind{
	Name:    "mariadb_cluster",
	Doc:     "A MariaDB cluster.",
	Service: managed.MariaDB,
	Path:    "/clusters",
	API:     managed.Collection{Noun: "MariaDB cluster", Update: managed.Patch},
	Key:     "display_name",
	Fields: clusterFields.With(kit.Fields{
		"location":        product.Location(managed.MariaDB),
		"mariadb_version": product.Needed("The version, such as `10.11`."),
		"instances":       kit.Number("The primary and its standbys.", 1, 5).Required(),
		"cores":           instanceFields["cores"],
		"ram":             instanceFields["ram"],
		"storage_size":    kit.Number("Storage for each instance, in GB.", 10, 2000).Required(),
		"connections":     connections.Once(),
		"credentials":     firstUser,
		"backup": kit.Block("Its backups.", kit.Fields{
			"location": product.Word("The object storage region that keeps them.").Required(),
		}).CloudChosen().Once(),
		"dns_name":      dnsName,
		"allow_replace": kit.AllowReplace,
	}),
	Holds: allItsData,
	Rules: planMariaCluster,
}

func planMariaCluster(change *tfkit.Change) {
	// The official provider plans an update for these, and then sends neither. So nobody expects a replacement.
	if !change.Changed("location", "backup") {
		product.GuardData(change, "connections", "credentials")
	}
	product.ForbidDowngrade(change, "mariadb_version")
	product.WarnOfDowngrade(change, "storage_size")
}

func mariaSources() []kit.DataSource {
	return []kit.DataSource{
		mariaClusters.Source(product.Search{Noun: "MariaDB cluster", Hide: []string{"credentials", "allow_replace"}}),
		{
			Name: "mariadb_backups", Doc: "Lists the backups of a MariaDB cluster, or reads one.",
			Schema: kit.SourceSchema("", true).With(tfkit.Schema{
				"location":   product.WhereToAsk,
				"cluster_id": mariaClusters.Reference("cluster_id").OptionalComputed(),
				"backup_id":  tfkit.String("The id of one backup.").OptionalComputed(),
				"backups":    kit.Outputs("What was found.", mariaBackupFields).Attr,
			}),
			Read: readMariaBackups,
		},
	}
}

var mariaBackupFields = postgresBackupFields.Without("location", "is_active").With(kit.Fields{
	"size": kit.Output(tfkit.Int("Its size in MiB.")),
	"base_backups": kit.Outputs("Its full copies.", kit.Fields{
		"created": kit.Output(tfkit.String("When it was made.")),
		"size":    kit.Output(tfkit.Int("Its size in MiB.")),
	}),
})

func readMariaBackups(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	if config.Has("cluster_id") == config.Has("backup_id") {
		return nil, kit.Headed("please provide either the 'cluster_id' or 'backup_id'", "Set exactly one of them")
	}
	if config.Has("cluster_id") {
		return product.Listing{
			Service: managed.MariaDB, Path: "/clusters/$cluster_id/backups", Attribute: "backups",
			Item: mariaBackupFields,
		}.Read(ctx, account, config)
	}
	backup, err := product.Get(ctx, account, managed.MariaDB, config, "/backups/$backup_id")
	return tfkit.Object{"id": backup.ID, "backups": []tfkit.Object{mariaBackupFields.Entity(backup)}}, err
}
