package ionos

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/buckets"
	"github.com/settle/settle/internal/sim/ionos/products"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/records"
	"github.com/settle/settle/internal/sim/twin"
)

// world is one contract.
type world struct {
	// Entities are keyed by their URL path.
	Entities records.Map[string, *entity] `json:"entities"`
	// Members lists the paths in each collection, oldest first. The name of a kind
	// is a collection too, of all its entities.
	Members records.Index `json:"members"`
	// Ghosts are deleted entities that can still be read.
	Ghosts map[string]*entity `json:"ghosts"`

	Requests records.Map[string, *request] `json:"requests"`
	// Log orders the requests, and Queues holds the unfinished ones of each queue.
	Log     records.List[string] `json:"log"`
	Queues  records.Index        `json:"lines"`
	Effects kernel.Queue[effect] `json:"effects"`

	Reads  kernel.Bucket `json:"reads"`
	Writes kernel.Bucket `json:"writes"`
	// Serial numbers whatever must not repeat, such as addresses.
	Serial uint32 `json:"serial"`
	// Origins is set in a twin.
	Origins origins `json:"origins,omitzero"`
	// Products holds the objects of the other JSON APIs.
	Products products.Store `json:"products,omitzero"`
	// Storage holds the buckets.
	Storage buckets.Store `json:"storage,omitzero"`

	observed *observed
}

// entity is one object of the API.
type entity struct {
	Kind   string `json:"kind"`
	ID     string `json:"id"`
	Path   string `json:"path"`
	Parent string `json:"parent,omitempty"`
	Props  props  `json:"props"`
	// Picked names the properties whose values the cloud chose.
	Picked []string `json:"picked,omitempty"`
	// In lists the collections that hold the entity.
	In []string `json:"in"`

	Created  time.Time `json:"created"`
	Modified time.Time `json:"modified"`
	// Unborn is set until the request that creates the entity is done.
	Unborn  bool `json:"unborn,omitempty"`
	Pending int  `json:"pending,omitempty"`
	// State overrides metadata.state.
	State string `json:"state,omitempty"`
	// Until LagsUntil, readers see Stale, or nothing at all if that is nil.
	Stale     props     `json:"stale,omitempty"`
	LagsUntil time.Time `json:"lags_until,omitzero"`
	// HeldUntil is when a past user of the entity has really let go of it.
	HeldUntil time.Time `json:"held_until,omitzero"`
	// Overlay is what the live entity's answer had beyond the model, in a twin.
	Overlay twin.Overlay `json:"overlay,omitempty"`

	// boots and wipes serve the events, and need not be stored.
	boots, wipes int
}

func (e *entity) kind() *kind  { return kinds[e.Kind] }
func (e *entity) name() string { return e.Props.Str("name") }

// datacenterPath is empty for what lies outside the data centers.
func (e *entity) datacenterPath() string {
	parts := strings.SplitN(e.Path, "/", 4)
	if len(parts) < 3 || parts[1] != "datacenters" {
		return ""
	}
	return strings.Join(parts[:3], "/")
}

// scope is a world at one moment.
type scope struct {
	*world
	*kernel.Env
}

func (s scope) find(path string) *entity {
	if e := s.Entities.Get(path); e != nil {
		return e
	}
	if e := catalogue().Entities.Get(path); e != nil && s.Members.Of(e.Kind) == nil { // A twin has its own catalogue.
		return e
	}
	return nil
}

func (s scope) members(collection string) []*entity {
	paths := s.Members.Of(collection)
	if paths == nil {
		paths = catalogue().Members.Of(collection)
	}
	return lists.Each(paths, s.find)
}

func (s scope) below(e *entity, segment string) []*entity { return s.members(e.Path + "/" + segment) }

func (s scope) datacenterOf(e *entity) *entity { return s.find(e.datacenterPath()) }

func (s scope) locationOf(e *entity) string { return s.datacenterOf(e).Props.Str("location") }

func (s scope) ownerOf(collection string) *entity {
	return s.Entities.Get(collection[:max(strings.LastIndex(collection, "/"), 0)])
}

