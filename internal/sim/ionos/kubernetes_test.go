package ionos

import (
	"slices"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
)

func clusterAt(version string) string {
	return `{"properties":{"name":"a","k8sVersion":"` + version + `"}}`
}

func TestAnUnlistedKubernetesVersionIsTakenAndUpgradedInSteps(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		for _, wrong := range []string{"1.28.9", "1.30", "latest"} {
			r.want(422, "POST", "/k8s", clusterAt(wrong))
		}
		cluster := r.settle("POST", "/k8s", clusterAt("1.30.14")).at()
		shown := r.get(cluster).Child("properties")
		if !slices.Equal(shown.Strs("availableUpgradeVersions"), []string{"1.31.2", "1.31.3"}) ||
			!slices.Contains(shown.Strs("viableNodePoolVersions"), "1.30.14") {
			t.Errorf("the cluster is %v", shown)
		}
		for _, wrong := range []string{"1.30.6", "1.32.3"} {
			r.want(422, "PUT", cluster, clusterAt(wrong))
		}
		r.settle("PUT", cluster, clusterAt("1.31.10"))
	})
}

func TestATwinTakesOnlyItsSourcesKubernetesVersions(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		copied, _ := r.twinOf(r.source(`1\.33\.3`, "1.40.1"))
		copied.want(422, "POST", "/k8s", clusterAt("1.33.3"))
		copied.settle("POST", "/k8s", clusterAt("1.40.1"))
	})
}

func TestNodesAreServersThatFollowTheirPoolAlsoInATwin(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		dc := r.datacenter("a")
		lans := []string{r.make(dc+"/lans", `"name":"first"`), r.make(dc+"/lans", `"name":"second"`)}
		pool := r.make(r.make("/k8s", `"name":"a"`)+"/nodepools", `"name":"pool","datacenterId":"`+idOf(dc)+`",
			"nodeCount":2,"coresCount":2,"ramSize":2048,"availabilityZone":"AUTO","storageType":"HDD",
			"storageSize":20,"lans":[{"id":1}]`)
		copied, _ := r.twinOf(r.source())
		for _, r := range []*rig{r, copied} {
			want := func(servers, inFirst, inSecond int) {
				t.Helper()
				count := func(path string) int { return len(r.get(path).List("items")) }
				got := []int{count(dc + "/servers"), count(lans[0] + "/nics"), count(lans[1] + "/nics")}
				if !slices.Equal(got, []int{servers, inFirst, inSecond}) {
					t.Errorf("servers and NICs are %v, want %d, %d, %d", got, servers, inFirst, inSecond)
				}
			}
			want(2, 2, 0)
			node := r.get(pool + "/nodes").Children("items")[0].Str("id")
			nic := r.get(dc + "/servers/" + node + "/nics?depth=1").Children("items")[0]
			if ips := nic.Child("properties").Strs("ips"); !within(ips[0], r.property(lans[0], "ipv4CidrBlock")) {
				t.Errorf("the node has %v", ips)
			}
			r.settle("PUT", pool, `{"properties":{"nodeCount":1,"lans":[{"id":2}]}}`)
			want(1, 0, 1)
			r.settle("DELETE", pool, "")
			want(0, 0, 0)
		}
	})
}
