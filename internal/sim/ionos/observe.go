package ionos

import (
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// observed is what a world keeps for its events. It is not stored.
type observed struct {
	touched []*entity
	// hosts counts the running servers that have an address, which follows its data center's path.
	// held is each server's share of that.
	hosts map[string]int
	held  map[string][]string
}

// touch marks an entity whose facts may have changed.
func (w *world) touch(e *entity) {
	if w.observed != nil && e != nil {
		w.observed.touched = append(w.observed.touched, e)
	}
}

// ObserveAll implements [kernel.Observable].
func (w *world) ObserveAll(env *kernel.Env) []kernel.Observation {
	w.observed = &observed{hosts: map[string]int{}, held: map[string][]string{}}
	for _, path := range w.Entities.Keys() {
		w.touch(w.Entities.Get(path))
	}
	w.Products.TouchAll()
	w.Storage.TouchAll()
	return w.ObserveTouched(env)
}

// ObserveTouched implements [kernel.Observable].
func (w *world) ObserveTouched(env *kernel.Env) (seen []kernel.Observation) {
	seen = append(w.Products.Observe(), w.Storage.Observe()...)
	if w.observed == nil || len(w.observed.touched) == 0 {
		return seen
	}
	s, done := scope{w, env}, map[string]bool{}
	var affected []*entity
	for i := 0; i < len(w.observed.touched); i++ { // The list grows.
		if e := w.observed.touched[i]; !done[e.Path] {
			done[e.Path], affected = true, append(affected, e)
			for _, dependant := range s.dependants(e) {
				w.touch(dependant)
			}
		}
	}
	w.observed.touched = nil
	for _, e := range affected {
		if !e.isObject() {
			continue
		}
		observation := kernel.Observation{Of: e.ref()}
		if now := w.Entities.Get(e.Path); now != nil && !now.Unborn {
			observation.Facts = []kernel.Facts{s.factsOf(now)}
		}
		seen = append(seen, observation)
	}
	return seen
}

// dependants are the entities whose facts follow from this one.
func (s scope) dependants(e *entity) []*entity {
	parent := s.Entities.Get(e.Parent)
	switch e.Kind {
	case "label", "firewall_rule", "network_load_balancer_rule", "application_load_balancer_rule":
		return []*entity{parent}
	case "nic":
		return append(s.holders(e, "load_balancer"), parent)
	case "security_group":
		return append(s.holders(e, "server"), s.holders(e, "nic")...)
	case "lan":
		return s.nicsIn(e)
	case "target_group":
		return s.members("application_load_balancer")
	case "server":
		if s.recountHosts(e) {
			return slices.Concat(lists.Each(balancerSegments, func(segment string) []*entity {
				return s.members(e.Parent + "/" + segment)
			})...)
		}
	}
	return nil
}

var balancerSegments = []string{"loadbalancers", "networkloadbalancers", "applicationloadbalancers"}

// recountHosts brings the count up to date with a server, and reports whether that changed it.
func (s scope) recountHosts(server *entity) bool {
	var now []string
	if s.Entities.Get(server.Path) == server && server.isRunning() {
		for _, nic := range s.born(server, "nics") {
			for _, ip := range slices.Concat(nic.Props.Strs("ips"), nic.Props.Strs("ipv6Ips")) {
				now = append(now, server.Parent+ip)
			}
		}
	}
	o := s.observed
	before := o.held[server.Path]
	for _, key := range before {
		if o.hosts[key]--; o.hosts[key] == 0 {
			delete(o.hosts, key)
		}
	}
	for _, key := range now {
		o.hosts[key]++
	}
	if o.held[server.Path] = now; now == nil {
		delete(o.held, server.Path)
	}
	return !slices.Equal(before, now)
}
