package ionos

import (
	"slices"
	"time"

	"github.com/settle/settle/internal/sim/ionos/wire"
)

// style is how writes to a kind take effect.
type style int

const (
	queued   style = iota // 202, a Location and an entry in the request log [spec]
	stateful              // 202 and no request: metadata.state tells the progress [spec]
	atOnce                // done within the answer [spec]
)

// kind describes one noun of the API.
type kind struct {
	name, apiType string
	fields        []field
	relations     []relation
	style         style
	// methods are the writes that a single entity takes.
	methods   string
	stateless bool
	// takes is the least time that a create needs at speed 1; the most is twice that.
	takes   time.Duration
	actions map[string]action
	// extras are further things to read below an entity.
	extras map[string]func(scope, *entity) object

	// id picks the id of a new entity. The default is a UUID.
	id func(change) string
	// check refuses what is wrong in itself; admit, what the cloud's state rules out.
	check, admit func(change) *refusal
	// accept runs when a create is accepted; settle, when a create or update is done.
	accept, settle func(change)
	// release may refuse a delete; removed runs as the entity goes.
	release func(scope, *entity) *refusal
	removed func(scope, *entity)
	// derive adds the properties that follow from other entities.
	derive func(scope, *entity, props)
}

// change is a create or an update as a kind's hooks see it.
type change struct {
	scope
	*entity
	// next is the outcome, sent what the client asked for, and old is nil for a create.
	next, sent, old props
}

func (c change) creating() bool { return c.old == nil }

func (c change) changes(name string) bool { return wire.Text(c.next[name]) != wire.Text(c.old[name]) }

// pick lets the cloud choose a property that the client left open.
func (c change) pick(name string, choose func() any) {
	if c.next.Has(name) {
		return
	}
	c.next[name] = choose()
	if !slices.Contains(c.Picked, name) {
		c.Picked = append(c.Picked, name)
	}
}

// action is a POST below an entity that creates nothing there.
type action struct {
	admit func(scope, *entity, props) *refusal
	apply func(scope, *entity, props)
}

// relation is a collection below an entity, or at the root.
type relation struct {
	segment, kind string
	// home, for a collection of references, is where the entities themselves live.
	home func(owner *entity) string
	// list, if set, computes the members, and makes the collection read-only.
	list func(scope, *entity) []*entity
	// unlisted collections are not among an entity's "entities".
	unlisted bool
	// whole collections are written by one PUT of all ids.
	whole bool
	// page holds the default and the largest page size.
	page [2]int
	// admit may refuse a new reference, and release the removal of one.
	admit, release func(s scope, owner, member *entity) *refusal
	// changed runs after a reference is added or removed.
	changed func(s scope, owner, member *entity)
}

const (
	allMethods = "PATCH PUT DELETE"
	putMethods = "PUT DELETE"
)

var (
	kinds = map[string]*kind{}
	root  = &entity{Kind: "root"}
)

// Filled here, not where it is declared, because hooks look kinds up.
func init() {
	rootKind := kind{name: root.Kind, relations: []relation{
		{segment: "datacenters", kind: "datacenter"},
		{segment: "ipblocks", kind: "ipblock", page: [2]int{100, 1000}},         // [spec]
		{segment: "targetgroups", kind: "target_group", page: [2]int{100, 200}}, // [spec]
		{segment: "um/users", kind: "user", page: [2]int{100, 100}},             // [spec]
		{segment: "um/groups", kind: "group"},
		{segment: "snapshots", kind: "snapshot"},
		{segment: "pccs", kind: "cross_connect"},
		{segment: "backupunits", kind: "backup_unit"},
		{segment: "k8s", kind: "k8s_cluster"},
		{segment: "images", kind: "image"},
		{segment: "templates", kind: "template"},
		{segment: "locations", kind: "location"},
	}}
	for _, k := range slices.Concat(
		[]kind{rootKind, datacenterKind(), labelKind(), serverKind(), gpuKind(), volumeKind(), snapshotKind()},
		[]kind{lanKind(), crossConnectKind(), nicKind(), flowLogKind(), ipBlockKind()},
		firewallKinds(), natKinds(), balancerKinds(), kubernetesKinds(), accountKinds(), catalogueKinds(),
	) {
		kinds[k.name] = &k
	}
}

func (k *kind) relation(segment string) (relation, bool) {
	at := slices.IndexFunc(k.relations, func(r relation) bool { return r.segment == segment })
	if at < 0 {
		return relation{}, false
	}
	return k.relations[at], true
}

func at(collection string) func(*entity) string {
	return func(*entity) string { return collection }
}

func inDatacenter(segment string) func(*entity) string {
	return func(owner *entity) string { return owner.datacenterPath() + "/" + segment }
}
