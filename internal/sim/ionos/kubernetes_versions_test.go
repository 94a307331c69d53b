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
