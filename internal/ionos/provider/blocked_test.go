package provider_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// twoSites has a server in each of two data centers, whose queues do not wait for each other.
var twoSites = func() string {
	site := network + declare("server.web", small)
	return site + strings.NewReplacer(`"dc"`, `"far"`, ".dc.", ".far.", `"lan"`, `"far"`, `"web"`, `"far"`).
		Replace(site) +
		declare("ipblock.b", `location = "de/fra"; size = 3`)
}()

func nearNIC(label string, address int) string {
	return declare("nic."+label, onWeb+fmt.Sprintf("lan = @lan.lan.id; ips = [@ipblock.b.ips[%d]]", address))
}

func farNIC(label string, address int) string {
	return strings.NewReplacer(".dc.", ".far.", ".lan.", ".far.", ".web.", ".far.").Replace(nearNIC(label, address))
}

func TestAnAddressIsAwaitedWhileItsHoldersQueueIsSlow(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(twoSites + nearNIC("a", 0) + farNIC("b", 1))
		stall(b, "far")
		time.AfterFunc(10*time.Minute, func() { stall(b) })
		b.Converge(twoSites + nearNIC("a", 1) + farNIC("b", 2))
	})
}

func TestADeleteWaitsForAUserWhoseRemovalIsQueued(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(twoSites + farNIC("b", 0))
		stall(b, "far")
		b.Call("DELETE",
			b.Value(`"/cloudapi/v6/datacenters/${ionoscloud_datacenter.far.id}/servers/${ionoscloud_server.far.id}"`),
			"")
		b.Forget("ionoscloud_nic.b", "ionoscloud_server.far")
		time.AfterFunc(10*time.Minute, func() { stall(b) })
		b.Destroy()
	})
}

func TestADeleteWaitsForANodePoolThatIsGoing(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(cluster + declare("ipblock.b", `location = "de/fra"; size = 2`) + declare("k8s_node_pool.p",
			pool+"node_count = 1; public_ips = @ipblock.b.ips"))
		if err := b.Sim.SetFaults(kernel.Faults{Stall: 1}); err != nil {
			b.T.Fatal(err)
		}
		b.Call("DELETE",
			b.Value(`"/cloudapi/v6/k8s/${ionoscloud_k8s_cluster.k.id}/nodepools/${ionoscloud_k8s_node_pool.p.id}"`), "")
		b.Forget("ionoscloud_k8s_node_pool.p")
		b.Destroy()
	})
}

func TestAChainOfAddressesMovesThoughEveryRequestStalls(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(twoSites + nearNIC("a", 0) + farNIC("b", 1))
		for seed := range testbed.Seeds(4) {
			b.Fork(kernel.Options{
				Seed:   seed,
				Strict: b.Sim.Options().Strict,
				Faults: kernel.Faults{Stall: 1},
			}).Converge(twoSites + nearNIC("a", 1) + farNIC("b", 2))
		}
	})
}

func TestTriesThatFailAreNoProgressForEachOther(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		config := twoSites + nearNIC("holder", 0)
		b.Converge(config)
		for n := range 5 {
			config += nearNIC(fmt.Sprint("n", n), 0)
		}
		began := time.Now()
		b.Apply(config).Fails("still blocked")
		if waited := time.Since(began); waited > 10*time.Minute {
			b.T.Errorf("gave up after %s of fake time", waited)
		}
	})
}
