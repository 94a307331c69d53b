package provider

import (
	"context"
	"slices"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

func attachedTargets(o object) []cloud.Target {
	return slices.Concat(
		lists.Each(o.Ints("server_ids"), func(id int64) cloud.Target { return cloud.Target{Server: id} }),
		lists.Each(o.Strings("label_selectors"), func(selector string) cloud.Target { return cloud.Target{Selector: selector} }),
	)
}

func restOfTargets(old, next object) object {
	servers := lists.Without(old.Ints("server_ids"), next.Ints("server_ids")...)
	selectors := lists.Without(old.Strings("label_selectors"), next.Strings("label_selectors")...)
	if len(servers)+len(selectors) == 0 {
		return nil
	}
	return old.With(object{"server_ids": servers, "label_selectors": selectors})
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
		firewall, err := c.TargetFirewall(ctx, change.Int("firewall_id"), want, lists.Without(was, want...))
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
		Link: &tfkit.Link{Key: func(o object) string { return o.String("firewall_id") }, Rest: restOfTargets},
		Plan: func(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
			added := lists.Without(change.Ints("server_ids"), change.Prior.Ints("server_ids")...)
			checkPublic(ctx, c, change, "server_ids", added, !change.Known("server_ids"))
			return nil
		},
		Adopt: func(imported, config object) object {
			if !config.Known("server_ids", "label_selectors") {
				return nil
			}
			return object{
				"server_ids":      lists.Among(imported.Ints("server_ids"), config.Ints("server_ids")),
				"label_selectors": lists.Among(imported.Strings("label_selectors"), config.Strings("label_selectors")),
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
