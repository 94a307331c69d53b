package hetzner

import (
	"maps"
	"slices"

	"github.com/settle/settle/internal/sim/kernel"
)

// watch makes the tables remember each object that is looked up, until the next observation.
// A write or an effect can change only those, and those that it names with [world.touch].
func (w *world) watch() {
	w.watching = true
	for _, noun := range nouns {
		w.tableOf(noun).watch()
	}
}

func (w *world) touch(objects ...ref) {
	for _, object := range objects {
		if t := w.tableOf(object.Type); t != nil {
			t.touch(object.ID)
		}
	}
}

// ObserveAll implements [kernel.Observable].
func (w *world) ObserveAll(env *kernel.Env) []kernel.Observation {
	w.watch()
	w.pools = nil
	for _, noun := range nouns {
		for _, id := range w.tableOf(noun).ids() {
			w.touch(ref{id, noun})
		}
	}
	return w.ObserveTouched(env)
}

// ObserveTouched implements [kernel.Observable].
func (w *world) ObserveTouched(env *kernel.Env) (seen []kernel.Observation) {
	if !w.watching {
		return nil
	}
	c, touched := &call{world: w, env: env}, map[string][]int64{}
	for _, noun := range nouns {
		touched[noun] = w.tableOf(noun).takeTouched()
	}
	w.watching = false
	for _, id := range distinct(touched[balancers.noun]) {
		touched[servers.noun] = append(touched[servers.noun], c.retarget(id)...)
	}
	for _, id := range distinct(touched[servers.noun]) {
		touched[balancers.noun] = append(touched[balancers.noun], c.repool(id)...)
	}
	for _, id := range touched[primaryIPs.noun] { // A load balancer's settings include their reverse DNS.
		if p := w.PrimaryIPs.get(id); p != nil && p.Assignee.Type == balancers.noun {
			touched[balancers.noun] = append(touched[balancers.noun], p.Assignee.ID)
		}
	}
	for _, noun := range nouns {
		for _, id := range distinct(touched[noun]) {
			seen = append(seen, kernel.Observation{Of: ref{id, noun}.common(), Facts: c.factsOf(ref{id, noun})})
		}
	}
	return seen
}

func distinct(ids []int64) []int64 { return slices.Compact(slices.Sorted(slices.Values(ids))) }

// pool is the servers behind a load balancer, kept so that one server's change costs no search of all.
type pool struct {
	// targets is what the pool was worked out from.
	targets string
	// reached holds the servers that a target names or matches, and running those that can serve.
	reached, running map[int64]bool
}

// retarget returns the servers that a change of a load balancer's targets may concern.
func (c *call) retarget(id int64) (concerned []int64) {
	b, known := c.Balancers.get(id), c.pools[id]
	if b != nil && known != nil && known.targets == b.targetsText() {
		return nil
	}
	if known != nil {
		concerned = slices.Collect(maps.Keys(known.reached))
		delete(c.pools, id)
	}
	if b == nil {
		return concerned
	}
	if c.pools == nil {
		c.pools = map[int64]*pool{}
	}
	c.pools[id] = &pool{targets: b.targetsText(), reached: map[int64]bool{}, running: map[int64]bool{}}
	for _, t := range b.Targets {
		if t.Type == "server" {
			concerned = append(concerned, t.Server.ID)
		} else if t.Selector != nil {
			for _, s := range c.Servers.rows {
				if t.reaches(s) {
					concerned = append(concerned, s.ID)
				}
			}
		}
	}
	return concerned
}

func (b *balancer) targetsText() string { return decimal(b.Network) + kernel.JSON(b.Targets) }

// repool brings the pools up to date with a server, and returns the load balancers that gained or lost it.
func (c *call) repool(id int64) (concerned []int64) {
	s := c.Servers.get(id)
	for balancerID, p := range c.pools {
		b, wasRunning := c.Balancers.get(balancerID), p.running[id]
		delete(p.reached, id)
		delete(p.running, id)
		for _, t := range b.Targets {
			if s == nil || !t.reaches(s) {
				continue
			}
			p.reached[id] = true
			if s.isUp(c) && (t.Server.IP.IsValid() || b.addressOf(c, s, t.Private).IsValid()) {
				p.running[id] = true
			}
		}
		if wasRunning != p.running[id] {
			concerned = append(concerned, balancerID)
		}
	}
	return concerned
}
