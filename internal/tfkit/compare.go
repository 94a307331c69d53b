package tfkit

import (
	"maps"
	"reflect"
	"slices"
)

// means reports whether two values mean the same. An unknown never does.
// Attributes that other leaves out are not compared.
func (a Attr) means(stored, other any) bool {
	if stored == Unknown || other == Unknown {
		return false
	}
	if stored == nil || other == nil {
		switch {
		case stored == nil && other == nil:
			return true
		case a.exact:
			return false
		case a.kind != mapKind && (a.kind != stringKind || a.same == nil):
			return isEmpty(stored) && isEmpty(other)
		}
	}
	switch a.kind {
	case stringKind:
		x, y := toString(stored), toString(other)
		return x == y || a.same != nil && a.same(x, y)
	case mapKind:
		return maps.EqualFunc(entries(stored), entries(other), a.elem.means)
	case objectKind:
		return a.fields.means(toObject(stored), a.essential(other))
	case listKind, setKind:
		return a.matches(stored, other, a.elem.means)
	default:
		return stored == other
	}
}

func (a Attr) essential(value any) Object {
	if a.essence == nil {
		return toObject(value)
	}
	return a.essence(toObject(value))
}

func (s Schema) means(stored, other Object) bool {
	for name, value := range other {
		if !s[name].means(stored[name], value) {
			return false
		}
	}
	return true
}

// matches compares two sequences member by member, in order if that counts.
func (a Attr) matches(stored, other any, match func(stored, other any) bool) bool {
	xs, ys := items(stored), items(other)
	if a.isOrdered() {
		return slices.EqualFunc(xs, ys, match)
	}
	for _, x := range xs {
		if !slices.ContainsFunc(ys, func(y any) bool { return match(x, y) }) {
			return false
		}
	}
	for _, y := range ys {
		if !slices.ContainsFunc(xs, func(x any) bool { return match(x, y) }) {
			return false
		}
	}
	return true
}

// counterpart finds among candidates the member that stands for the one at an index
// of another version of the sequence: by key, else by position, else by fit.
func (a Attr) counterpart(member any, index int, candidates []any, fits func(candidate any) bool) any {
	switch {
	case a.key != nil:
		key := a.keyOf(member)
		fits = func(candidate any) bool { return key != "" && a.keyOf(candidate) == key }
	case a.isOrdered():
		if index < len(candidates) {
			return candidates[index]
		}
		return nil
	}
	if i := slices.IndexFunc(candidates, fits); i >= 0 {
		return candidates[i]
	}
	return nil
}

func (a Attr) keyOf(member any) string {
	object := toObject(member)
	if object == nil || a.key == nil {
		return ""
	}
	// A resource's mapping may leave attributes out, and getters panic on those.
	return a.key(a.elem.fields.complete(object))
}

// complete adds the attributes that an object leaves out, as null.
func (s Schema) complete(object Object) Object {
	if len(object) == len(s) {
		return object
	}
	out := make(Object, len(s))
	for name := range s {
		out[name] = object[name]
	}
	return out
}

// identical reports whether the engine would see no difference.
func (a Attr) identical(x, y any) bool {
	if x == Unknown || y == Unknown || x == nil || y == nil {
		return x == nil && y == nil
	}
	switch a.kind {
	case objectKind:
		return a.fields.identical(toObject(x), toObject(y))
	case listKind:
		return slices.EqualFunc(items(x), items(y), a.elem.identical)
	case setKind:
		return a.matches(x, y, a.elem.identical)
	default:
		return isKnown(x) && reflect.DeepEqual(x, y)
	}
}

func (s Schema) identical(x, y Object) bool {
	for name, attr := range s {
		if !attr.identical(x[name], y[name]) {
			return false
		}
	}
	return true
}

// entries returns a map less its nulls, which stand for absent keys.
func entries(value any) map[string]any {
	all, _ := value.(map[string]any)
	all = maps.Clone(all)
	maps.DeleteFunc(all, func(_ string, entry any) bool { return entry == nil })
	return all
}

func items(value any) []any { all, _ := value.([]any); return all }
