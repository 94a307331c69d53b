// Package firewalls declares firewalls, their rules and what they are applied to.
package firewalls

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Resource declares hcloud_firewall.
func Resource() kit.Resource {
	return kit.Resource{
		Name:     "firewall",
		Doc:      "Rules for the public traffic of servers.",
		Schema:   firewallSchema,
		Read:     firewalls.Read,
		Create:   saveFirewall,
		Update:   saveFirewall,
		Delete:   deleteFirewall,
		Plan:     planFirewall,
		Import:   firewalls.Import,
		ImportID: tfkit.IDForm("$id"),
		List:     firewalls.List,
		Orphans:  firewalls.Orphans,
	}
}

var firewallSchema = tfkit.Schema{
	"id": kit.TextID, "name": kit.UniqueName, "labels": kit.Labels,
	"rule": tfkit.SetBlock("What may pass.", ruleSchema).Essence(essenceOfRule),
	"apply_to": tfkit.SetBlock("What the firewall is applied to. Targets that other resources add are left alone.",
		targetSchema).Shared().Unwritten().
		Key(func(entry tfkit.Object) string {
			if !entry.Known("server", "label_selector") {
				return ""
			}
			return fmt.Sprint(entry.Int("server"), " ", entry.String("label_selector"))
		}),
}

var targetSchema = tfkit.Schema{
	"server":         tfkit.Int("A server's id.").Default(0).RefersTo("hcloud_server"),
	"label_selector": tfkit.String("A selector of servers.").Default(""),
}

var firewalls = kit.Kind[schema.Firewall]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.Firewall] { return c.Firewalls },
	Attributes: firewallAttributes,
}

func firewallAttributes(firewall *schema.Firewall) tfkit.Object {
	return tfkit.Object{"rule": lists.Each(firewall.Rules, showRule),
		"apply_to": lists.Each(cloud.Targets(firewall), func(target cloud.Target) tfkit.Object {
			return tfkit.Object{"server": target.Server, "label_selector": target.Selector}
		})}
}

func saveFirewall(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	was, want := targetsOf(change.Prior), targetsOf(change.Object)
	return firewalls.Shown(c.SaveFirewall(ctx, cloud.Firewall{
		Named: kit.Named(change.Object), Rules: lists.Each(change.Objects("rule"), ruleRequest),
		HasRules: func(live *schema.Firewall) bool { return change.Matches(firewalls.Show(live), "rule") },
		Apply:    lists.Without(want, was...), Remove: lists.Without(was, want...),
	}))
}

func targetsOf(o tfkit.Object) []cloud.Target {
	return lists.Each(o.Objects("apply_to"), func(entry tfkit.Object) cloud.Target {
		return cloud.Target{Server: entry.Int("server"), Selector: entry.String("label_selector")}
	})
}

func deleteFirewall(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.DeleteFirewall(ctx, state.Int("id"))
}

func planFirewall(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if change.Changed("rule") {
		for _, rule := range change.Config.Objects("rule") {
			checkRule(change, rule)
		}
	}
	for _, entry := range change.Config.Objects("apply_to") {
		if entry.Known("server", "label_selector") && entry.Has("server") == entry.Has("label_selector") {
			change.Fail("apply_to", "Invalid attribute combination",
				"Each apply_to block needs exactly one of server and label_selector.")
		}
	}
	added := lists.Each(lists.Without(targetsOf(change.Object), targetsOf(change.Prior)...),
		func(target cloud.Target) int64 { return target.Server })
	unknown := slices.ContainsFunc(change.Objects("apply_to"), func(entry tfkit.Object) bool {
		return !entry.Known("server")
	})
	CheckPublic(ctx, c, change, "apply_to", lists.Without(added, 0), unknown)
	return nil
}

// Sources declares hcloud_firewall and hcloud_firewalls.
func Sources() []kit.DataSource {
	item := firewallSchema.Computed()
	return kit.Lookups[schema.Firewall]{
		Kind: firewalls, Name: "firewall", Plural: "firewalls", Item: item, Plain: true,
		One: tfkit.Schema{
			"most_recent": kit.MostRecent, "labels": item["labels"].OptionalComputed(),
			"rule": tfkit.SetBlock("What may pass.",
				ruleSchema.Computed().Searchable(slices.Collect(maps.Keys(ruleSchema))...)),
			"apply_to": tfkit.SetBlock("What it is applied to.",
				targetSchema.Computed().Searchable("server", "label_selector")),
		},
		Many: tfkit.Schema{"most_recent": kit.MostRecent},
	}.DataSources()
}
