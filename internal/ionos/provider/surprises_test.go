package provider_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

const (
	api         = "/cloudapi/v6"
	statusRoute = api + "/requests/*/status"
	backupUnit  = `name = "b"; password = "Sample12345"; `
)

func TestOnlyANeededRouteFailsARun(t *testing.T) {
	t.Parallel()
	needed := []string{
		api + `(/um)?(/\w+/\*)+\?depth`,                  // An object by its id.
		api + `/um/users/\*/s3keys/\w+\?depth`,           // The same.
		api + `/datacenters/\*/servers/\*/labels\?depth`, // Nothing else shows labels.
		api + `/(images|templates)\?depth`,               // The samples look these up by name.
		`/databases/mongodb/templates\?limit&offset`,     // The same.
		// An object of a managed service, by its id or name.
		`/(autoscaling|containerregistries|databases/\w+|[\w.-]+\.ionos\.com(/v2)?)(/[\w-]+/\*)+\?(depth)?`,
		`/databases/\w+/clusters/\*/(users|databases)/\w+\?`,
		// Object storage has no shortcut: each route is a bucket's or an object's own setting, or a bucket's contents.
		`/s3\.[\w-]+\.ionoscloud\.com/[^?]+\?.*`,
	}
	configs := []string{oneOfEachSort("first"), oneOfEachSort("second")}
	if os.Getenv("SETTLE_TEST_FULL") != "" {
		s := samples(t).Managed(t)
		configs = []string{s.Whole(false), s.Whole(true)}
	}
	testbed.TestBrokenRoutes(t, name, kernel.Options{Seed: 5}, needed, configs...)
}

// oneOfEachSort has a resource for each way of waiting and each catalogue. It stands in for
// all samples, since every broken route costs an apply of the whole configuration.
func oneOfEachSort(label string) string {
	named := fmt.Sprintf("name = %q;", label)
	return network +
		declare("ipblock.b", named+`location = "de/fra"; size = 1`) +
		declare("server.web", small+fromImage+disk+"nic {"+named+"lan = @lan.lan.id; ips = [@ipblock.b.ips[0]] }") +
		declare("k8s_cluster.k", named) +
		declare("k8s_node_pool.p", pool+"node_count = 1") +
		declare("backup_unit.b", backupUnit+`email = "b@example.com"`) +
		declare("group.g", named) +
		declare("share.s", "group_id = @group.g.id; resource_id = @datacenter.dc.id")
}

func TestASlightlyDifferentAPI(t *testing.T) { samples(t).TestQuirks(t) }

func TestAnAliasNeedsNoListOfImages(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(network)
		b = b.Broken(api+"/images", "504")
		b.Converge(network + declare("server.web", small+fromImage+disk))
		wantObjects(b, "volume", 1)
	})
}

func TestARequestThatCannotBeFoundIsNotSentAgain(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(network)
		b = b.Broken(statusRoute, "404")
		b.Converge(network+declare("server.web", small+fromImage+disk)).Sends(1, testbed.Writes)
		b.Expect("ionoscloud_server.web.vm_state", "RUNNING")

		// Nothing tells work that failed from work that is late.
		b = faulted(b, "/ipblocks", kernel.Fail, 1)
		config := network + declare("server.web", small+fromImage+disk) +
			declare("ipblock.b", `location = "de/fra"; size = 1`)
		b.Apply(config).Fails("does not tell what became of it").Sends(1, testbed.Writes)
		b.Converge(config)
		wantObjects(b, "ipblock", 1)
		b.Destroy()
	})
}

// The report is ionos-cloud/ionosctl#487.
func TestABackupUnitNeedsNoRequest(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b = faulted(b, "/backupunits", kernel.LoseAnswer, 1)
		b.Converge(declare("backup_unit.b", backupUnit+`email = "b@example.com"`)).Sends(1, testbed.Writes)
		b.Converge(declare("backup_unit.b", backupUnit+`email = "c@example.com"`)).Sends(1, testbed.Writes)
		wantObjects(b, "backup_unit", 1)
		b.Destroy().Sends(1, testbed.Writes)
	})
}

func TestALostUpdateNeedsNoLog(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(network)
		b = faulted(b.Broken(api+"/requests", "403"), "/lans/1", kernel.LoseAnswer, 1)
		b.Converge(datacenter + declare("lan.lan", inDC+`public = true; name = "new"`))
	})
}
