package usage

import (
	"maps"
	"slices"

	"github.com/settle/settle/internal/lists"
)

// flow is what an expression holds of made-up values. Nil stands for none, and so for most expressions.
type flow struct {
	// shapes are the made-up values that it may be.
	shapes []*Shape
	// fields and items are the parts of an object or a collection that the configuration built.
	fields map[string]*flow
	items  *flow
	// from are the made-up attributes that went into it, in whatever form.
	from []Origin
}

func flowOf(shapes ...*Shape) *flow {
	f := &flow{shapes: shapes}
	for _, shape := range shapes {
		if shape.origin.Site != nil && shape.origin.Site.MadeUp {
			f.from = union(f.from, []Origin{shape.origin})
		}
	}
	return f
}

func union[T comparable](a, b []T) []T { return slices.Concat(a, lists.Without(b, a...)) }

// either is a value that may be any of these.
func either(flows ...*flow) (merged *flow) {
	for _, f := range flows {
		switch {
		case f == nil || f == merged:
		case merged == nil:
			merged = f
		default:
			fields := map[string]*flow{}
			maps.Copy(fields, merged.fields)
			for name, field := range f.fields {
				fields[name] = either(fields[name], field)
			}
			merged = &flow{
				union(merged.shapes, f.shapes),
				fields,
				either(merged.items, f.items),
				union(merged.from, f.from),
			}
		}
	}
	return merged
}

// derived is a value that is computed from these, and has no part of them left.
func derived(flows ...*flow) *flow {
	var from []Origin
	for _, f := range flows {
		from = union(from, f.origins())
	}
	if len(from) == 0 {
		return nil
	}
	return &flow{from: from}
}

func (f *flow) origins() []Origin {
	if f == nil {
		return nil
	}
	from := union(f.from, f.items.origins())
	for _, name := range slices.Sorted(maps.Keys(f.fields)) {
		from = union(from, f.fields[name].origins())
	}
	return from
}

func collectionOf(items *flow) *flow {
	if items == nil {
		return nil
	}
	return &flow{items: items}
}

func objectOf(fields map[string]*flow) *flow {
	if maps.DeleteFunc(fields, func(_ string, field *flow) bool { return field == nil }); len(fields) == 0 {
		return nil
	}
	return &flow{fields: fields}
}

// step goes from each shape to a part of it.
func (f *flow) step(part func(*Shape) *Shape) *flow {
	switch {
	case f == nil || len(f.shapes)+len(f.from) == 0:
		return nil
	case len(f.shapes) == 0:
		return &flow{from: f.from}
	}
	return flowOf(lists.Each(f.shapes, part)...)
}

func (f *flow) field(name string) *flow {
	if f == nil {
		return nil
	}
	return either(f.step(func(s *Shape) *Shape { return s.readField(name) }), f.fields[name], f.items)
}

// element is any of the values in a collection or an object.
func (f *flow) element() *flow {
	if f == nil {
		return nil
	}
	element := either(f.step((*Shape).readElement), f.items)
	for _, name := range slices.Sorted(maps.Keys(f.fields)) {
		element = either(element, f.fields[name])
	}
	return element
}

func (f *flow) decoded(format Format, separator string) *flow {
	return f.step(func(s *Shape) *Shape { return s.decode(format, separator) })
}

// expect notes a use of the value, and returns it.
func (f *flow) expect(use Shape) *flow {
	if f == nil {
		return nil
	}
	for _, shape := range f.shapes {
		shape.expect(use)
	}
	if use.Element != nil {
		f.element().expect(*use.Element)
	}
	return f
}

func (f *flow) as(kind Kind) *flow { return f.expect(Shape{Kind: kind}) }
