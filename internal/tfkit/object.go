package tfkit

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"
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
func (o Object) Strings(name string) []string { return members(o.Get(name), toString) }

// Ints returns the known members of a collection, never nil.
func (o Object) Ints(name string) []int64 { return members(o.Get(name), toInt) }

// Objects returns the known members of a collection of objects or blocks.
func (o Object) Objects(name string) []Object { return members(o.Get(name), toObject) }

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

// Each maps a slice, for instance of API objects to [Object] values. The result is never nil.
func Each[T, U any](items []T, convert func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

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

// coerce brings a resource's Go values into the forms that [Object] lists.
// Names that the schema lacks are dropped, so one mapping serves a resource and
// its data sources.
func (s Schema) coerce(object Object) Object {
	out := make(Object, len(object))
	for name, value := range object {
		if attr, found := s[name]; found {
			out[name] = attr.coerce(value)
		}
	}
	return out
}

func (a Attr) coerce(value any) any {
	if value == nil || value == Unknown {
		return value
	}
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return nil
	}
	if a.kind == stringKind {
		return coerceString(v)
	}
	v = reflect.Indirect(v)
	switch a.kind {
	case intKind:
		if v.Kind() == reflect.String {
			return toInt(v.String())
		}
		return v.Convert(reflect.TypeFor[int64]()).Int()
	case floatKind:
		// Through the shortest text, so that a float32 gains no digits.
		number, _ := strconv.ParseFloat(fmt.Sprint(v.Interface()), 64)
		return number
	case boolKind:
		return v.Bool()
	case mapKind:
		out := make(map[string]any, v.Len())
		for key, entry := range v.Seq2() {
			out[key.String()] = a.elem.coerce(entry.Interface())
		}
		return out
	case objectKind:
		if v.IsNil() {
			return nil
		}
		return a.fields.coerce(toObject(v.Interface()))
	default:
		out := make([]any, v.Len())
		for i := range out {
			out[i] = a.elem.coerce(v.Index(i).Interface())
		}
		return out
	}
}

func coerceString(v reflect.Value) string {
	if moment, ok := reflect.Indirect(v).Interface().(time.Time); ok {
		if moment.IsZero() {
			return ""
		}
		return moment.Format(time.RFC3339)
	}
	if v.Kind() == reflect.Slice && v.Len() == 0 {
		return "" // A net.IP that is not there.
	}
	if stringer, ok := v.Interface().(fmt.Stringer); ok {
		return stringer.String()
	}
	return fmt.Sprint(reflect.Indirect(v).Interface())
}
