package provider_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// backUp applies a cluster's configuration, and returns the id of its first backup.
func backUp(b *testbed.Bed, config, source, list string) string {
	b.Converge(config)
	time.Sleep(5 * time.Minute)
	b.Converge(config + fmt.Sprintf("data %q \"all\" {\nlocation = \"de/fra\"\n}", name+"_"+source))
	return b.Value(fmt.Sprintf("data.%s_%s.all.%s[0].id", name, source, list))
}

// adding puts a line into the last block of a configuration.
func adding(config, line string) string {
	return strings.TrimSuffix(strings.TrimSpace(config), "}") + line + "\n}\n"
}

func TestAClusterStartsFromABackup(t *testing.T) {
	for _, c := range []struct{ resource, source, list, argument string }{
		{"pg_cluster", "pg_backups_v2", "backups", "from_backup { backup_id = %q }"},
		{"pg_cluster_v2", "pg_backups_v2", "backups", "restore_from_backup = { source_backup_id = %q }"},
		{"inmemorydb_replicaset", "inmemorydb_snapshots_v2", "items", "initial_snapshot_id = %q"},
		{"inmemorydb_cluster_v2", "inmemorydb_snapshots_v2", "items", "restore_from_snapshot = { source_snapshot_id = %q }"},
	} {
		withSample(t, c.resource, func(b *testbed.Bed, config string) {
			backup := backUp(b, config, c.source, c.list)
			b.Converge(adding(config, fmt.Sprintf(c.argument, backup))).
				Does(name+"_"+c.resource+".it", "replace").Warns("loses data")
			const missing = "00000000-0000-4000-8000-000000000000"
			b.Apply(adding(config, fmt.Sprintf(c.argument, missing))).Fails(missing + " does not exist")
		})
	}
}

func TestAClusterIsRestoredInPlaceOnlyOnce(t *testing.T) {
	withSample(t, "inmemorydb_cluster_v2", func(b *testbed.Bed, config string) {
		b.Converge(config)
		wipes := func() (count int) {
			for _, event := range b.Sim.Events(0) {
				if event.Kind == kernel.DataLost {
					count++
				}
			}
			return count
		}
		restored := adding(config, `restore_from_snapshot = { recovery_target_datetime = "2000-01-01T00:10:00Z" }`)
		b.Converge(restored).Does("ionoscloud_inmemorydb_cluster_v2.it", "update").Warns("restored in place")
		b.Converge(strings.Replace(restored, `"scores"`, `"points"`, 1)).Sends(1, testbed.Writes)
		if wipes() != 1 {
			b.T.Errorf("it was restored %d times", wipes())
		}
	})
}

func TestASnapshotIsReadByItsID(t *testing.T) {
	withSample(t, "inmemorydb_replicaset", func(b *testbed.Bed, config string) {
		id := backUp(b, config, "inmemorydb_snapshots_v2", "items")
		b.Converge(config + fmt.Sprintf("data \"ionoscloud_inmemorydb_snapshot\" \"s\" {\nid = %q\nlocation = \"de/fra\"\n}", id))
		b.Expect("data.ionoscloud_inmemorydb_snapshot.s.metadata[0].replica_set_id",
			b.Value("ionoscloud_inmemorydb_replicaset.it.id"))
	})
}
