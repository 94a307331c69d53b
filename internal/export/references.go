package export

import (
	"cmp"
	"maps"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// expression is HCL that takes the place of a value.
type expression string

// resolver gives the target that a value of an argument stands for.
type resolver func(argument tfkit.Argument, value string, around surroundings) (target, bool)

// refer turns values into references: first ids, then addresses. One that would close a circle stays a value.
func (p *project) refer(written []*object) {
	p.indexAddresses()
	for _, resolve := range []resolver{p.resolveID, p.resolveAddress} {
		for _, o := range written {
			o.referIn(o.Arguments, func(name string) string { return text(o.Object[name]) }, resolve)
		}
	}
	referInLabels(written)
}

// referInLabels turns a label that holds one object's id into a reference. A short number may be one by chance.
func referInLabels(written []*object) {
	const leastLength = 6
	byID := map[string][]*object{}
	for _, o := range written {
		if id := text(o.Object["id"]); len(id) >= leastLength && id != o.Object["name"] && len(o.parents()) == 0 {
			byID[id] = append(byID[id], o)
		}
	}
	for _, o := range written {
		argument := lists.First(o.Arguments, func(a tfkit.Argument) bool { return a.Name == "labels" })
		labels, _ := argument.Value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(labels)) {
			if found := byID[text(labels[name])]; len(found) == 1 && o.need(found[0]) {
				labels[name] = expression(found[0].address() + ".id")
			}
		}
	}
}

func (p *project) resolveID(argument tfkit.Argument, value string, around surroundings) (target, bool) {
	if argument.RefersTo == nil {
		return target{}, false
	}
	return p.find(argument.RefersTo, value, around)
}

func (p *project) resolveAddress(argument tfkit.Argument, value string, around surroundings) (target, bool) {
	if argument.Name == "name" {
		return target{}, false
	}
	return p.findAddress(value, around)
}

func (o *object) referIn(arguments []tfkit.Argument, outer surroundings, resolve resolver) {
	siblings := slices.Clone(arguments)
	around := func(name string) string {
		sibling := lists.First(siblings, func(a tfkit.Argument) bool { return a.Name == name })
		return cmp.Or(text(sibling.Value), outer(name))
	}
	var refer func(argument tfkit.Argument, value any) any
	refer = func(argument tfkit.Argument, value any) any {
		switch value := value.(type) {
		case []any:
			return lists.Each(value, func(member any) any { return refer(argument, member) })
		case []tfkit.Argument:
			o.referIn(value, around, resolve)
		case string, int64:
			if found, ok := resolve(argument, text(value), around); ok && o.need(found.object) {
				return expression(found.expression())
			}
		}
		return value
	}
	for i, argument := range arguments {
		arguments[i].Value = refer(argument, argument.Value)
	}
}

// need records that an object depends on another, and reports whether it can.
func (o *object) need(other *object) bool {
	if !other.isWritten() || other.reaches(o, map[*object]bool{}) {
		return false
	}
	o.needs = append(o.needs, other)
	return true
}

func (o *object) reaches(goal *object, seen map[*object]bool) bool {
	if o == goal || seen[o] {
		return o == goal
	}
	seen[o] = true
	return slices.ContainsFunc(o.needs, func(next *object) bool { return next.reaches(goal, seen) })
}

// dependsOn returns the addresses that an object has to follow, less those that its references already imply.
func (p *project) dependsOn(o *object) (addresses []any) {
	for _, named := range o.After {
		found, ok := p.find(named.Types, named.ID, func(name string) string { return text(o.Object[name]) })
		if ok && !o.reaches(found.object, map[*object]bool{}) && o.need(found.object) {
			addresses = append(addresses, expression(found.address()))
		}
	}
	return addresses
}
