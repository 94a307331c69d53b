package ionos

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/settle/settle/internal/lists"
)

const defaultKubernetesVersion = "1.31.3" // [report]

// Those of 1.29 are the ones that clients ask for [tests]; the rest fill the gaps. [assumed]
var listedVersions = []string{"1.29.6", "1.29.7", "1.30.2", "1.30.6", "1.31.2", "1.31.3", "1.32.3", "1.33.3"}

// versionField takes unlisted versions too: IONOS offers many patches of a release, and no source names them all.
// [assumed]
func versionField() field { return matching("k8sVersion", `1\.(29|3\d)\.\d{1,2}`) }

func versionParts(version string) (minor, patch int) {
	_, _ = fmt.Sscanf(version, "1.%d.%d", &minor, &patch) // Versions have passed their field.
	return minor, patch
}

func minorOf(version string) int {
	minor, _ := versionParts(version)
	return minor
}

func compareVersions(a, b string) int {
	minorA, patchA := versionParts(a)
	minorB, patchB := versionParts(b)
	return cmp.Or(cmp.Compare(minorA, minorB), cmp.Compare(patchA, patchB))
}

// liveVersions are those that a twin's source offers, or nil.
func (s scope) liveVersions() []string { return props(s.Origins.Answers).Strs(versionsPath) }

// versionsWith returns the listed versions and one that is in use, oldest first.
func (s scope) versionsWith(inUse string) []string {
	versions := s.liveVersions()
	if versions == nil {
		versions = listedVersions
	}
	return slices.SortedFunc(slices.Values(append(lists.Without(versions, inUse), inUse)), compareVersions)
}

// isUpgrade allows later versions up to the next minor one. [assumed]
func isUpgrade(from, to string) bool {
	return compareVersions(from, to) < 0 && minorOf(to) <= minorOf(from)+1
}

func (s scope) upgradesFrom(version string) []string {
	return lists.Where(s.versionsWith(version), func(other string) bool { return isUpgrade(version, other) })
}

// suitsCluster lets a node pool be up to two minor versions behind its cluster. [assumed]
func suitsCluster(pool, cluster string) bool {
	return minorOf(pool) <= minorOf(cluster) && minorOf(pool) >= minorOf(cluster)-2
}

func (s scope) poolVersions(cluster string) []string {
	return lists.Where(s.versionsWith(cluster), func(pool string) bool { return suitsCluster(pool, cluster) })
}

func checkVersion(c change) *refusal {
	from, to := c.old.Str("k8sVersion"), c.next.Str("k8sVersion")
	if !c.sent.Has("k8sVersion") || !c.changes("k8sVersion") {
		return nil
	}
	if from != "" && !isUpgrade(from, to) {
		return invalid("k8sVersion", "The version must be one of the available upgrades %v",
			c.upgradesFrom(from)) // [sdk]
	}
	offered := c.liveVersions()
	if offered == nil {
		return nil
	}
	if cluster := c.find(c.Parent); cluster != nil && c.Kind == "k8s_node_pool" {
		offered = slices.Concat(offered, cluster.Props.Strs("viableNodePoolVersions"))
	}
	_, problem := choice("k8sVersion", offered...).parse(to)
	if problem != "" {
		return invalid("k8sVersion", "%s", problem)
	}
	return nil
}
