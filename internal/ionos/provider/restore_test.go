package provider_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// backUp applies a cluster's configuration, and returns the id of its first backup.
func backUp(b *testbed.Bed, config string) string {
	source, list := "pg_backups_v2", "backups"
	if strings.Contains(config, "inmemorydb") {
		source, list = "inmemorydb_snapshots_v2", "items"
	}
	b.Converge(config)
	time.Sleep(5 * time.Minute)
	b.Converge(config + fmt.Sprintf("data %q \"all\" {\nlocation = \"de/fra\"\n}", name+"_"+source))
	return b.Value(fmt.Sprintf("data.%s_%s.all.%s[0].id", name, source, list))
}

// adding puts a line into the sample of a configuration.
func adding(config, line string) string {
	return strings.Replace(config, `"it" {`, `"it" {`+"\n"+line, 1)
}

// moment is after the first backup, in fake time.
const moment = `"2000-01-01T00:20:00Z"`

func TestAClusterStartsFromABackup(t *testing.T) {
	for resource, argument := range map[string]string{
		"pg_cluster":            "from_backup {\nbackup_id = %q\nrecovery_target_time = " + moment + "\n}",
		"pg_cluster_v2":         "restore_from_backup = { source_backup_id = %q }",
		"inmemorydb_replicaset": "initial_snapshot_id = %q",
		"inmemorydb_cluster_v2": "restore_from_snapshot = { source_snapshot_id = %q }",
	} {
		withSample(t, resource, func(b *testbed.Bed, config string) {
			backup := backUp(b, config)
			b.Converge(adding(config, fmt.Sprintf(argument, backup))).
				Does(name+"_"+resource+".it", "replace").Warns("loses data")
			const missing = "00000000-0000-4000-8000-000000000000"
			b.Apply(adding(config, fmt.Sprintf(argument, missing))).Fails(missing + " does not exist")
		})
	}
}

func TestAClusterIsRestoredInPlaceOnlyOnce(t *testing.T) {
	for resource, argument := range map[string]string{
		"pg_cluster_v2":         "restore_from_backup = { source_backup_id = %q",
		"inmemorydb_cluster_v2": "restore_from_snapshot = { source_snapshot_id = %q",
	} {
		withSample(t, resource, func(b *testbed.Bed, config string) {
			from := fmt.Sprintf(argument, backUp(b, config))
			b.Converge(adding(config, from+" }"))
			earlier := len(b.Sim.Events(0))
			restored := adding(config, from+", recovery_target_datetime = "+moment+" }")
			b.Converge(restored).Does(name+"_"+resource+".it", "update").Warns("restored in place")
			b.Converge(adding(restored, `description = "restored"`)).Sends(1, testbed.Writes)
			losses := lists.Where(b.Sim.Events(0)[earlier:], func(e kernel.Event) bool {
				return e.Kind == kernel.DataLost
			})
			if len(losses) != 1 {
				b.T.Errorf("it was restored %d times", len(losses))
			}
		})
	}
}

func TestASnapshotIsReadByItsID(t *testing.T) {
	withSample(t, "inmemorydb_replicaset", func(b *testbed.Bed, config string) {
		id := backUp(b, config)
		b.Converge(config + fmt.Sprintf(`data "ionoscloud_inmemorydb_snapshot" "s" {
			id       = %q
			location = "de/fra"
		}`, id))
		b.Expect("data.ionoscloud_inmemorydb_snapshot.s.metadata[0].replica_set_id",
			b.Value("ionoscloud_inmemorydb_replicaset.it.id"))
	})
}
