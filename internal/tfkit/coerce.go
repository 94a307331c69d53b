package tfkit

import (
	"fmt"
	"reflect"
	"strconv"
	"time"
)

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
