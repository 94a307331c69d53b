package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/tfkit"
)

// choose marks what is not to be written.
func (p *project) choose(options Options) error {
	if options.Within != nil {
		container, err := p.container(*options.Within)
		if err != nil {
			return err
		}
		p.keepOnly(func(o *object) bool {
			return o == container || slices.ContainsFunc(o.links, func(l link) bool { return l.to == container })
		})
	}
	if options.Selector != nil {
		p.keepOnly(func(o *object) bool {
			_, labelled := o.Object["labels"]
			return labelled && options.Selector(o.StringMap("labels"))
		})
	}
	p.leaveOutControlled()
	p.leaveOutManaged(options.Managed)
	return nil
}

func (p *project) container(wanted Container) (*object, error) {
	found, ok := p.find([]string{wanted.Type}, wanted.NameOrID, nowhere)
	if ok && found.declared.Type == wanted.Type {
		return found.object, nil
	}
	var choices []string
	for _, o := range p.objects {
		if o.declared.Type == wanted.Type {
			choices = append(choices, fmt.Sprintf("\n  %s  %q", o.ImportID, o.Name))
		}
	}
	return nil, fmt.Errorf("%q is not the name or id of exactly one %s. There are %d:%s",
		wanted.NameOrID, wanted.Type, len(choices), strings.Join(choices, ""))
}

// keepOnly keeps the objects that pass a test, and those whose parents are all kept.
func (p *project) keepOnly(test func(*object) bool) {
	var kept func(*object) bool
	kept = func(o *object) bool {
		parents := o.parents()
		return test(o) || len(parents) > 0 && len(lists.Where(parents, kept)) == len(parents)
	}
	for _, o := range p.objects {
		o.deselected = o.deselected || !kept(o)
	}
}

// leaveOutControlled leaves out what another object makes by itself, and the parts of all that is left out.
func (p *project) leaveOutControlled() {
	for _, o := range p.objects {
		for _, named := range o.Controls {
			if found, ok := p.find(named.Types, named.ID, nowhere); ok && !o.Repeated {
				found.LeftOut = "managed by an " + o.declared.Type
			}
		}
	}
	var reason func(*object) string
	reason = func(o *object) string { return cmp.Or(o.LeftOut, cmp.Or(lists.Each(o.parents(), reason)...)) }
	for _, o := range p.objects {
		o.LeftOut = reason(o)
	}
}

// managed is what a state holds.
type managed struct {
	keys map[key]bool
	// ids holds the ids that are unique across types, so that it does not matter which type holds the object.
	ids map[string]bool
	// links holds the pairs of objects of which the first one's state refers to the second.
	links map[[2]*object]bool
}

func (p *project) leaveOutManaged(instances []engine.Instance) {
	if len(instances) == 0 {
		return
	}
	state := managed{map[key]bool{}, map[string]bool{}, map[[2]*object]bool{}}
	for _, instance := range instances {
		p.hold(state, instance)
	}
	for _, o := range p.objects {
		if o.isWritten() && (state.keys[p.keyOf(o.declared, o.Object)] || state.holdsID(o) || state.holdsInline(o)) {
			o.LeftOut = "already in the state"
		}
	}
}

func (p *project) hold(state managed, instance engine.Instance) {
	declared, _ := providers.Resource(instance.Type)
	written, _ := providers.Resource(writtenAs(instance.Type))
	if written.ImportID == nil {
		return
	}
	state.keys[p.keyOf(&written, instance.Values)] = true
	for _, attribute := range append(lists.Among(declared.Identity, []string{"id"}), declared.Owned...) {
		visit(instance.Values, tfkit.Path{attribute}, nowhere, func(id string, _ surroundings) {
			state.ids[id] = uuid.Validate(id) == nil
		})
	}
	if holder, ok := p.find([]string{instance.Type}, instance.Text("id"), instance.Text); ok {
		for _, l := range p.linksOf(&declared, instance.Values) {
			state.links[[2]*object{holder.object, l.to}] = true
		}
	}
}

// keyOf is an import id in which every reference is an id, whichever way it was spelled.
func (p *project) keyOf(declared *tfkit.Declaration, values map[string]any) key {
	around := func(name string) string { return text(values[name]) }
	return key{typeName: declared.Type, value: declared.ImportID(func(name string) string {
		if found, ok := p.find(typesOf(declared, name), around(name), around); ok && found.form == "%s.name" {
			return text(found.Object["id"])
		}
		return around(name)
	})}
}

func (m managed) holdsID(o *object) bool {
	return slices.Contains(o.declared.Identity, "id") && m.ids[text(o.Object["id"])]
}

// holdsInline reports whether an object is only a link between two others, one of which shows it in the state.
func (m managed) holdsInline(o *object) bool {
	if _, named := o.Object["name"]; named || len(o.links) < 2 {
		return false
	}
	ends := lists.Each(o.links, func(l link) *object { return l.to })
	from := cmp.Or(cmp.Or(o.parents()...), ends[0])
	return !slices.ContainsFunc(lists.Without(ends, from), func(to *object) bool {
		return !m.links[[2]*object{from, to}] && !m.links[[2]*object{to, from}]
	})
}

func (p *project) omissions(sources []source) (all []Omission) {
	counts := map[Omission]int{}
	for _, o := range p.objects {
		if o.LeftOut != "" && !o.deselected && !o.Repeated {
			counts[Omission{Type: o.declared.Type, Reason: o.LeftOut}]++
		}
		for _, typeName := range o.Unimportable {
			if o.isWritten() {
				counts[Omission{Type: typeName, Reason: "it has no import, so add it by hand for " + o.address()}]++
			}
		}
	}
	for _, from := range sources {
		for _, declared := range from.Resources() {
			holders := typesOf(&declared, parentAttribute(&declared))
			if declared.Content && slices.ContainsFunc(p.objects, func(o *object) bool {
				return o.isWritten() && slices.Contains(holders, o.declared.Type)
			}) {
				counts[Omission{Type: declared.Type, Reason: "contents are data, and are not read"}] = 0
			}
		}
	}
	for omission, count := range counts {
		omission.Count = count
		all = append(all, omission)
	}
	slices.SortFunc(all, func(a, b Omission) int {
		return cmp.Or(strings.Compare(a.Type, b.Type), strings.Compare(a.Reason, b.Reason))
	})
	return all
}
