package rehearse

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// Moment is the cloud and the state, before or after an apply.
type Moment struct {
	Projects []kernel.Project
	State    *engine.State
}

// inventory ties the objects of a moment to the resources that manage them.
type inventory struct {
	objects map[kernel.Ref]kernel.Object
	// byID holds the instances by their id, and byAddress by their address.
	byID      map[string][]engine.Instance
	byAddress map[string]engine.Instance
	// holders are the objects that link to one, such as the server of a disk.
	holders map[kernel.Ref][]kernel.Ref
	// managed is the object of each resource that has one of its own.
	managed map[string]kernel.Ref
}

func (m Moment) inventory() *inventory {
	in := &inventory{
		objects:   map[kernel.Ref]kernel.Object{},
		byID:      map[string][]engine.Instance{},
		byAddress: map[string]engine.Instance{},
		holders:   map[kernel.Ref][]kernel.Ref{},
		managed:   map[string]kernel.Ref{},
	}
	for _, instance := range m.State.Served() {
		in.byAddress[instance.Address] = instance
		// Some ids count only within a data center.
		ids := []string{instance.Text("id"), instance.Text("datacenter_id") + "/" + instance.Text("id")}
		if instance.Text("bucket") != "" { // What is in a bucket has only its key.
			ids = []string{instance.Text("bucket") + "/" + instance.Text("key")}
		}
		if cluster := instance.Text("cluster_id"); cluster != "" { // Its users and databases go by name.
			ids = append(ids, cluster+"/"+cmp.Or(instance.Text("username"), instance.Text("name")))
		}
		for _, id := range ids {
			in.byID[id] = append(in.byID[id], instance)
		}
	}
	for _, object := range kernel.Objects(m.Projects) {
		in.objects[object.Ref()] = object
		for _, link := range object.Links {
			in.holders[link] = append(in.holders[link], object.Ref())
		}
		if address := in.manager(object.Ref()); address != "" {
			in.managed[address] = object.Ref()
		}
	}
	return in
}

// manager is the resource whose own object this is, or "". Hetzner's ids are unique only within a kind,
// and an attachment has the id of what it attaches, so a type that is named after the kind comes first.
func (in *inventory) manager(object kernel.Ref) string {
	candidates := in.byID[object.ID]
	for _, instance := range candidates {
		if strings.HasSuffix(instance.Type, "_"+object.Kind) || instance.Text("bucket") != "" {
			return instance.Address
		}
	}
	for _, instance := range candidates {
		if name := in.objects[object].Name; name == instance.Text("name") || name == instance.Text("description") {
			return instance.Address
		}
	}
	return ""
}

// madeWithServer are the kinds that a server may bring along, with no resource of their own.
var madeWithServer = []string{"primary_ip", "volume", "image"}

// owner is the resource that answers for an object: its manager, or that of what it is a
// part of. It is "" for an unmanaged one.
func (in *inventory) owner(ref kernel.Ref) string {
	if address := cmp.Or(in.manager(ref), in.scaler(ref)); address != "" {
		return address
	}
	object := in.objects[ref]
	if slices.Contains(madeWithServer, ref.Kind) {
		for _, holder := range slices.Concat(object.Links, in.holders[ref]) {
			if address := in.manager(
				holder); address != "" &&
				mentions(in.byAddress[address], ref.ID, object.Addresses) {
				return address
			}
		}
	}
	// Whoever has a data center, a cluster or a zone does not thereby have all that others put in it.
	if object.Parent == nil || object.Parent.Kind == "datacenter" {
		return ""
	}
	address := in.owner(*object.Parent)
	if object.Tenant && (object.Name == "" || !mentions(in.byAddress[address], object.Name, nil)) {
		return ""
	}
	return address
}

// scaler is the resource of the autoscaling group that made a server or its disk, or "".
func (in *inventory) scaler(ref kernel.Ref) string {
	for _, holder := range in.holders[ref] {
		switch {
		case holder.Kind == "autoscaling_group":
			return in.manager(holder)
		case holder.Kind == "server" && ref.Kind == "volume":
			return in.scaler(holder)
		}
	}
	return ""
}

// mentions reports whether any of an instance's values is an id or one of some addresses.
func mentions(instance engine.Instance, id string, addresses []string) bool {
	return slices.ContainsFunc(instance.TextsAt(), func(leaf string) bool {
		return leaf == id || slices.Contains(addresses, leaf)
	})
}

// blame finds the resource whose work sent a write.
type blame struct {
	before, after *inventory
	work          *Work
	// naming holds, by an id, the resources at work that name it.
	naming map[string]map[string]bool
}

func newBlame(before, after *inventory, work *Work) *blame {
	b := &blame{before, after, work, map[string]map[string]bool{}}
	for address := range work.operations {
		for _, in := range []*inventory{before, after} {
			for _, leaf := range in.byAddress[address].TextsAt() {
				if b.naming[leaf] == nil {
					b.naming[leaf] = map[string]bool{}
				}
				b.naming[leaf][address] = true
			}
		}
	}
	return b
}

// of picks, among the resources that have to do with the write's target, the one that was at work when it was sent.
func (b *blame) of(event kernel.Event) string {
	target := event.Cause.Target
	owner := cmp.Or(b.before.owner(target), b.after.owner(target))
	candidates := slices.Concat([]string{owner}, slices.Sorted(maps.Keys(b.naming[target.ID])))
	if ofPart := lists.Where(candidates, func(address string) bool {
		typeName := cmp.Or(b.before.byAddress[address].Type, b.after.byAddress[address].Type)
		return event.Cause.Part != "" && strings.HasSuffix(typeName, "_"+event.Cause.Part)
	}); len(ofPart) > 0 {
		candidates = ofPart
	}
	return slices.MinFunc(candidates, func(x, y string) int {
		return cmp.Compare(b.work.distance(x, event.Cause.Time), b.work.distance(y, event.Cause.Time))
	})
}

func titleOf(kind, name, id string) string {
	if name == "" {
		return strings.ReplaceAll(kind, "_", " ") + " " + id
	}
	return fmt.Sprintf("%s %q", strings.ReplaceAll(kind, "_", " "), name)
}
