// Package products simulates IONOS's JSON APIs beside the Cloud API: databases, DNS, VPN and the rest.
//
// They share one shape: an object has properties, and a state that a client polls. So one mechanism serves
// them, and each product is a file with a table of its kinds. Rules name their sources as in package ionos.
package products

import (
	"slices"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/records"
	"github.com/settle/settle/internal/sim/twin"
)

type (
	props  = wire.Props
	object = wire.Object
)

// Store is what one contract holds in these products. The zero value is empty.
type Store struct {
	// Items are keyed by kind and id, after their parent's key.
	Items records.Map[string, *item] `json:"items"`
	// Members lists the keys of each kind, and of each kind below a parent, oldest first.
	Members records.Index        `json:"members"`
	Effects kernel.Queue[effect] `json:"effects"`
	// Locks are the LANs that a deleted item has not let go of yet.
	Locks []lock `json:"locks,omitempty"`
	// IsTwin lets writes name versions and properties that only the live APIs know.
	IsTwin  bool    `json:"is_twin,omitempty"`
	Origins Origins `json:"origins,omitzero"`

	touched []*item
}

// item is one object of a product.
type item struct {
	Kind   string `json:"kind"`
	ID     string `json:"id"`
	Parent string `json:"parent,omitempty"`
	// Region is the location whose host shows the item.
	Region string `json:"region,omitempty"`
	Props  props  `json:"props"`
	// Meta is its metadata besides state and times.
	Meta props `json:"meta"`
	// Secret is shown only by the answer that makes it.
	Secret string `json:"secret,omitempty"`
	// Picked names the properties whose values the cloud chose.
	Picked []string `json:"picked,omitempty"`
	// BuiltIn is set for what the cloud made by itself.
	BuiltIn bool `json:"built_in,omitempty"`
	// Supplied is set for a backup that is assumed to exist.
	Supplied bool `json:"supplied,omitempty"`

	Created  time.Time `json:"created"`
	Modified time.Time `json:"modified"`
	progress
	// Overlays hold what the live answers had beyond the model, in a twin, by the kind that they were read as.
	Overlays map[string]twin.Overlay `json:"overlays,omitempty"`

	// wipes and restarts serve the events, and need not be stored.
	wipes, restarts int
}

func (it *item) kind() *kind { return kinds[it.Kind] }
func (it *item) key() string { return it.Parent + "/" + it.Kind + "/" + it.ID }

func (it *item) name() string { return it.Props.Str(it.kind().nameField()) }

// CloudAPI is what the products need of the contract's Cloud API.
type CloudAPI interface {
	NewID() string
	NewPublicIP() string
	// Reserve keeps a twin from picking an id or an address that a live object has.
	Reserve(value string)
	// Location is that of a data center, or "" if there is none.
	Location(datacenterID string) string
	// LAN is the properties of a LAN, or nil.
	LAN(datacenterID, lanID string) wire.Props
	// ReservedIn is the location in which an address is reserved, or "".
	ReservedIn(ip string) string
	// Owns reports whether an address is reserved, or lies in the range of a data center.
	Owns(ip string) bool
	UsesCertificate(id string) bool
	// AddServer makes a server at once, from the body of a composite create, and returns its id.
	AddServer(datacenterID string, body wire.Props) (string, error)
	HasServer(datacenterID, id string) bool
	RemoveServer(datacenterID, id string, withVolumes bool)
}

// Scope is a store at one moment.
type Scope struct {
	*Store
	*kernel.Env
	Cloud CloudAPI
}

// all lists the items of a kind, wherever they are.
func (s *Store) all(kind string) []*item {
	return lists.Each(s.Members.Of(kind), s.Items.Get)
}

func (s *Store) below(parent *item, kind string) []*item { return s.all(parent.key() + "/" + kind) }

func (s *Store) find(kind, id string) *item { return s.Items.Get("/" + kind + "/" + id) }

func (s *Store) parentOf(it *item) *item { return s.Items.Get(it.Parent) }

// everything lists the items in the order of their kinds, so parents come first.
func (s *Store) everything() []*item { return slices.Concat(lists.Each(storedKinds, s.all)...) }

func (it *item) collections() []string {
	if it.Parent == "" {
		return []string{it.Kind}
	}
	return []string{it.Kind, it.Parent + "/" + it.Kind}
}

func (s *Store) insert(it *item) {
	s.Items.Set(it.key(), it)
	for _, collection := range it.collections() {
		s.Members.Join(collection, it.key())
	}
}

func (s Scope) newItem(kind string, parent *item, id string, p props) *item {
	it := &item{Kind: kind, ID: id, Props: p, Meta: props{}, Created: s.Now, Modified: s.Now}
	if parent != nil {
		it.Parent, it.Region = parent.key(), parent.Region
	}
	return it
}

// spawn adds an item that the cloud makes by itself. The parent may be nil.
func (s Scope) spawn(kind string, parent *item, p props) *item {
	it := s.newItem(kind, parent, s.Cloud.NewID(), p)
	it.BuiltIn, it.Born = true, true
	s.insert(it)
	return it
}

// provide adds an item that a client asked for along with its parent.
func (s Scope) provide(kind string, parent *item, p props) *item {
	it := s.spawn(kind, parent, p)
	it.BuiltIn = false
	s.touch(it)
	return it
}

// remove deletes an item with all that it contains. [assumed]
func (s Scope) remove(it *item) {
	if removed := it.kind().removed; removed != nil {
		removed(s, it)
	}
	for _, kind := range it.kind().children() {
		for _, child := range s.below(it, kind.name) {
			s.remove(child)
		}
	}
	s.lockLANs(it)
	s.touch(it)
	s.Items.Delete(it.key())
	for _, collection := range it.collections() {
		s.Members.Leave(collection, it.key())
	}
}
