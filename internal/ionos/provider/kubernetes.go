package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// reached reports whether the stored version is the other or a later patch of it, which maintenance installs unasked.
func reached(stored, other string) bool {
	var a, b [3]int
	_, errA := fmt.Sscanf(stored, "%d.%d.%d", &a[0], &a[1], &a[2])
	_, errB := fmt.Sscanf(other, "%d.%d.%d", &b[0], &b[1], &b[2])
	return errA == nil && errB == nil && a[0] == b[0] && a[1] == b[1] && a[2] >= b[2]
}

func kubernetesFields() fields {
	return fields{
		"name":          nameField,
		"allow_replace": allowReplace,
		"k8s_version":   prop(tfkit.String("The Kubernetes version. A later patch of it counts as equal.").OptionalComputed().Same(reached)).orNull(),
		"maintenance_window": block("When IONOS may update it.", fields{
			"day_of_the_week": choice("The day.", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday").required(),
			"time": prop(tfkit.String("The time in UTC, such as `03:30:00Z`.").Required().Check(tfkit.Matching(`^\d\d:\d\d:\d\d`, "must look like 03:30:00Z")).
				Same(func(a, b string) bool { return strings.TrimSuffix(a, "Z") == strings.TrimSuffix(b, "Z") })),
		}).cloudChosen(),
	}
}

var (
	progressSchema = tfkit.Schema{
		"state":                      tfkit.String("Its state, such as `ACTIVE`."),
		"available_upgrade_versions": tfkit.List("The versions that it can move to.", idList),
	}
	progressPart = part{read: func(_ context.Context, _ at, live cloud.Entity, _ object) (object, error) {
		return object{"state": live.Metadata.State, "available_upgrade_versions": live.Properties["availableUpgradeVersions"]}, nil
	}}
)

func clusterKind() kind {
	s := byNameOnly("cluster")
	s.hide, s.schema, s.parts = []string{"allow_replace"}, progressSchema.With(kubeconfigSchema), []part{progressPart, kubeconfigPart}
	location := fixed(tfkit.String("Where a private cluster is, such as `de/fra`. It also picks the endpoint.").Optional().Unreadable().Same(sameFold)).orNull()
	location.sticky = true
	return kind{
		name: "k8s_cluster", doc: "A managed Kubernetes control plane.", path: "/k8s", search: s,
		fields: kubernetesFields().with(fields{
			"location":                  location,
			"public":                    flag("Whether its nodes have public addresses.").or(true).once(),
			"nat_gateway_ip":            address("For a private cluster: the reserved address that its traffic leaves from.").with(tfkit.Attr.Optional).orNull().once(),
			"node_subnet":               address("For a private cluster: the /16 of its nodes.").cloudChosen().orNull().once(),
			"api_subnet_allow_list":     prop(tfkit.List("The ranges that may reach its API. Unset means all.", hostList.Same(tfkit.SameRange)).Optional().Unordered()),
			"s3_buckets":                blocks("A bucket for its audit log.", fields{"name": text("The bucket's name.")}),
			"viable_node_pool_versions": output(tfkit.List("The versions that its node pools may have.", idList)),
		}),
		plan: func(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
			if change.Changed("k8s_version") {
				change.Recompute("viable_node_pool_versions")
			}
			if change.Get("public") == false && (!change.Has("location") || !change.Has("nat_gateway_ip")) && change.Creating() {
				change.Fail("public", "A private cluster needs a location and a NAT address", "Set location, and set nat_gateway_ip to an address reserved there.")
			}
			if change.Bool("public") {
				change.InPlace("location")
				guardReplacement(change, changedAmong(change, "public", "nat_gateway_ip", "node_subnet")...)
			} else {
				guardReplacement(change, changedAmong(change, "public", "nat_gateway_ip", "node_subnet", "location")...)
			}
			return nil
		},
		create: func(_ context.Context, _ at, change *tfkit.Change, how *cloud.Creation) error {
			if change.Bool("public") {
				delete(how.Properties, "location")
			}
			return nil
		},
	}
}

func clustersSource() dataSource {
	k := clusterKind()
	k.name, k.parts = "k8s_clusters", k.search.parts
	cluster := k.fields.with(anID).schema().Without(k.search.hide...).With(k.search.schema)
	source := listSource(k, "Lists Kubernetes clusters.", "clusters", cluster, headlines{none: "no clusters found", byID: "the clusters cannot be listed"})
	source.Schema["entries"] = tfkit.Int("How many there are.")
	return source
}
