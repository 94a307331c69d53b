package hetzner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
)

// loader turns a capture into a project. It models what it can of each object, and an overlay keeps the rest.
type loader struct {
	*call
	capture *kernel.Capture
	notes   twin.Notes
	// afterwards is what needs every object and link to be in place.
	afterwards []func()
}

// Load implements [kernel.Loader]. An object comes after those that it uses.
func (w *world) Load(env *kernel.Env, capture *kernel.Capture) []string {
	ordered := *env
	ordered.Conditions = kernel.Conditions{Switches: map[string]bool{strictShuffle: false}}
	l := &loader{call: &call{world: w, env: &ordered}, capture: capture}
	l.loadCatalog()
	loadKind(l, sshKeys, l.sshKey)
	loadKind(l, images, l.ownImage)
	loadKind(l, placementGroups, func(b base, _ none) (*placementGroup, error) { return &placementGroup{base: b}, nil })
	loadKind(l, networks, l.network)
	loadKind(l, primaryIPs, l.primaryIP)
	loadKind(l, floatingIPs, l.floatingIP)
	loadKind(l, volumes, l.volume)
	loadKind(l, certificates, l.certificate)
	loadKind(l, firewalls, l.firewall)
	loadKind(l, servers, l.server)
	loadKind(l, balancers, l.balancer)
	loadKind(l, zones, l.zone)
	loadKind(l, storageBoxes, l.storageBox)
	l.completeCatalog()
	for _, finish := range l.afterwards {
		finish()
	}
	return l.notes.Sentences
}

// commonAnswer is what the answers of all kinds share.
type commonAnswer struct {
	ID         int64
	Name       string
	Labels     map[string]string
	Created    string
	Status     any
	Protection struct{ Delete bool }
}

// builder makes an object from its answer. It returns nil and no error for one that belongs elsewhere.
type builder[A any, T row] func(base, A) (T, error)

func loadKind[A any, T row](l *loader, k kind[T], build builder[A, T]) {
	loadList(l, k, l.capture.Lists["/"+k.plural], build)
}

func loadList[A any, T row](l *loader, k kind[T], answers []json.RawMessage, build builder[A, T]) {
	type item struct {
		commonAnswer
		raw json.RawMessage
	}
	items := lists.Each(answers, func(raw json.RawMessage) item {
		return item{decode[commonAnswer](l, k.noun, raw), raw}
	})
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(a.ID, b.ID) })
	for _, item := range items {
		if loadOne(l, k, item.commonAnswer, item.raw, build) {
			l.checkStatus(k.noun, item.commonAnswer)
		}
	}
}

func loadOne[A any, T row](l *loader, k kind[T], common commonAnswer, raw json.RawMessage, build builder[A, T]) bool {
	var elsewhere T
	if common.ID <= 0 || k.table(l.world).has(common.ID) {
		l.notes.Add("a %s named %q has no id of its own, so the twin lacks it", spoken(k.noun), common.Name)
		return false
	}
	l.LastID = max(l.LastID, common.ID)
	item, err := build(l.base(k.noun, common), decode[A](l, k.noun, raw))
	if err != nil {
		l.notes.Add("the twin lacks %s: %v", title(k.noun, common.ID, common.Name), err)
	}
	if err != nil || item == elsewhere {
		return false
	}
	k.table(l.world).add(item)
	l.overlay(k.noun, item, item.meta(), raw)
	return true
}

// decode reads all the fields that have the expected type.
func decode[A any](l *loader, noun string, raw json.RawMessage) (answer A) {
	if err := json.Unmarshal(raw, &answer); err != nil {
		field := "a field"
		if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is && mistyped.Field != "" {
			field = fmt.Sprintf("the field %q", mistyped.Field)
		}
		l.notes.Add("%s of a %s has an unexpected form, so it is only shown as it was read", field, spoken(noun))
	}
	return answer
}

func (l *loader) base(noun string, common commonAnswer) base {
	created, _ := time.Parse(time.RFC3339, common.Created) // The overlay keeps any other text.
	b := base{ID: common.ID, Name: common.Name, Created: created, Protected: common.Protection.Delete}
	b.Labels = l.labels(title(noun, b.ID, b.Name), common.Labels)
	return b
}

// labels leaves out those that the simulator would refuse, since stored data must open again.
func (l *loader) labels(owner string, live map[string]string) label.Set {
	valid := label.Set{}
	for _, key := range sortedKeys(live) {
		if label.IsValid(key, live[key]) {
			valid[key] = live[key]
		} else {
			l.notes.Add("the label %q of %s has a form that the twin shows, but neither matches nor accepts",
				key, owner)
		}
	}
	return valid
}

func (l *loader) overlay(noun string, item renderer, b *base, live json.RawMessage) {
	l.afterwards = append(l.afterwards, func() {
		b.Overlay = twin.Compare(item.render(l.call), live)
		if l.tableOf(noun) != nil { // The catalogue's fields never have an effect.
			l.notes.AddUnknown(spoken(noun), b.Overlay)
		}
	})
}

// restingStatuses are those that an object has while no work is under way.
var restingStatuses = []string{"running", "off", "available", "ok", "active"}

func (l *loader) checkStatus(noun string, common commonAnswer) {
	if status, isWord := common.Status.(string); isWord && !slices.Contains(restingStatuses, status) {
		l.notes.AddFrozen(title(noun, common.ID, common.Name), status)
	}
}

// dangling notes a link that the twin shows, but does not model.
func (l *loader) dangling(noun string, from base, toNoun string, to int64) {
	l.notes.Add("the link from %s to %s %d is shown as it was read, and has no effect",
		title(noun, from.ID, from.Name), spoken(toNoun), to)
}

// expectServer notes an object whose answer names a server that does not claim it.
func (l *loader) expectServer(noun string, b base, live int64, modelled *int64) {
	l.afterwards = append(l.afterwards, func() {
		if live != 0 && live != *modelled {
			l.dangling(noun, b, servers.noun, live)
		}
	})
}

func title(noun string, id int64, name string) string {
	if name == "" {
		return spoken(noun) + " " + decimal(id)
	}
	return fmt.Sprintf("%s %q", spoken(noun), name)
}
