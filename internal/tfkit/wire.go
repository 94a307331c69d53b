package tfkit

import (
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/settle/settle/internal/lists"
)

// decode turns the engine's value into an [Object], or nil if it is null.
func (s Schema) decode(value tftypes.Value) Object {
	return toObject(Nested("", s).decode(value))
}

// The framework has checked each value against the schema, so As cannot fail.
func as[T any](value tftypes.Value) T {
	var out T
	if err := value.As(&out); err != nil {
		panic(err)
	}
	return out
}

func (a Attr) decode(value tftypes.Value) any {
	switch {
	case !value.IsKnown():
		return Unknown
	case value.IsNull() && a.block && a.isSequence():
		return []any{}
	case value.IsNull():
		return nil
	}
	switch a.kind {
	case stringKind:
		return as[string](value)
	case boolKind:
		return as[bool](value)
	case intKind:
		number, _ := new(as[big.Float](value)).Int64()
		return number
	case floatKind:
		number, _ := new(as[big.Float](value)).Float64()
		return number
	case mapKind:
		out := map[string]any{}
		for key, entry := range as[map[string]tftypes.Value](value) {
			out[key] = a.elem.decode(entry)
		}
		return out
	case objectKind:
		fields, out := as[map[string]tftypes.Value](value), make(Object, len(a.fields))
		for name, field := range a.fields {
			out[name] = field.decode(fields[name])
		}
		return out
	default:
		return lists.Each(as[[]tftypes.Value](value), a.elem.decode)
	}
}

// encode turns an object into the engine's value of the given type. What is left out is null.
func (s Schema) encode(object Object, typ tftypes.Type) tftypes.Value {
	if object == nil {
		return tftypes.NewValue(typ, nil)
	}
	return Nested("", s).encode(object, typ)
}

func (a Attr) encode(value any, typ tftypes.Type) tftypes.Value {
	if value == nil && a.block && a.isSequence() {
		value = []any{}
	}
	switch value := value.(type) {
	case unknown:
		return tftypes.NewValue(typ, tftypes.UnknownValue)
	case Object:
		object, _ := typ.(tftypes.Object)
		fields := make(map[string]tftypes.Value, len(a.fields))
		for name, field := range a.fields {
			fields[name] = field.encode(value[name], object.AttributeTypes[name])
		}
		return tftypes.NewValue(typ, fields)
	case map[string]any:
		entries := make(map[string]tftypes.Value, len(value))
		for key, entry := range value {
			entries[key] = a.elem.encode(entry, elementType(typ))
		}
		return tftypes.NewValue(typ, entries)
	case []any:
		items := make([]tftypes.Value, 0, len(value))
		for _, item := range value {
			encoded := a.elem.encode(item, elementType(typ))
			if a.kind == listKind || !encoded.IsFullyKnown() || !slices.ContainsFunc(items, encoded.Equal) {
				items = append(items, encoded)
			}
		}
		return tftypes.NewValue(typ, items)
	default:
		return tftypes.NewValue(typ, value)
	}
}

func elementType(typ tftypes.Type) tftypes.Type {
	switch typ := typ.(type) {
	case tftypes.List:
		return typ.ElementType
	case tftypes.Set:
		return typ.ElementType
	case tftypes.Map:
		return typ.ElementType
	default:
		panic("not a collection: " + typ.String())
	}
}
