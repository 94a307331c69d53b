package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/tfkit"
)

// project is all live objects, and the ways to find one from a value.
type project struct {
	objects []*object
	// named holds objects by their id, name and identity, and owned the children that are part of another resource.
	named map[key][]target
	owned map[string]target
	// addresses holds what the cloud has assigned, and rangeSizes the lengths of the ranges among that.
	addresses  map[key][]target
	rangeSizes []int
}

// key is a value within a type. Scope is the id of a parent, for values that are unique only there, as a LAN's id is.
type key struct{ typeName, value, scope string }

// target is a value of an object. Form makes the expression for it from the object's address.
type target struct {
	*object
	form string
}

func (t target) expression() string { return fmt.Sprintf(t.form, t.address()) }

// link is a reference of an argument.
type link struct {
	to               *object
	required, nested bool
}

func newProject(objects []*object, managed []engine.Instance) *project {
	p := &project{
		objects: objects, named: map[key][]target{}, owned: map[string]target{}, addresses: map[key][]target{},
	}
	for _, o := range objects {
		for _, attribute := range o.namingAttributes() {
			if typesOf(o.declared, attribute) == nil {
				p.index(p.named, o.declared.Type, text(o.Object[attribute]), target{o, "%s." + attribute})
			}
		}
		for _, attribute := range o.declared.Owned {
			maps.Copy(p.owned, targetsIn(o, attribute))
		}
	}
	for _, o := range objects {
		if _, owned := p.owned[text(o.Object["id"])]; owned && slices.Contains(o.declared.Identity, "id") {
			o.Repeated = true
		}
	}
	for _, o := range objects {
		p.chooseTwin(o, managed)
	}
	for _, o := range objects {
		o.links = p.linksOf(o.declared, o.Object)
	}
	return p
}

// namingAttributes are those by which others refer to an object. An id that repeats the name is passed over:
// the official provider plans a bucket's as unknown after an import, which would replace all that refers to it.
func (o *object) namingAttributes() []string {
	names := append([]string{"name"}, lists.Without(o.declared.Identity, "id", "name")...)
	if text(o.Object["id"]) == text(o.Object["name"]) {
		return names
	}
	return append([]string{"id"}, names...)
}

// chooseTwin settles which of two types stands for an object that both show. A state's choice counts.
func (p *project) chooseTwin(o *object, managed []engine.Instance) {
	id := text(o.Object["id"])
	for _, twin := range p.named[key{o.declared.Twin, id, ""}] {
		written, other := twin.object, o
		held := lists.First(managed, func(i engine.Instance) bool { return i.Text("id") == id })
		if held.Type == o.declared.Type || o.Preferred && held.Type != o.declared.Twin {
			written, other = other, written
		}
		other.Repeated, p.owned[id] = true, target{written, "%s.id"}
	}
}

// index files a value, also under the object's parent.
func (p *project) index(into map[key][]target, typeName, value string, t target) {
	if value == "" {
		return
	}
	for _, scope := range slices.Compact([]string{"", text(t.Object[parentAttribute(t.declared)])}) {
		into[key{typeName, value, scope}] = append(into[key{typeName, value, scope}], t)
	}
}

// parentAttribute is the outermost reference in a type's identity, or "".
func parentAttribute(declared *tfkit.Declaration) string {
	return lists.First(declared.Identity, func(name string) bool { return typesOf(declared, name) != nil })
}

// typesOf returns what a top-level attribute refers to.
func typesOf(declared *tfkit.Declaration, attribute string) []string {
	return lists.First(declared.References, func(r tfkit.Reference) bool {
		return len(r.Path) == 1 && r.Path[0] == attribute
	}).Types
}

// targetsIn returns the values of an attribute. Those of a collection are sorted, since the APIs' order changes.
func targetsIn(o *object, attribute string) map[string]target {
	if value := text(o.Object[attribute]); value != "" {
		return map[string]target{value: {o, "%s." + attribute}}
	}
	values, targets := slices.Sorted(slices.Values(o.Strings(attribute))), map[string]target{}
	for i, value := range values {
		if targets[value] = (target{o, fmt.Sprintf("sort(%%s.%s)[%d]", attribute, i)}); len(values) == 1 {
			targets[value] = target{o, "one(%s." + attribute + ")"}
		}
	}
	return targets
}

// surroundings gives the values of the attributes around a reference, nearest first.
type surroundings func(attribute string) string

// lookUp returns the targets for a value, within the parent that the surroundings name.
func lookUp(index map[key][]target, typeName, value string, around surroundings) []target {
	all := index[key{typeName, value, ""}]
	if len(all) == 0 {
		return nil
	}
	if scope := around(parentAttribute(all[0].declared)); scope != "" {
		return index[key{typeName, value, scope}]
	}
	return all
}

// find returns the one object that a value names.
func (p *project) find(types []string, value string, around surroundings) (target, bool) {
	if owner, owned := p.owned[value]; owned {
		return owner, true
	}
	for _, typeName := range types {
		if found := lookUp(p.named, writtenAs(typeName), value, around); len(found) > 0 {
			// An id counts before a name.
			byID := lists.Where(found, func(t target) bool { return text(t.Object["id"]) == value })
			if len(byID) > 0 {
				found = byID
			}
			return found[0], found[0].object == found[len(found)-1].object
		}
	}
	return target{}, false
}

// writtenAs is the type that a type's objects are exported as.
func writtenAs(typeName string) string {
	declared, _ := providers.Resource(typeName)
	return cmp.Or(declared.ExportedAs, typeName)
}

// linksOf follows the references in an object's values, which may also be those of a state file.
func (p *project) linksOf(declared *tfkit.Declaration, values map[string]any) (links []link) {
	for _, reference := range declared.References {
		visit(values, reference.Path, nowhere, func(value string, around surroundings) {
			if found, ok := p.find(reference.Types, value, around); ok {
				links = append(links, link{found.object, reference.Required, len(reference.Path) > 1})
			}
		})
	}
	return links
}

func nowhere(string) string { return "" }

// visit calls found for each value at a path.
func visit(value any, path tfkit.Path, outer surroundings, found func(string, surroundings)) {
	switch value := value.(type) {
	case []any:
		for _, member := range value {
			visit(member, path, outer, found)
		}
	case tfkit.Object:
		visit(map[string]any(value), path, outer, found)
	case map[string]any:
		if len(path) > 0 {
			around := func(name string) string { return cmp.Or(text(value[name]), outer(name)) }
			visit(value[path[0]], path[1:], around, found)
		}
	default:
		if text(value) != "" {
			found(text(value), outer)
		}
	}
}

// text is a string or a whole number as text, and "" for all else.
func text(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case json.Number:
		return value.String()
	case int64:
		return strconv.FormatInt(value, 10)
	default:
		return ""
	}
}

// parents are the objects without which this one cannot be.
func (o *object) parents() (parents []*object) {
	for _, l := range o.links {
		if l.required && !l.nested && l.to != o && !slices.Contains(parents, l.to) {
			parents = append(parents, l.to)
		}
	}
	if _, named := o.Object["name"]; parents == nil && !named && len(o.links) == 1 && o.declared.IsLink {
		return []*object{o.links[0].to} // One of several optional arguments names its owner.
	}
	return parents
}
