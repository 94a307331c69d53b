package products

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
)

// Origins is what a twin knows of the live products besides their items.
type Origins struct {
	// Lacking holds the prefixes of the products that the contract lacks.
	Lacking []string `json:"lacking,omitempty"`
	// Versions are those on offer, by the title of an API.
	Versions map[string][]string `json:"versions,omitempty"`
	// Hostnames are those of the registries, by their names.
	Hostnames map[string]string `json:"hostnames,omitempty"`
}

// loader turns a capture into items. An overlay keeps what an item's properties cannot hold.
type loader struct {
	Scope
	capture  *kernel.Capture
	notes    twin.Notes
	readings []reading
}

// reading is one API's answer about an item. Two APIs may show the same.
type reading struct {
	endpoint
	as     *kind
	item   *item
	answer props
}

// Load takes over the products of a capture, once the Cloud API has its entities. It names what it cannot model.
func (s Scope) Load(capture *kernel.Capture) (notModelled []string) {
	l := &loader{Scope: s, capture: capture}
	s.IsTwin, s.Origins = true, Origins{Versions: map[string][]string{}, Hostnames: map[string]string{}}
	for _, e := range endpoints {
		l.loadAnswers(e)
		for i := range e.kinds {
			if k := &e.kinds[i]; k.parent == "" {
				l.loadCollection(e, k, nil, e.prefix+"/"+k.segment)
			}
		}
	}
	for _, r := range l.readings {
		if r.as.loaded != nil {
			r.as.loaded(l, r.item)
		}
		for _, address := range r.item.addresses() {
			s.Cloud.Reserve(address)
		}
	}
	for _, r := range l.readings { // An answer may follow from other items.
		l.keepOverlay(r)
	}
	return l.notes.Sentences
}

func (l *loader) loadAnswers(e endpoint) {
	if l.capture.Answers[e.prefix+lackingPath] != nil {
		l.Origins.Lacking = append(l.Origins.Lacking, e.prefix)
	}
	var versions props
	if json.Unmarshal(l.capture.Answers[e.prefix+versionsPath], &versions) == nil && versions.Has("data") {
		l.Origins.Versions[e.title] = lists.Each(versions.Children("data"), func(p props) string {
			return p.Str("name")
		})
	}
}

func (l *loader) loadCollection(e endpoint, k *kind, parent *item, path string) {
	for _, raw := range l.capture.Lists[path] {
		var answer props
		_ = json.Unmarshal(raw, &answer) // What is no object has no id.
		if k.idIn(answer) == "" {
			l.notes.Add("a %s has no id, so the twin lacks it", k.noun())
			continue
		}
		it := l.loadItem(e, k, parent, answer)
		for _, child := range k.children() {
			l.loadCollection(e, child, it, path+"/"+url.PathEscape(it.ID)+"/"+child.segment)
		}
	}
}

// idIn is what tells an answer from the others in its list.
func (k *kind) idIn(answer props) string {
	if k.byName {
		return answer.Str("properties." + k.nameField())
	}
	return answer.Str("id")
}

func (l *loader) loadItem(e endpoint, k *kind, parent *item, answer props) *item {
	p, metadata := k.storedFrom(answer), answer.Child("metadata")
	it := l.newItem(k.stored().name, parent, cmp.Or(answer.Str("id"), derivedID(k.idIn(answer))), p)
	if known := l.Items.Get(it.key()); known != nil {
		it, known.Props = known, p.With(known.Props) // The older API, which comes first, has the exact sizes.
	} else {
		it.Created, _ = time.Parse(time.RFC3339, metadata.Str("createdDate")) // The overlay keeps any other text.
		it.Modified, _ = time.Parse(time.RFC3339, metadata.Str("lastModifiedDate"))
		it.Born, it.Meta, it.Overlays = true, metadata.With(nil), map[string]twin.Overlay{}
		for _, name := range []string{e.stateField, e.messageField, "createdDate", "lastModifiedDate"} {
			delete(it.Meta, name)
		}
		l.insert(it)
		l.Cloud.Reserve(it.ID)
	}
	// An endpoint of the user's own may answer for every region, so the data center says more.
	home := l.Cloud.Location(it.Props.Str("connections.0.datacenterId"))
	it.Region = cmp.Or(wire.Metro(home), it.Region, e.region)
	if e.region == "" && k.methods != "" {
		it.Region = cmp.Or(it.Region, wire.Metro(p.Str("location")))
	}
	l.readings = append(l.readings, reading{e, k, it, answer})
	return it
}

// storedFrom gives the properties of an answer in the stored form, less what the model lacks.
func (k *kind) storedFrom(answer props) props {
	p := props(visible(k.fields, answer.Child("properties"))).With(nil)
	if k.toStored != nil {
		p = k.toStored(p)
	}
	if name := answer.Str("metadata.dnsName"); name != "" {
		p["dnsName"] = name
	}
	maps.DeleteFunc(p, func(_ string, value any) bool { return value == nil })
	return p
}

// keepOverlay leaves out links, which follow the endpoint.
func (l *loader) keepOverlay(r reading) {
	k, it, state := r.as, r.item, r.answer.Str("metadata."+r.stateField)
	is := func(phases ...phase) bool {
		return slices.ContainsFunc(phases, func(p phase) bool { return strings.EqualFold(r.states[p], state) })
	}
	answer := r.answer.With(nil)
	switch {
	case k.stateless || !it.isObject() || state == "" || is(ready):
	case is(creating, updating): // A provider would wait for it.
		answer.Child("metadata")[r.stateField] = r.states[ready]
		l.notes.Add("%s was at work when it was read, which the twin takes as done", it.spoken())
	default:
		l.notes.AddFrozen(it.spoken(), state)
	}
	overlay := twin.Compare(call{Scope: l.Scope, endpoint: r.endpoint}.modelled(k, it), answer)
	overlay = overlay.Without("href").Without("entities")
	if it.Overlays[k.name] = overlay; k.methods != "" {
		l.notes.AddUnknown(k.noun(), overlay["properties"].Within)
	}
}

func (it *item) spoken() string {
	return fmt.Sprintf("%s %q", it.kind().noun(), cmp.Or(it.name(), it.ID))
}

// builtInIf makes a hook that tells, in a twin, what the cloud made by itself.
func builtInIf(test func(*item) bool) func(*loader, *item) {
	return func(_ *loader, it *item) { it.BuiltIn = test(it) }
}
