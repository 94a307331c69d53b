package provider_test

import (
	"testing"

	"github.com/settle/settle/internal/ionos/provider"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
	"github.com/settle/settle/internal/tfkit"
)

const name = "ionoscloud"

// twins run the same code as another resource.
var twins = []string{
	"ionoscloud_vcpu_server.it", "ionoscloud_gpu_server.it", "ionoscloud_nsg_firewallrule.it",
	"ionoscloud_application_loadbalancer.it",
}

func samples(t *testing.T) *testbed.Samples { return testbed.Load(t, name, "testdata/samples") }

func TestSchemaIsTheOfficialOne(t *testing.T) {
	p, built := provider.New(tfkit.Environment{}), map[string]bool{}
	for _, r := range p.Resources {
		built[name+"_"+r.Name] = true
	}
	for _, d := range p.DataSources {
		built[name+"_"+d.Name] = true
	}
	resources, dataSources := testbed.TestSchema(t, name, func(typeName string) bool { return built[typeName] })
	if resources != 74 || dataSources != 93 {
		t.Errorf("compared %d resources and %d data sources, want 74 and 93", resources, dataSources)
	}
}

func TestEveryArgumentHasSamples(t *testing.T) {
	// These only report, though the official schema lets them be written.
	samples(t).TestCoverage(t,
		"ionoscloud_lan.ip_failover", "ionoscloud_ipblock.ip_consumers",
		"ionoscloud_private_crossconnect.peers", "ionoscloud_private_crossconnect.connectable_datacenters",
		"ionoscloud_server.firewallrule_ids", "ionoscloud_vcpu_server.firewallrule_ids",
		// These need a file or a sealed source, and have tests of their own.
		"ionoscloud_s3_object.source", "ionoscloud_s3_object_copy.source_customer_algorithm",
		"ionoscloud_s3_object_copy.source_customer_key", "ionoscloud_s3_object_copy.source_customer_key_md5",
		// These need a backup or a file, and have tests of their own.
		"ionoscloud_pg_cluster.from_backup", "ionoscloud_pg_cluster_v2.restore_from_backup",
		"ionoscloud_inmemorydb_replicaset.initial_snapshot_id", "data.ionoscloud_inmemorydb_snapshot",
		"ionoscloud_inmemorydb_cluster_v2.restore_from_snapshot",
		"ionoscloud_container_registry_token.save_password_to_file",
	)
}

func TestArguments(t *testing.T) { samples(t).TestArguments(t, kernel.Options{Seed: 1}) }

func TestArgumentsOnTheStrictAPI(t *testing.T) {
	samples(t).Sparing(twins...).Brief().TestArguments(t, kernel.Options{Seed: 2, Strict: true})
}

func TestEachRequestFaultedInTurn(t *testing.T) {
	samples(t).Sparing(twins...).Sparing("ionoscloud_cube_server.it").TestFaults(t, kernel.Options{Seed: 3})
}

func TestAllSamplesAtOnceUnderFaults(t *testing.T) { samples(t).TestTogether(t) }

func TestNoResourceAdoptsAnUnmanagedObject(t *testing.T) {
	// A gateway's name need not be unique, so only its address is in the way.
	samples(t).TestUnmanaged(t, map[string]string{"ionoscloud_natgateway": "already in use by the natgateway"},
		"ionoscloud_datacenter_nsg_selection", "ionoscloud_server_boot_device_selection",
		// S3 has no create for these, only a write that takes the place of what is there.
		"ionoscloud_s3_object", "ionoscloud_s3_object_copy", "ionoscloud_s3_bucket_policy",
		"ionoscloud_s3_bucket_versioning", "ionoscloud_s3_bucket_public_access_block",
		"ionoscloud_s3_bucket_cors_configuration", "ionoscloud_s3_bucket_lifecycle_configuration",
		"ionoscloud_s3_bucket_object_lock_configuration", "ionoscloud_s3_bucket_website_configuration",
		"ionoscloud_s3_bucket_server_side_encryption_configuration")
}

func TestLists(t *testing.T) { samples(t).Managed(t).TestLists(t) }

func TestATwinPlansAsItsSource(t *testing.T) { samples(t).TestTwins(t) }

func TestTheStoreMissesNoChange(t *testing.T) { samples(t).TestStore(t) }

func TestOneSeedGivesOneRun(t *testing.T) { samples(t).TestRepeatable(t) }

func TestExports(t *testing.T) { samples(t).TestExports(t) }
