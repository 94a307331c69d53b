package products

import (
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// touch marks an item whose facts may have changed.
func (s *Store) touch(it *item) { s.touched = append(s.touched, it) }

// TouchAll makes the next [Store.Observe] describe every item.
func (s *Store) TouchAll() { s.touched = s.everything() }

// Observe describes the items whose facts may have changed since it last did.
func (s *Store) Observe() (seen []kernel.Observation) {
	for _, it := range lists.Where(s.touched, (*item).isObject) {
		observation := kernel.Observation{Of: it.ref()}
		if s.Items.Get(it.key()) == it && it.Born {
			observation.Facts = []kernel.Facts{it.facts()}
		}
		seen = append(seen, observation)
	}
	s.touched = nil
	return seen
}

func (it *item) facts() kernel.Facts {
	k := it.kind()
	facts := kernel.Facts{
		Ref: it.ref(), Name: it.name(), Parent: it.parentRef(), Settings: map[string]string{},
		HoldsData: k.holdsData, Wipes: it.wipes, Boots: it.restarts,
		Running: it.Phase != deleting && (k.network != nil || k.serves != nil && k.serves(it)),
	}
	if k.guards != nil {
		facts.Guards = k.guards(it)
	}
	for _, to := range it.connections() {
		facts.Interfaces = append(facts.Interfaces, "in LAN "+to.lan+" of the data center "+to.datacenter)
	}
	for name, value := range it.settings() {
		if name != k.nameField() {
			facts.Settings[name] = wire.Text(value)
		}
	}
	addresses := it.addresses()
	if k.pointsTo != nil {
		addresses = k.pointsTo(it)
	}
	for _, address := range addresses {
		ip := wire.Range(address).Addr() // It is not valid for a DNS name.
		public := ip.IsValid() && !ip.IsPrivate()
		facts.Addresses = append(facts.Addresses, kernel.Address{Text: address, Public: public})
	}
	return facts
}

// countRestart notes an update that interrupts a cluster with no standby. Only the events show it. [assumed]
func (s Scope) countRestart(it *item) {
	alone := it.Undo.Num("instances")+it.Undo.Num("replicas") == 1
	if alone && slices.ContainsFunc(it.kind().restartsOn, change{next: it.Props, old: it.Undo}.changes) {
		it.restarts++
	}
}
