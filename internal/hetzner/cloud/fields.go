package cloud

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// fields is a request's body, or the part of an object that a change should show.
type fields map[string]any

// with returns the fields and one more, unless its value is the zero value.
func (f fields) with(name string, value any) fields {
	if value != nil && !reflect.ValueOf(value).IsZero() {
		f[name] = value
	}
	return f
}

// heldBy reports whether an API object has these values. Nested fields name only
// some keys; any other value must be equal as a whole, with null as good as empty.
func (f fields) heldBy(object any) bool {
	live, _ := asJSON(object).(map[string]any)
	for name, want := range f {
		if nested, ok := want.(fields); ok {
			if !nested.heldBy(live[name]) {
				return false
			}
		} else if x, y := asJSON(want),
			live[name]; !reflect.DeepEqual(unordered(x), unordered(y)) && (!blank(x) || !blank(y)) {
			return false
		}
	}
	return true
}

// unordered sorts a list, since the API promises no order.
func unordered(value any) any {
	if list, isList := value.([]any); isList {
		slices.SortFunc(list, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	return value
}

func asJSON(value any) (plain any) {
	encoded, _ := json.Marshal(value) // Only plain data gets here.
	_ = json.Unmarshal(encoded, &plain)
	return plain
}

func blank(value any) bool {
	v := reflect.ValueOf(value)
	return value == nil || v.IsZero() || (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0
}

// Header is what objects of all kinds have, as far as they have it.
type Header struct {
	ID      int64
	Name    string
	Created time.Time
	Labels  map[string]string
}

// HeaderOf reads the common fields of an SDK schema object, which share no interface.
func HeaderOf[T any](object *T) Header {
	v := reflect.ValueOf(object).Elem()
	return Header{
		field[int64](v, "ID"), field[string](v, "Name"), field[time.Time](v, "Created"),
		field[map[string]string](v, "Labels"),
	}
}

func field[V any](object reflect.Value, name string) (value V) {
	if found := reflect.Indirect(object.FieldByName(name)); found.IsValid() {
		value, _ = found.Interface().(V)
	}
	return value
}

// Value returns what an optional field of the API holds, or the zero value.
func Value[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}

func first[T any](items []T, wanted func(T) bool) *T {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return &items[i]
	}
	return nil
}

// Named is what a user gives most objects. An ID of 0 asks for a new one.
type Named struct {
	ID     int64
	Name   string
	Labels map[string]string
}

func (n Named) fields() fields { return fields{"labels": n.Labels}.with("name", n.Name) }
