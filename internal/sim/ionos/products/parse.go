package products

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// parse checks what a client sent, and returns what is to be stored. What the item already has is always
// valid, since a live one may be older than a rule. Unless whole, any property of the top level may be missing.
func (s Scope) parse(fields []field, sent, old props, path string, whole bool) (props, *refusal) {
	parsed := props{}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		f := lists.First(fields, func(f field) bool { return f.name == name })
		switch {
		case f.name == "" && !s.IsTwin: // A misspelt property is not dropped in silence. [assumed]
			return nil, invalid(path+name, "Attribute is not known")
		case f.name == "" || f.is(readOnly) || sent[name] == nil && !f.is(nullable),
			sent[name] == "" && f.is(blankable):
			continue
		}
		var no *refusal
		if parsed[name], no = s.parseValue(f, sent[name], old[name], path+name); no != nil {
			return nil, no
		}
	}
	for _, f := range fields {
		if whole && f.is(required) && parsed[f.name] == nil {
			return nil, invalid(path+f.name, "Attribute '%s' is required", f.name)
		}
	}
	return parsed, nil
}

func (s Scope) parseValue(f field, sent, old any, path string) (any, *refusal) {
	if sent == nil || !f.is(secret) && same(sent, old) {
		return wire.Copy(sent), nil
	}
	value, valid := f.read(sent)
	switch {
	case !valid && s.IsTwin && f.is(growing):
		return sent, nil
	case !valid:
		return nil, invalid(path, "Attribute value not allowed. Expected %s", f.expected)
	case f.is(secret):
		return kernel.Digest(wire.Text(value), 16), nil
	case f.fields != nil:
		nested, no := s.parse(f.fields, wire.AsProps(value), wire.AsProps(old), path+".", true)
		return object(nested), no
	case f.element != nil:
		items, _ := wire.Copy(value).([]any)
		for i := range items {
			var no *refusal
			if items[i], no = s.parseValue(*f.element, items[i], nil, path); no != nil {
				return nil, no
			}
		}
		return items, nil
	}
	return value, nil
}

func same(a, b any) bool { return kernel.JSON(a) == kernel.JSON(b) }

// patch lays changes over properties. Objects are merged, and lists replaced. [assumed]
func patch(old, changes props) props {
	next := old.With(changes)
	for name := range changes {
		if old.Child(name) != nil && changes.Child(name) != nil {
			next[name] = object(patch(old.Child(name), changes.Child(name)))
		}
	}
	return next
}

// replace resets what a PUT leaves out, unless that is the cloud's to say or cannot change. [sdk]
func replace(fields []field, old, sent props) props {
	next := old.With(sent)
	for _, f := range fields {
		if sent[f.name] == nil && !f.is(readOnly|fixed|rising) && f.pick == nil {
			next[f.name] = nil
		}
	}
	return next
}

// complete gives every unset property its default, at any depth.
func complete(fields []field, p props) {
	for _, f := range fields {
		if p[f.name] == nil && f.fallback != nil {
			p[f.name] = wire.Copy(f.fallback)
		}
		if nested := p.Child(f.name); nested != nil {
			complete(f.fields, nested)
		}
		if f.element != nil && f.element.fields != nil {
			for _, nested := range p.Children(f.name) {
				complete(f.element.fields, nested)
			}
		}
	}
}

// checkChanges refuses a change to what is fixed, and a fall in what can only rise.
func checkChanges(fields []field, old, next props, path string) *refusal {
	for _, f := range fields {
		before, after := old[f.name], next[f.name]
		switch {
		case before == nil || after == nil:
		case f.is(fixed) && !same(before, after):
			return invalid(path+f.name, "Attribute cannot be changed")
		case f.is(rising) && slices.Compare(numbersIn(after), numbersIn(before)) < 0:
			return invalid(path+f.name, "Attribute cannot be lowered from %s to %s",
				wire.Text(before), wire.Text(after))
		default:
			if no := checkChanges(f.fields, old.Child(f.name), next.Child(f.name), path+f.name+"."); no != nil {
				return no
			}
		}
	}
	return nil
}

// numbersIn splits a version. A whole number is a version of one part.
func numbersIn(value any) []int {
	return lists.Each(strings.Split(wire.Text(value), "."), func(part string) int {
		n, _ := strconv.Atoi(part) // What is no number counts as 0.
		return n
	})
}

// visible leaves out what is unset or never returned.
func visible(fields []field, p props) object {
	shown := object{}
	for _, f := range fields {
		value := p[f.name]
		switch {
		case value == nil || f.is(secret|hidden):
			continue
		case f.fields != nil:
			value = visible(f.fields, p.Child(f.name))
		case f.element != nil && f.element.fields != nil:
			value = lists.Each(p.Children(f.name), func(nested props) any { return visible(f.element.fields, nested) })
		}
		shown[f.name] = value
	}
	return shown
}
