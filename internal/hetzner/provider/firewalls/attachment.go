package firewalls

import (
	"context"
	"slices"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// AttachmentResource declares hcloud_firewall_attachment.
func AttachmentResource() kit.Resource {
	return kit.Resource{
		Name:     "firewall_attachment",
		Doc:      "Applies a firewall to servers. Targets that other resources add are left alone.",
		Schema:   firewallAttachmentSchema,
		Read:     readFirewallAttachment,
		Create:   saveFirewallAttachment,
		Update:   saveFirewallAttachment,
		Delete:   deleteFirewallAttachment,
		Plan:     planFirewallAttachment,
		Link:     &tfkit.Link{Key: firewallOf, Rest: restOfTargets},
		Import:   importFirewallAttachment,
		ImportID: tfkit.IDForm("$id"),
		Adopt:    adoptFirewallAttachment,
		List:     listFirewallAttachments,
		Export:   exportFirewallAttachment,
	}
}

var firewallAttachmentSchema = tfkit.Schema{
	"id":              tfkit.String("The firewall's id."),
	"firewall_id":     kit.Parent("The firewall's id.", "hcloud_firewall"),
	"server_ids":      tfkit.Set("The servers' ids.", tfkit.Int("")).Optional().RefersTo("hcloud_server"),
	"label_selectors": tfkit.Set("Selectors of servers.", tfkit.String("")).Optional(),
}

func attachedTargets(o tfkit.Object) []cloud.Target {
	return slices.Concat(
		lists.Each(o.Ints("server_ids"), func(id int64) cloud.Target { return cloud.Target{Server: id} }),
		lists.Each(o.Strings("label_selectors"), func(selector string) cloud.Target {
			return cloud.Target{Selector: selector}
		}),
	)
}

func showTargets(firewall int64, targets []cloud.Target) tfkit.Object {
	var servers []int64
	var selectors []string
	for _, target := range targets {
		if target.Server != 0 {
			servers = append(servers, target.Server)
		} else {
			selectors = append(selectors, target.Selector)
		}
	}
	return tfkit.Object{"id": firewall, "firewall_id": firewall, "server_ids": servers, "label_selectors": selectors}
}

// readFirewallAttachment keeps to the targets that the resource has, since other resources add their own.
func readFirewallAttachment(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	firewall, err := c.Firewalls.Find(ctx, state.Int("firewall_id"))
	if err != nil {
		return nil, err
	}
	targets := cloud.Targets(firewall)
	if !state.Imported() {
		targets = lists.Among(targets, attachedTargets(state.Object))
	}
	return showTargets(firewall.ID, targets), nil
}

func saveFirewallAttachment(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	was, want := attachedTargets(change.Prior), attachedTargets(change.Object)
	firewall, err := c.TargetFirewall(ctx, change.Int("firewall_id"), want, lists.Without(was, want...))
	if err != nil {
		return nil, err
	}
	return showTargets(firewall.ID, lists.Among(cloud.Targets(firewall), want)), nil
}

func deleteFirewallAttachment(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.UntargetFirewall(ctx, state.Int("firewall_id"), attachedTargets(state.Object))
}

func planFirewallAttachment(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	added := lists.Without(change.Ints("server_ids"), change.Prior.Ints("server_ids")...)
	CheckPublic(ctx, c, change, "server_ids", added, !change.Known("server_ids"))
	return nil
}

func firewallOf(o tfkit.Object) string { return o.String("firewall_id") }

func restOfTargets(old, next tfkit.Object) tfkit.Object {
	servers := lists.Without(old.Ints("server_ids"), next.Ints("server_ids")...)
	selectors := lists.Without(old.Strings("label_selectors"), next.Strings("label_selectors")...)
	if len(servers)+len(selectors) == 0 {
		return nil
	}
	return old.With(tfkit.Object{"server_ids": servers, "label_selectors": selectors})
}

func importFirewallAttachment(_ context.Context, _ *cloud.Client, id string) (tfkit.Object, error) {
	return kit.ImportOwnedBy("firewall_id", id)
}

func adoptFirewallAttachment(imported, config tfkit.Object) tfkit.Object {
	if !config.Known("server_ids", "label_selectors") {
		return nil
	}
	return tfkit.Object{
		"server_ids":      lists.Among(imported.Ints("server_ids"), config.Ints("server_ids")),
		"label_selectors": lists.Among(imported.Strings("label_selectors"), config.Strings("label_selectors")),
	}
}

func listFirewallAttachments(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	return kit.ListParts(ctx, c.Firewalls, func(firewall *schema.Firewall) []tfkit.Object {
		if len(firewall.AppliedTo) == 0 {
			return nil
		}
		return []tfkit.Object{showTargets(firewall.ID, cloud.Targets(firewall))}
	})
}

func exportFirewallAttachment(ctx context.Context, c *cloud.Client, draft *tfkit.Draft) (err error) {
	draft.Repeated, err = ExportedOnServers(ctx, c)
	return err
}

// ExportedOnServers reports whether an export writes firewall_ids, which protect a server from its first moment,
// in place of attachments. The official provider would mix up firewall_ids and what a selector has applied.
func ExportedOnServers(ctx context.Context, c *cloud.Client) (bool, error) {
	selected, err := c.AnySelector(ctx)
	return !selected, err
}
