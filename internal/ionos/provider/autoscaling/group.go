// Package autoscaling declares groups of servers that grow and shrink with their load.
package autoscaling

import (
	"context"
	"strings"
	"time"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

// Resource declares ionoscloud_autoscaling_group.
func Resource() kit.Resource {
	r := groups.Resource()
	r.PlanDelete = warnOfServersLeft
	return r
}

// Sources declares the data sources.
func Sources() []kit.DataSource {
	const replica = "replica_configuration."
	return []kit.DataSource{
		groups.Source(product.Search{
			Noun:   "group",
			Hide:   []string{replica + "volume.image_password", replica + "volume.user_data"},
			Sets:   []string{replica + "nic.firewall_rule", replica + "nic"},
			Schema: tfkit.Schema{"target_replica_count": tfkit.Int("How many servers it aims at.")},
		}),
		product.Listing{
			Name: "autoscaling_group_servers", Doc: "Lists the servers of a group.", Service: managed.Autoscaling,
			Path: "/groups/$group_id/servers", API: managed.Collection{Paging: managed.Unpaged}, Attribute: "servers",
		}.Source(),
	}
}

var groups = &product.Kind{
	Name:    "autoscaling_group",
	Doc:     "A group of like servers that grows and shrinks with a metric. Deleting it leaves its servers.",
	Service: managed.Autoscaling,
	Path:    "/groups",
	API: managed.Collection{
		Noun: "autoscaling group", Update: managed.PutProperties, Paging: managed.Unpaged, Depth: 2,
	},
	Fields: kit.Fields{
		"name": kit.NameField,
		"datacenter_id": product.Needed("The data center of its servers.").Once().RefersTo("ionoscloud_datacenter").
			As("datacenter.id"),
		"location":              kit.Output(tfkit.String("That data center's location.")),
		"min_replica_count":     kit.Number("The fewest servers.", 0, 200).Required(),
		"max_replica_count":     kit.Number("The most servers.", 0, 200).Required(),
		"policy":                product.One("When it scales.", policyFields),
		"replica_configuration": product.One("What its servers are like.", replicaFields),
	},
	Amend: amendReplica,
	Derive: func(group cloud.Entity) tfkit.Object {
		return tfkit.Object{"target_replica_count": group.Properties["targetReplicaCount"]}
	},
	After:  (*managed.Client).AwaitScaling,
	Export: claimServers,
}

// claimServers keeps the group's servers out of an export, to which they are servers like any other.
func claimServers(ctx context.Context, here product.Place, draft *tfkit.Draft) error {
	replicas, err := here.Client.List(ctx, managed.Ref{
		Collection: managed.Collection{Paging: managed.Unpaged, Depth: 1}, In: here.Ref.Path() + "/servers",
	})
	for _, replica := range replicas {
		id := replica.Properties.Nested("datacenterServer").String("id")
		draft.Controls = append(draft.Controls, tfkit.Named{ID: id, Types: kit.ServerTypes})
	}
	return err
}

var policyFields = kit.Fields{
	"metric": kit.Choice("What is measured.", "INSTANCE_CPU_UTILIZATION_AVERAGE", "INSTANCE_NETWORK_IN_BYTES",
		"INSTANCE_NETWORK_IN_PACKETS", "INSTANCE_NETWORK_OUT_BYTES", "INSTANCE_NETWORK_OUT_PACKETS").Required(),
	"unit":                kit.Choice("In what unit.", "PER_HOUR", "PER_MINUTE", "PER_SECOND", "TOTAL").Required(),
	"range":               duration("Over what time.").Or("PT2M"),
	"scale_in_threshold":  product.Count("The value below which it shrinks."),
	"scale_out_threshold": product.Count("The value above which it grows."),
	"scale_out_action":    product.One("How it grows.", actionFields),
	"scale_in_action": product.One("How it shrinks.", actionFields.With(kit.Fields{
		"delete_volumes": product.Switch("Whether a server's volumes go with it.").Required(),
		"termination_policy_type": kit.Choice("Which server goes.",
			"OLDEST_SERVER_FIRST", "NEWEST_SERVER_FIRST", "RANDOM").CloudChosen().As("terminationPolicy"),
	})),
}

var actionFields = kit.Fields{
	"amount":          product.Count("By how much."),
	"amount_type":     kit.Choice("In what unit.", "ABSOLUTE", "PERCENTAGE").Required(),
	"cooldown_period": duration("How long it rests afterwards.").CloudChosen(),
}

// duration knows that 5m reads back as PT5M.
func duration(doc string) kit.Field {
	parse := func(text string) (time.Duration, error) {
		return time.ParseDuration(strings.NewReplacer("p", "", "t", "", " ", "").Replace(strings.ToLower(text)))
	}
	return kit.Text(doc + " Such as `PT5M` or `5m`.").OrNull().Same(func(a, b string) bool {
		x, errX := parse(a)
		y, errY := parse(b)
		return errX == nil && errY == nil && x == y
	})
}

// warnOfServersLeft is all that is done about them: the plan does not cover their deletion.
func warnOfServersLeft(report tfkit.Report, prior tfkit.Object) {
	if prior.Int("max_replica_count") > 0 {
		report.Warn("", "An autoscaling group's servers may outlive it",
			"By IONOS's SDK, the servers of %q go on running, and keep their LANs from being deleted. "+
				"To remove them, first apply min_replica_count = 0 and max_replica_count = 0.", prior.String("name"))
	}
}