// holders are the entities of a kind that refer to e from one of their collections.
func (s scope) holders(e *entity, kind string) []*entity {
	var found []*entity
	for _, collection := range e.In {
		if owner := s.ownerOf(collection); owner != nil && owner.Kind == kind {
			found = append(found, owner)
		}
	}
	return found
}

func (s scope) visible(e *entity) bool {
	switch {
	case e == nil:
		return false
	case e.Unborn: // A new object may answer 404 until its request is done. [report]
		return e.kind().style != queued || !s.Strict(hiddenUntilDone)
	default:
		return e.Stale != nil || !s.Now.Before(e.LagsUntil)
	}
}

func (s scope) insert(kind string, parent *entity, collection, id string, p props) *entity {
	e := &entity{
		Kind: kind, ID: id, Path: collection + "/" + id, Parent: parent.Path, Props: p, Created: s.Now, Modified: s.Now,
	}
	s.Entities.Set(e.Path, e)
	delete(s.Ghosts, e.Path)
	s.join(collection, e)
	s.join(kind, e)
	return e
}

// spawn adds an entity that the cloud makes by itself.
func (s scope) spawn(parent *entity, segment, id string, p props) *entity {
	r, _ := parent.kind().relation(segment)
	e := s.insert(r.kind, parent, parent.Path+"/"+segment, id, p)
	s.commit(change{scope: s, entity: e, next: p, sent: p})
	return e
}

// commit stores the outcome of a create or an update.
func (s scope) commit(c change) {
	s.touch(c.entity)
	c.Picked = slices.DeleteFunc(c.Picked, c.changes)
	c.Props, c.Unborn, c.Modified = c.next, false, s.Now
	if settle := c.kind().settle; settle != nil {
		settle(c)
	}
	fillDefaults(c.kind().fields, c.next)
}

func (s scope) join(collection string, e *entity) {
	own := s.Entities.Get(e.Path) != nil
	if own && slices.Contains(e.In, collection) || !own && slices.Contains(s.Members.Of(collection), e.Path) {
		return
	}
	s.Members.Join(collection, e.Path)
	if own { // The catalogue is shared and never written.
		e.In = append(e.In, collection)
	}
}

func (s scope) leave(collection string, e *entity) {
	s.Members.Leave(collection, e.Path)
	if s.Entities.Get(e.Path) != nil {
		e.In = lists.Without(e.In, collection)
	}
}

// remove deletes an entity with all that it contains, and every reference to it. [report]
func (s scope) remove(e *entity) {
	if s.Entities.Get(e.Path) != e {
		return
	}
	s.touch(e)
	if removed := e.kind().removed; removed != nil && !e.Unborn {
		removed(s, e)
	}
	for _, r := range e.kind().relations {
		for _, member := range s.below(e, r.segment) {
			if r.home == nil {
				s.remove(member)
			} else {
				s.leave(e.Path+"/"+r.segment, member)
			}
		}
	}
	for _, collection := range e.In {
		if owner := s.ownerOf(collection); owner != nil && owner.Path != e.Parent {
			s.touch(owner)
		}
		s.leave(collection, e)
	}
	s.Entities.Delete(e.Path)
	s.dropShares(e)
}

// untaken picks until it has a value that no entity of a twin came with.
func (s scope) untaken(pick func() string) string {
	value := pick()
	for tries := len(s.Origins.Taken); tries > 0 && s.Origins.Taken[value]; tries-- {
		value = pick()
	}
	return value
}

func (s scope) newID() string { return s.untaken(s.randomID) }

func (s scope) randomID() string {
	var id uuid.UUID
	binary.BigEndian.PutUint64(id[:8], s.Rand.Uint64())
	binary.BigEndian.PutUint64(id[8:], s.Rand.Uint64())
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return id.String()
}

func (s scope) serial() uint32 {
	s.Serial++
	return s.Serial + uint32(s.otherPicks(1<<15))
}

// otherPicks is how far to count on, where the options ask for other picks than the usual ones.
func (s scope) otherPicks(distance int) int {
	if s.OtherPicks() {
		return distance
	}
	return 0
}
