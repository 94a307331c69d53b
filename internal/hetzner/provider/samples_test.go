package provider_test

import (
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

func samples(t *testing.T) *testbed.Samples { return testbed.Load(t, "hcloud", "testdata/samples") }

func TestSchemaIsTheOfficialOne(t *testing.T) {
	resources, dataSources := testbed.TestSchema(t, "hcloud", func(string) bool { return true })
	if resources != 29 || dataSources != 42 {
		t.Errorf("compared %d resources and %d data sources, want 29 and 42", resources, dataSources)
	}
}

func TestEveryArgumentHasSamples(t *testing.T) {
	// Today's API has no datacenters; TestDatacenters covers them on an earlier one.
	samples(t).TestCoverage(t, "data.hcloud_datacenter", "data.hcloud_datacenters")
}

func TestArguments(t *testing.T) { samples(t).TestArguments(t, kernel.Options{Seed: 1}) }

func TestArgumentsOnTheStrictAPI(t *testing.T) {
	samples(t).Brief().TestArguments(t, kernel.Options{Seed: 2, Strict: true})
}

func TestEachRequestFaultedInTurn(t *testing.T) {
	// A password cannot be read back, and an RRSet that shows does not wait for its zone's status.
	samples(t).TestFaults(t, kernel.Options{Seed: 3}, "password is", `"settle-samples.org" status is "updating"`)
}

func TestAllSamplesAtOnceUnderFaults(t *testing.T) { samples(t).TestTogether(t) }

func TestNoResourceAdoptsAnUnmanagedObject(t *testing.T) {
	samples(t).TestUnmanaged(t, nil, "hcloud_rdns", "hcloud_server_network", "hcloud_load_balancer_network",
		"hcloud_volume_attachment", "hcloud_firewall_attachment", "hcloud_floating_ip_assignment")
}

func TestListsFindEverySample(t *testing.T) { samples(t).TestLists(t) }

func TestATwinPlansAsItsSource(t *testing.T) { samples(t).TestTwins(t) }

func TestTheStoreMissesNoChange(t *testing.T) { samples(t).TestStore(t) }

func TestOneSeedGivesOneRun(t *testing.T) { samples(t).TestRepeatable(t) }

func TestExports(t *testing.T) { samples(t).TestExports(t) }
