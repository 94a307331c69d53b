package provider

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var firewalls = kind[schema.Firewall]{
	of: func(c *cloud.Client) *cloud.Collection[schema.Firewall] { return c.Firewalls },
	more: func(firewall *schema.Firewall) object {
		return object{"rule": lists.Each(firewall.Rules, showRule), "apply_to": lists.Each(cloud.Targets(firewall), func(target cloud.Target) object {
			return object{"server": target.Server, "label_selector": target.Selector}
		})}
	},
}

var targetSchema = tfkit.Schema{
	"server":         tfkit.Int("A server's id.").Default(0),
	"label_selector": tfkit.String("A selector of servers.").Default(""),
}

var firewallSchema = tfkit.Schema{
	"id": textID, "name": uniqueName, "labels": labels,
	"rule": tfkit.SetBlock("What may pass.", ruleSchema).Essence(essenceOfRule),
	"apply_to": tfkit.SetBlock("What the firewall is applied to. Targets that other resources add are left alone.", targetSchema).Shared().
		Key(func(entry object) string {
			if !entry.Known("server", "label_selector") {
				return ""
			}
			return fmt.Sprint(entry.Int("server"), " ", entry.String("label_selector"))
		}),
}

func targetsOf(o object) []cloud.Target {
	return lists.Each(o.Objects("apply_to"), func(entry object) cloud.Target {
		return cloud.Target{Server: entry.Int("server"), Selector: entry.String("label_selector")}
	})
}

func firewallResource() resource {
	return firewalls.resource(resource{
		Name: "firewall", Doc: "Rules for the public traffic of servers.", Schema: firewallSchema, Plan: planFirewall,
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DeleteFirewall(ctx, state.Int("id"))
		},
	}, func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (*schema.Firewall, error) {
		was, want := targetsOf(change.Prior), targetsOf(change.Object)
		return c.SaveFirewall(ctx, cloud.Firewall{
			Named: named(change.Object), Rules: lists.Each(change.Objects("rule"), ruleRequest),
			HasRules: func(live *schema.Firewall) bool { return change.Matches(firewalls.show(live), "rule") },
			Apply:    lists.Without(want, was...), Remove: lists.Without(was, want...),
		})
	})
}

func planFirewall(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if change.Changed("rule") {
		for _, rule := range change.Config.Objects("rule") {
			checkRule(change, rule)
		}
	}
	for _, entry := range change.Config.Objects("apply_to") {
		if entry.Known("server", "label_selector") && entry.Has("server") == entry.Has("label_selector") {
			change.Fail("apply_to", "Invalid attribute combination", "Each apply_to block needs exactly one of server and label_selector.")
		}
	}
	added := lists.Each(lists.Without(targetsOf(change.Object), targetsOf(change.Prior)...),
		func(target cloud.Target) int64 { return target.Server })
	unknown := slices.ContainsFunc(change.Objects("apply_to"), func(entry object) bool { return !entry.Known("server") })
	checkPublic(ctx, c, change, "apply_to", lists.Without(added, 0), unknown)
	return nil
}

func firewallSources() []dataSource {
	item := firewallSchema.Computed()
	return lookups[schema.Firewall]{
		kind: firewalls, name: "firewall", plural: "firewalls", item: item, plain: true,
		one: tfkit.Schema{
			"most_recent": mostRecent, "labels": item["labels"].OptionalComputed(),
			"rule":     tfkit.SetBlock("What may pass.", ruleSchema.Computed().Searchable(slices.Collect(maps.Keys(ruleSchema))...)),
			"apply_to": tfkit.SetBlock("What it is applied to.", targetSchema.Computed().Searchable("server", "label_selector")),
		},
		many: tfkit.Schema{"most_recent": mostRecent},
	}.sources()
}
