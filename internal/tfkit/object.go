package tfkit

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// Object is a configuration, plan or state, or one block of it.
//
// As tfkit hands it out, it has every attribute of its schema, each nil, [Unknown],
// a string, int64, float64, bool, []any, map[string]any or Object. The getters
// return the zero value for nil and Unknown, and panic on a name that is not there.
//
// As a resource returns it, values may be any Go values that fit: pointers, named
// types, slices, maps, times and Stringers. An attribute that is left out keeps
// its value from the plan or the state.
type Object map[string]any

type unknown struct{}

// Unknown stands for a value that only the apply will tell.
var Unknown any = unknown{}

// Get returns a value as it is.
func (o Object) Get(name string) any {
	value, found := o[name]
	if !found && o != nil {
		panic("the object has no attribute " + name)
	}
	return value
}

// Known reports whether the values are wholly known. Null is known.
func (o Object) Known(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !isKnown(o.Get(name)) })
}

// Null reports whether a value is null.
func (o Object) Null(name string) bool { return o.Get(name) == nil }

// Has reports whether a value is unknown, or other than null, 0, false and empty.
func (o Object) Has(name string) bool { return !isEmpty(o.Get(name)) }

// String returns a text, or a whole number as text.
func (o Object) String(name string) string { return toString(o.Get(name)) }

// Int returns a whole number, also one that is stored as text.
func (o Object) Int(name string) int64 { return toInt(o.Get(name)) }

// Float returns a number.
func (o Object) Float(name string) float64 { value, _ := o.Get(name).(float64); return value }

// Bool returns a flag.
func (o Object) Bool(name string) bool { value, _ := o.Get(name).(bool); return value }

// Strings returns the known members of a collection, never nil.
func (o Object) Strings(name string) []string { return Strings(o.Get(name)) }

// Ints returns the known members of a collection, never nil.
func (o Object) Ints(name string) []int64 { return members(o.Get(name), toInt) }

// Objects returns the known members of a collection of objects or blocks.
func (o Object) Objects(name string) []Object { return Objects(o.Get(name)) }

// Object returns a nested object or the first of a collection of them, or nil.
// A nil Object answers every getter with the zero value.
func (o Object) Object(name string) Object {
	if all := o.Objects(name); len(all) > 0 {
		return all[0]
	}
	return toObject(o.Get(name))
}

// StringMap returns the known entries of a map, never nil.
func (o Object) StringMap(name string) map[string]string {
	entries, _ := o.Get(name).(map[string]any)
	out := make(map[string]string, len(entries))
	for key, value := range entries {
		if value != nil && value != Unknown {
			out[key] = toString(value)
		}
	}
	return out
}

// With returns a copy with values added or replaced.
func (o Object) With(more Object) Object {
	out := make(Object, len(o)+len(more))
	maps.Copy(out, o)
	maps.Copy(out, more)
	return out
}

// Without returns a copy less some values.
func (o Object) Without(names ...string) Object {
	out := maps.Clone(o)
	for _, name := range names {
		delete(out, name)
	}
	return out
}

// Strings is [Object.Strings] for a bare value, such as one that a schema may lack.
func Strings(value any) []string { return members(value, toString) }

// Objects is [Object.Objects] for a bare value.
func Objects(value any) []Object { return members(value, toObject) }

// Given reports whether a value is known, and other than null, 0, false and empty.
func Given(value any) bool { return value != Unknown && !isEmpty(value) }

func members[T any](value any, convert func(any) T) []T {
	items, _ := value.([]any)
	out := make([]T, 0, len(items))
	for _, item := range items {
		if item != nil && item != Unknown {
			out = append(out, convert(item))
		}
	}
	return out
}

func toObject(value any) Object { object, _ := value.(Object); return object }

func toString(value any) string {
	if number, ok := value.(int64); ok {
		return strconv.FormatInt(number, 10)
	}
	text, _ := value.(string)
	return text
}

func toInt(value any) int64 {
	if text, ok := value.(string); ok {
		number, _ := strconv.ParseInt(text, 10, 64) // Text that is no number is no id: 0.
		return number
	}
	number, _ := value.(int64)
	return number
}

func isKnown(value any) bool {
	switch value := value.(type) {
	case unknown:
		return false
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !isKnown(item) })
	case map[string]any:
		return isKnown(slices.Collect(maps.Values(value)))
	case Object:
		return isKnown(map[string]any(value))
	default:
		return true
	}
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	case Object, unknown:
		return false
	default:
		return value == nil || reflect.ValueOf(value).IsZero()
	}
}
