package cloud

import (
	"context"
	"slices"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// PublicOnly is the way out for a firewall on a server with no public address.
const PublicOnly = "A firewall filters only public traffic, so it would do nothing there. Leave that server out, " +
	"give it a public address, or apply the firewall by a label selector."

// Target is what a firewall is applied to: a server or a label selector.
type Target struct {
	Server   int64
	Selector string
}

// Targets returns a firewall's own entries, not the servers that its selectors match.
func Targets(firewall *schema.Firewall) []Target {
	targets := make([]Target, len(firewall.AppliedTo))
	for i, entry := range firewall.AppliedTo {
		targets[i] = Target{Server: Value(entry.Server).ID, Selector: Value(entry.LabelSelector).Selector}
	}
	return targets
}

func entries(targets []Target) []fields {
	out := make([]fields, len(targets))
	for i, target := range targets {
		if out[i] = (fields{"type": "server", "server": fields{"id": target.Server}}); target.Server == 0 {
			out[i] = fields{"type": "label_selector", "label_selector": fields{"selector": target.Selector}}
		}
	}
	return out
}

// Firewall is a firewall as wanted.
type Firewall struct {
	Named
	Rules []schema.FirewallRuleRequest
	// HasRules reports whether a firewall's rules mean the same as Rules.
	HasRules func(*schema.Firewall) bool
	// Apply and Remove change the targets. Others are left alone.
	Apply, Remove []Target
}

// SaveFirewall creates or updates a firewall.
func (c *Client) SaveFirewall(ctx context.Context, want Firewall) (*schema.Firewall, error) {
	return c.Firewalls.save(ctx, want.ID, creation[schema.Firewall]{
		name: want.Name, labels: want.Labels, body: fields{"rules": want.Rules, "apply_to": entries(want.Apply)},
		equal: want.HasRules, settle: c.Firewalls.settle,
	},
		put[schema.Firewall](want.fields()),
		action[schema.Firewall]{
			name: "set_rules", body: fields{"rules": want.Rules}, done: want.HasRules, mayDiffer: true,
		},
		c.retarget(want.Apply, want.Remove),
	)
}

// TargetFirewall adds and removes targets of a firewall, as a resource with the firewall's id.
func (c *Client) TargetFirewall(ctx context.Context, id int64, apply, remove []Target) (*schema.Firewall, error) {
	live, err := c.Firewalls.edit(ctx, id, c.retarget(apply, remove))
	return live, made(ctx, text(id), converge.Needed(err))
}

// UntargetFirewall removes targets of a firewall.
func (c *Client) UntargetFirewall(ctx context.Context, id int64, remove []Target) error {
	_, err := c.Firewalls.edit(ctx, id, c.retarget(nil, remove))
	return err
}

// retarget applies before it removes, so that no server is left open in between.
func (c *Client) retarget(apply, remove []Target) step[schema.Firewall] {
	return procedure[schema.Firewall]{run: func(ctx context.Context, live *schema.Firewall) (*schema.Firewall, error) {
		live, err := c.changeTargets(ctx, live, apply, true)
		if err != nil {
			return nil, err
		}
		return c.changeTargets(ctx, live, remove, false)
	}}
}

func (c *Client) changeTargets(
	ctx context.Context, live *schema.Firewall, targets []Target, applied bool,
) (*schema.Firewall, error) {
	open := func(live *schema.Firewall) []Target {
		return slices.DeleteFunc(slices.Clone(targets), func(target Target) bool {
			return slices.Contains(Targets(live), target) == applied
		})
	}
	name, key, blockedBy := "remove_from_resources", "remove_from", func(ctx context.Context, err error) string {
		watchDeletions(ctx)
		return because("a deleted server that the firewall still lists", "firewall_resource_not_found")(ctx, err)
	}
	if applied {
		name, key, blockedBy = "apply_to_resources", "apply_to", nil
	}
	return c.Firewalls.ensure(ctx, live, action[schema.Firewall]{
		name: name, done: func(live *schema.Firewall) bool { return len(open(live)) == 0 },
		body: bodyFrom[schema.Firewall](func(live *schema.Firewall) any {
			return fields{key: entries(open(live))}
		}),
		blockedBy: blockedBy,
	})
}

// setServerFirewalls changes a server's direct firewalls. A new server has its own
// already, unless an action failed.
func (c *Client) setServerFirewalls(
	ctx context.Context, live *schema.Server, remove, apply []int64, isNew bool,
) (*schema.Server, error) {
	const mostFirewalls = 5
	has := func(live *schema.Server, id int64) bool {
		return slices.Contains(live.PublicNet.Firewalls, schema.ServerFirewall{ID: id, Status: "applied"})
	}
	if isNew {
		apply = slices.DeleteFunc(apply, func(id int64) bool { return has(live, id) })
	}
	if len(apply)+len(remove) == 0 {
		return live, nil
	}
	order := slices.Concat(apply, remove)
	if len(live.PublicNet.Firewalls)+len(apply) > mostFirewalls {
		order = slices.Concat(remove, apply)
	}
	for _, id := range order {
		applied := slices.Contains(apply, id)
		firewall, err := c.Firewalls.Live(ctx, id)
		if err == nil {
			_, err = c.changeTargets(ctx, firewall, []Target{{Server: live.ID}}, applied)
		}
		if err != nil && (applied || !converge.Gone(err)) {
			return nil, converge.Needed(err)
		}
	}
	return c.Servers.until(ctx, live.ID, "show its firewalls", func(live *schema.Server) bool {
		return !slices.ContainsFunc(apply, func(id int64) bool { return !has(live, id) })
	})
}

// DeleteFirewall takes a firewall off whatever it is applied to, and deletes it.
// The engine deletes it before it updates the servers that stop naming it, so waiting for them would be in vain.
func (c *Client) DeleteFirewall(ctx context.Context, id int64) error {
	inUse := func(err error) bool { return refused(err, "resource_in_use") }
	return c.Firewalls.hold(ctx, id, func(ctx context.Context) error {
		return c.Firewalls.removeWhenFree(ctx, id, inUse,
			func(ctx context.Context, live *schema.Firewall) ([]string, error) {
				_, err := c.changeTargets(ctx, live, Targets(live), false)
				return nil, err
			})
	})
}

// AnySelector reports whether any firewall of the project is applied by a label selector. It is read once.
func (c *Client) AnySelector(ctx context.Context) (bool, error) {
	return c.anySelector.Get(ctx, struct{}{}, func(ctx context.Context) (bool, error) {
		all, err := c.Firewalls.Catalogue(ctx, nil)
		return slices.ContainsFunc(all, func(firewall *schema.Firewall) bool {
			return slices.ContainsFunc(Targets(firewall), func(target Target) bool { return target.Selector != "" })
		}), err
	})
}
