package databases

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

// usualRetention is how many days the first APIs keep backups.
const usualRetention = 7

// needsV2 reports whether a cluster has a setting that its first API has no word for.
func needsV2(cluster tfkit.Object, backups string) bool {
	return cluster.Has("description") || cluster.Bool("logs_enabled") || cluster.Bool("metrics_enabled") ||
		cluster.Object(backups).Int("retention_days") != usualRetention
}

func exportInMemoryCluster(_ context.Context, _ product.Place, draft *tfkit.Draft) error {
	hours := draft.Object.Object("snapshot").Ints("snapshot_hours")
	draft.Preferred = needsV2(draft.Object, "snapshot") || !slices.Equal(hours, []int64{0})
	return nil
}

// postgresResources declares both forms of a cluster. A new one makes its first user, and in the second API a database
// too. Where no read tells which those were, an export takes the first that are listed.
func postgresResources() []kit.Resource {
	first, second := *postgresClusters, *postgresV2Clusters
	first.Export = func(ctx context.Context, here product.Place, draft *tfkit.Draft) error {
		user, err := claimFirst(ctx, here, draft, postgresUsers, "username", "")
		draft.Write("credentials", []tfkit.Object{{"username": user}})
		return err
	}
	second.Export = func(ctx context.Context, here product.Place, draft *tfkit.Draft) error {
		shown := draft.Object.Object("credentials")
		user, userErr := claimFirst(ctx, here, draft, postgresUsers, "username", shown.String("username"))
		database, err := claimFirst(ctx, here, draft, postgresDatabases, "name", shown.String("database"))
		draft.Write("credentials", tfkit.Object{"username": user, "database": database})
		draft.Preferred = needsV2(draft.Object, "backup")
		return cmp.Or(userErr, err)
	}
	return product.Resources(&first, &second)
}

// claimFirst leaves a member of a kind to its cluster, and returns its name: the one that is shown, or else the first.
func claimFirst(
	ctx context.Context, here product.Place, cluster *tfkit.Draft, kind *product.Kind, key, shown string,
) (string, error) {
	members, err := kind.Own(ctx, here.Account, tfkit.Object{kind.ParentID: cluster.String("id")})
	for _, member := range members {
		if name := member.Properties.String(key); name == shown || shown == "" {
			cluster.Controls = append(cluster.Controls, tfkit.Named{ID: member.ID, Types: []string{kind.Type()}})
			return name, nil
		}
	}
	if errors.Is(err, converge.ErrNoAccess) { // Only the first API lists them.
		return shown, nil
	}
	return shown, converge.UnlessGone(err)
}

// exportMongoCluster also writes the backups' location, which a read leaves as it is configured.
func exportMongoCluster(ctx context.Context, here product.Place, draft *tfkit.Draft) error {
	if draft.Has("template_id") {
		draft.Omit("cores", "ram", "storage_size", "storage_type", "edition")
	}
	live, err := here.Client.Live(ctx, here.Ref)
	if location := live.Properties.Nested("backup").String("location"); location != "" {
		draft.Write("backup", []tfkit.Object{{"location": location}})
		draft.Ignored = append(draft.Ignored, "backup")
	}
	return err
}
