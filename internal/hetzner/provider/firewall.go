package provider

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var firewalls = kind[schema.Firewall]{
	of: func(c *cloud.Client) *cloud.Collection[schema.Firewall] { return c.Firewalls },
	more: func(firewall *schema.Firewall) object {
		return object{"rule": tfkit.Each(firewall.Rules, showRule), "apply_to": tfkit.Each(cloud.Targets(firewall), func(target cloud.Target) object {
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
	return tfkit.Each(o.Objects("apply_to"), func(entry object) cloud.Target {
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
			Named: named(change.Object), Rules: tfkit.Each(change.Objects("rule"), ruleRequest),
			HasRules: func(live *schema.Firewall) bool { return change.Matches(firewalls.show(live), "rule") },
			Apply:    cloud.Without(want, was), Remove: cloud.Without(was, want),
		})
	})
}

func planFirewall(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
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

func attachedTargets(o object) []cloud.Target {
	return slices.Concat(
		tfkit.Each(o.Ints("server_ids"), func(id int64) cloud.Target { return cloud.Target{Server: id} }),
		tfkit.Each(o.Strings("label_selectors"), func(selector string) cloud.Target { return cloud.Target{Selector: selector} }),
	)
}

func firewallAttachmentResource() resource {
	// shown keeps to the targets that the resource has, since other resources add their own.
	shown := func(own object, all bool, firewall *schema.Firewall, err error) (object, error) {
		if err != nil {
			return nil, err
		}
		var servers []int64
		var selectors []string
		for _, target := range cloud.Targets(firewall) {
			switch {
			case !all && !slices.Contains(attachedTargets(own), target):
			case target.Server != 0:
				servers = append(servers, target.Server)
			default:
				selectors = append(selectors, target.Selector)
			}
		}
		return object{"id": firewall.ID, "firewall_id": firewall.ID, "server_ids": servers, "label_selectors": selectors}, nil
	}
	save := func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
		was, want := attachedTargets(change.Prior), attachedTargets(change.Object)
		firewall, err := c.TargetFirewall(ctx, change.Int("firewall_id"), want, cloud.Without(was, want))
		return shown(change.Object, false, firewall, err)
	}
	return resource{
		Name: "firewall_attachment", Doc: "Applies a firewall to servers. Targets that other resources add are left alone.",
		Schema: tfkit.Schema{
			"id": tfkit.String("The firewall's id."), "firewall_id": parent("The firewall's id."),
			"server_ids":      tfkit.Set("The servers' ids.", tfkit.Int("")).Optional(),
			"label_selectors": tfkit.Set("Selectors of servers.", tfkit.String("")).Optional(),
		},
		Create: save, Update: save, Import: ownedBy("firewall_id"),
		Adopt: func(imported, config object) object {
			if !config.Known("server_ids", "label_selectors") {
				return nil
			}
			return object{
				"server_ids":      cloud.Among(imported.Ints("server_ids"), config.Ints("server_ids")),
				"label_selectors": cloud.Among(imported.Strings("label_selectors"), config.Strings("label_selectors")),
			}
		},
		Read: func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
			firewall, err := c.Firewalls.Find(ctx, state.Int("firewall_id"))
			return shown(state.Object, state.Imported(), firewall, err)
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.UntargetFirewall(ctx, state.Int("firewall_id"), attachedTargets(state.Object))
		},
	}
}
