package hetzner

import (
	"cmp"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/records"
)

type firewall struct {
	base
	Rules     []rule        `json:"rules,omitempty"`
	Selectors []*label.Text `json:"selectors,omitempty"`
	// Servers are those that it covers: true if applied directly, false if through a selector.
	Servers records.Map[int64, bool] `json:"servers"`
}

var firewalls = kind[*firewall]{
	noun: "firewall", plural: "firewalls", table: func(w *world) *table[*firewall] { return &w.Firewalls },
	looseSort: true, conflicts: true,
}

func firewallRoutes(r router) {
	firewalls.actionRoutes(r)
	firewalls.routes(r)
	onCreate(r, firewalls, createFirewall)
	onUpdate(r, firewalls, firewalls.update)
	onDelete(r, firewalls, deleteFirewall)
	onAction(r, firewalls, "set_rules", startSetRules)
	onAction(r, firewalls, "apply_to_resources", startApplyFirewall)
	onAction(r, firewalls, "remove_from_resources", startRemoveFirewall)
}

func serverEntry(id int64) obj { return obj{"type": "server", "server": obj{"id": id}} }

func (f *firewall) render(c *call) obj {
	covered := f.Servers.Keys()
	entries := lists.Each(lists.Where(covered, func(id int64) bool { return f.Servers.Get(id) }), serverEntry)
	for _, text := range f.Selectors {
		matched := lists.Where(covered, func(id int64) bool {
			s := c.Servers.get(id)
			return !f.Servers.Get(id) && (s == nil || text.Matches(s.Labels))
		})
		entries = append(entries, obj{
			"type": "label_selector", "label_selector": text, "applied_to_resources": lists.Each(matched, serverEntry),
		})
	}
	return f.with(obj{"rules": append([]rule{}, f.Rules...), "applied_to": unordered(c, entries)})
}

func (f *firewall) covers(serverID int64) bool {
	return f.Servers.Has(serverID)
}

func (c *call) firewallsOf(serverID int64) []*firewall {
	return lists.Where(c.Firewalls.all(), func(f *firewall) bool { return f.covers(serverID) })
}

// renderFirewallsOf does not tell a selector's match from a direct one [live].
func (c *call) renderFirewallsOf(serverID int64) []obj {
	return lists.Each(c.firewallsOf(serverID), func(f *firewall) obj {
		if c.busyWith(servers.ref(serverID), f.ID, "apply_firewall", "remove_firewall") {
			return obj{"id": f.ID, "status": "pending"} // [live]
		}
		return obj{"id": f.ID, "status": "applied"}
	})
}

// createFirewall answers with one action for the rules and one for each target [live].
func createFirewall(c *call, body struct {
	Name    string           `json:"name"`
	Labels  label.Set        `json:"labels"`
	Rules   []rule           `json:"rules"`
	Targets []firewallTarget `json:"apply_to"`
}) (reply, error) {
	rules, err := normalRules(body.Rules)
	f := &firewall{Rules: rules}
	if err := cmp.Or(err, f.checkTargets(c, body.Targets), firewalls.admit(c, body.Name)); err != nil {
		return failed(err)
	}
	f.base = c.newBase(body.Name, body.Labels)
	c.Firewalls.add(f)
	rulesSet := c.start(task{
		command: "set_firewall_rules", on: []ref{firewalls.ref(f.ID)}, effect: &setRules{f.ID, rules, true},
	})
	actions := []*action{rulesSet}
	if !rulesSet.Doomed {
		actions = append(actions, c.applyToTargets(f, body.Targets)...)
	}
	return created(obj{"firewall": f, "actions": actions})
}

// deleteFirewall is refused while it covers a server [live], be it through a
// selector [report] or while a removal runs [assumed].
func deleteFirewall(c *call, f *firewall) (reply, error) {
	if f.Servers.Len() > 0 {
		return failed(refuse.Unprocessable("resource_in_use", "firewall with ID "+decimal(f.ID)+" is still in use"))
	}
	c.Firewalls.remove(f.ID)
	return noContent()
}

// startSetRules replaces all rules, and applies the firewall anew to each server [live].
func startSetRules(c *call, f *firewall, body struct {
	Rules []rule `json:"rules"`
}) (reply, error) {
	rules, err := normalRules(body.Rules)
	if err != nil {
		return failed(err)
	}
	rulesSet := c.start(task{
		command: "set_firewall_rules", on: []ref{firewalls.ref(f.ID)}, effect: &setRules{ID: f.ID, Rules: rules},
	})
	actions := []*action{rulesSet}
	for _, id := range f.Servers.Keys() {
		if !rulesSet.Doomed {
			actions = append(actions, c.unasked().start(f.task("apply_firewall", id, applyTime, nil)))
		}
	}
	return created(obj{"actions": actions})
}

type setRules struct {
	ID    int64  `json:"id"`
	Rules []rule `json:"rules"`
	// New marks the rules that are part of the firewall's creation.
	New bool `json:"new,omitempty"`
}

func (e *setRules) apply(c *call) error {
	if e.New {
		return nil
	}
	return c.Firewalls.change(e.ID, func(f *firewall) {
		f.Rules = slices.Clone(e.Rules)
		for id := range f.Servers.All {
			c.touch(servers.ref(id))
		}
	})
}

func (e *setRules) undo(c *call) {
	if f := c.Firewalls.get(e.ID); f != nil && e.New {
		for id := range f.Servers.All {
			c.touch(servers.ref(id))
		}
		c.Firewalls.remove(e.ID)
	}
}
