// Package kubernetes declares managed Kubernetes clusters and their node pools.
package kubernetes

import (
	"context"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// ClusterResource declares ionoscloud_k8s_cluster.
func ClusterResource() kit.Resource {
	return kit.Resource{
		Name:       "k8s_cluster",
		Doc:        "A managed Kubernetes control plane.",
		Schema:     clusters.Schema(),
		Read:       clusters.Read,
		Create:     clusters.CreateWith(dropLocationIfPublic),
		Update:     clusters.Update,
		Delete:     clusters.Delete,
		Plan:       clusters.PlanWith(planCluster),
		PlanRemove: clusters.PlanRemove,
		Import:     clusters.ImportOne,
		ImportID:   tfkit.IDForm("$id"),
		List:       clusters.ListAll,
		Orphans:    clusters.Orphans,
		Export:     exportCluster,
	}
}

var clusters = kit.Kind{
	Name:   "k8s_cluster",
	Path:   "/k8s",
	Fields: clusterFields(),
}

func clusterFields() kit.Fields {
	location := kit.Fixed(tfkit.String("Where a private cluster is, such as `de/fra`. It also picks the endpoint.").
		Optional().Unreadable().Same(strings.EqualFold)).OrNull()
	location.Sticky = true
	return kubernetesFields().With(kit.Fields{
		"location": location,
		"public":   kit.Flag("Whether its nodes have public addresses.").Or(true).Once(),
		"nat_gateway_ip": kit.Address("For a private cluster: " +
			"the reserved address that its traffic leaves from.").With(tfkit.Attr.Optional).OrNull().Once(),
		"node_subnet": kit.Address("For a private cluster: the /16 of its nodes.").CloudChosen().
			OrNull().Once(),
		"api_subnet_allow_list": kit.Prop(tfkit.List("The ranges that may reach its API. Unset means all.",
			kit.AnyAddress.Same(tfkit.SameRange)).Optional().Unordered()),
		"s3_buckets": kit.Blocks("A bucket for its audit log.", kit.Fields{
			"name": kit.Text("The bucket's name."),
		}),
		"viable_node_pool_versions": kit.Output(tfkit.List("The versions that its node pools may have.", kit.AnyText)),
	})
}

func dropLocationIfPublic(_ context.Context, _ kit.Place, change *tfkit.Change, how *cloud.Creation) error {
	if change.Bool("public") {
		delete(how.Properties, "location")
	}
	return nil
}

func planCluster(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	if change.Changed("k8s_version") {
		change.Recompute("viable_node_pool_versions")
	}
	placed := change.Has("location") && change.Has("nat_gateway_ip")
	if change.Get("public") == false && !placed && change.Creating() {
		change.Fail("public", "A private cluster needs a location and a NAT address",
			"Set location, and set nat_gateway_ip to an address reserved there.")
	}
	if change.Bool("public") {
		change.InPlace("location")
		kit.GuardReplacement(change, kit.ChangedAmong(change, "public", "nat_gateway_ip", "node_subnet")...)
	} else {
		kit.GuardReplacement(change, kit.ChangedAmong(change, "public", "nat_gateway_ip", "node_subnet", "location")...)
	}
	return nil
}

func exportCluster(_ context.Context, _ *access.Account, draft *tfkit.Draft) error {
	for _, bucket := range draft.Objects("s3_buckets") {
		draft.Follow(bucket.String("name"), kit.BucketTypes...)
	}
	if draft.Bool("public") {
		draft.Omit("location")
	}
	return nil
}

// ClusterSource declares the data source ionoscloud_k8s_cluster.
func ClusterSource() kit.DataSource {
	return clusters.DataSource(clusterSearch())
}

func clusterSearch() kit.Search {
	s := kit.ByNameOnly("cluster")
	s.Hide = []string{"allow_replace"}
	s.Schema, s.Parts = progressSchema.With(kubeconfigSchema), []kit.Part{progressPart, kubeconfigPart}
	return s
}

// ClustersSource declares the data source ionoscloud_k8s_clusters.
func ClustersSource() kit.DataSource {
	k, s := clusters, clusterSearch()
	k.Name, k.Parts = "k8s_clusters", s.Parts
	cluster := k.Fields.With(kit.IDField).Schema().Without(s.Hide...).With(s.Schema)
	says := kit.Headlines{None: "no clusters found", ByID: "the clusters cannot be listed"}
	source := kit.ListSource(k, "Lists Kubernetes clusters.", "clusters", cluster, says)
	source.Schema["entries"] = tfkit.Int("How many there are.")
	return source
}
