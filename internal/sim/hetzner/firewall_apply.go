package hetzner

import (
	"net/http"
	"slices"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

const firewallsPerServer = 5 // [live]

var (
	applyTime    = span{3, 14} // [live]
	removeTime   = span{3, 8}  // [live]
	selectorTime = span{1, 1}  // [live]

	errTooManyFirewalls = refuse.OverLimit("firewalls_per_server", "firewall limit of the server reached")
	errAlreadyApplied   = refuse.Unprocessable(
		"firewall_already_applied", "firewall has already been applied to the resource",
	)
	errNoSuchTarget = refuse.New(http.StatusNotFound, "firewall_resource_not_found", "resource not found")
)

// firewallTarget is a server or a label selector.
type firewallTarget struct {
	Type   string `json:"type"`
	Server struct {
		ID int64 `json:"id"`
	} `json:"server"`
	Selector *label.Text `json:"label_selector"`
}

func (t firewallTarget) isServer() bool { return t.Type == "server" }

func (t firewallTarget) key() string {
	if t.isServer() {
		return decimal(t.Server.ID)
	}
	return "=" + t.Selector.Selector
}

func validTargets(targets []firewallTarget) error {
	for _, t := range targets {
		if err := validate.OneOf("type", t.Type, "server", "label_selector"); err != nil {
			return err
		}
		if !t.isServer() && t.Selector == nil {
			return refuse.MissingField("label_selector")
		}
	}
	if repeats(lists.Each(targets, firewallTarget.key)) {
		return refuse.Unprocessable("server_already_added", "resource is listed more than once") // [spec]
	}
	return nil
}

func (f *firewall) selector(text string) *label.Text {
	return lists.First(f.Selectors, func(s *label.Text) bool { return s.Selector == text })
}

func (f *firewall) task(command string, serverID int64, takes span, e effect) task {
	t := task{command: command, on: []ref{firewalls.ref(f.ID)}, takes: takes, effect: e}
	if serverID != 0 {
		t.on = append(t.on, servers.ref(serverID))
	}
	return t
}

func (f *firewall) checkTargets(c *call, targets []firewallTarget) error {
	if err := validTargets(targets); err != nil {
		return err
	}
	for _, t := range targets {
		s := c.Servers.get(t.Server.ID)
		switch {
		case !t.isServer():
			if f.selector(t.Selector.Selector) != nil {
				return errAlreadyApplied
			}
		case s == nil:
			return errNoSuchTarget // [live]
		case f.Servers.Get(s.ID):
			return errAlreadyApplied // [live]
		case !s.isPublic():
			return refuse.Unprocessable("private_net_only_server", "server has no public network interface") // [spec]
		case !f.covers(s.ID) && len(c.firewallsOf(s.ID)) >= firewallsPerServer:
			return errTooManyFirewalls
		}
	}
	return nil
}

func startApplyFirewall(c *call, f *firewall, body struct {
	Targets []firewallTarget `json:"apply_to"`
}) (reply, error) {
	if err := f.checkTargets(c, body.Targets); err != nil {
		return failed(err)
	}
	return created(obj{"actions": c.applyToTargets(f, body.Targets)})
}

func (c *call) applyToTargets(f *firewall, targets []firewallTarget) []*action {
	return lists.Each(targets, func(t firewallTarget) *action {
		if t.isServer() {
			return c.applyToServer(f, t.Server.ID, true, nil)
		}
		f.Selectors = append(f.Selectors, t.Selector)
		return c.start(f.task("apply_firewall", 0, selectorTime, &applyFirewall{
			Firewall: f.ID, Selector: t.Selector.Selector,
		}))
	})
}

// applyToServer lists the server at once. A direct entry replaces a selector's match [live].
func (c *call) applyToServer(f *firewall, serverID int64, direct bool, queue *time.Time) *action {
	f.Servers.Set(serverID, direct)
	t := f.task("apply_firewall", serverID, applyTime, &applyFirewall{Firewall: f.ID, Server: serverID})
	t.queue = queue
	return c.start(t)
}

// applyFirewall concerns a server or a selector.
type applyFirewall struct {
	Firewall int64  `json:"firewall"`
	Server   int64  `json:"server,omitempty"`
	Selector string `json:"selector,omitempty"`
}

func (e *applyFirewall) apply(c *call) error {
	return c.Firewalls.change(e.Firewall, func(f *firewall) {
		if e.Server == 0 {
			c.matchAll(f)
		}
	})
}

func (e *applyFirewall) undo(c *call) { _ = (*removeFirewall)(e).apply(c) } // A firewall that is gone needs no undoing.

func startRemoveFirewall(c *call, f *firewall, body struct {
	Targets []firewallTarget `json:"remove_from"`
}) (reply, error) {
	if err := validTargets(body.Targets); err != nil {
		return failed(err)
	}
	for _, t := range body.Targets {
		switch id := t.Server.ID; {
		case !t.isServer():
			if f.selector(t.Selector.Selector) == nil {
				return failed(errNoSuchTarget)
			}
		case !f.covers(id) || !c.Servers.has(id):
			return failed(errNoSuchTarget) // [live]
		case !f.Servers.Get(id):
			return failed(refuse.Unprocessable( // [live]
				"firewall_managed_by_label_selector", "firewall is applied through a label selector",
			))
		}
	}
	return created(obj{"actions": lists.Each(body.Targets, func(t firewallTarget) *action {
		if t.isServer() {
			return c.start(f.task(
				"remove_firewall", t.Server.ID, removeTime, &removeFirewall{Firewall: f.ID, Server: t.Server.ID},
			))
		}
		return c.start(f.task("remove_firewall", 0, selectorTime, &removeFirewall{
			Firewall: f.ID, Selector: t.Selector.Selector,
		}))
	})})
}

type removeFirewall applyFirewall

func (e *removeFirewall) apply(c *call) error {
	return c.Firewalls.change(e.Firewall, func(f *firewall) {
		if e.Server == 0 {
			f.Selectors = lists.Without(f.Selectors, f.selector(e.Selector))
			c.matchAll(f)
			return
		}
		f.Servers.Delete(e.Server)
		if s := c.Servers.get(e.Server); s != nil {
			c.match(f, s) // A selector may want it still.
		}
	})
}

// matchSelectors is the background work after a server's labels changed.
type matchSelectors struct {
	Server int64 `json:"server"`
}

func (e *matchSelectors) apply(c *call) error {
	return c.Servers.change(e.Server, func(s *server) {
		for _, f := range c.Firewalls.all() {
			c.match(f, s)
		}
	})
}

func (c *call) matchAll(f *firewall) {
	for _, s := range c.Servers.rows {
		if !c.busy(s.ref(), "create_server") {
			c.match(f, s)
		}
	}
}

// match starts the action, asked for by nobody, that brings a server in line with the selectors [live].
func (c *call) match(f *firewall, s *server) {
	wanted := slices.ContainsFunc(f.Selectors, func(text *label.Text) bool { return text.Matches(s.Labels) })
	switch {
	case wanted && !f.covers(s.ID) && len(c.firewallsOf(s.ID)) < firewallsPerServer:
		// A full server is skipped silently [live].
		c.applyToServer(f, s.ID, false, nil)
	case !wanted && f.covers(s.ID) && !f.Servers.Get(s.ID) && !c.busyWith(s.ref(), f.ID, "remove_firewall"):
		c.start(f.task("remove_firewall", s.ID, removeTime, &removeFirewall{Firewall: f.ID, Server: s.ID}))
	}
}
