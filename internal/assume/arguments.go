package assume

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/settle/settle/internal/lists"
)

// arguments are a block's. Whatever is unknown, null or absent reads as empty.
type arguments map[string]cty.Value

func decode(packed []byte) arguments {
	t, err := msgpack.ImpliedType(packed)
	if err != nil {
		return nil
	}
	value, err := msgpack.Unmarshal(packed, t)
	if err != nil {
		return nil
	}
	return argumentsOf(value)
}

func argumentsOf(value cty.Value) arguments {
	if value.IsNull() || !value.IsKnown() || !value.Type().IsObjectType() {
		return nil
	}
	return value.AsValueMap()
}

func textOf(value cty.Value) string {
	if value.IsNull() || !value.IsKnown() {
		return ""
	}
	if text, err := convert.Convert(value, cty.String); err == nil {
		return text.AsString()
	}
	return ""
}

func (a arguments) text(name string) string { return textOf(a[name]) }

// values are an argument's elements or, if it has none, the argument itself.
func (a arguments) values(name string) []cty.Value {
	value := a[name]
	switch {
	case value.IsNull() || !value.IsKnown():
		return nil
	case value.Type().IsTupleType():
		return value.AsValueSlice()
	}
	return []cty.Value{value}
}

func (a arguments) texts(name string) []string {
	return lists.Without(lists.Each(a.values(name), textOf), "")
}

// walk visits the block and each block in it.
func (a arguments) walk(visit func(block arguments)) {
	if a == nil {
		return
	}
	visit(a)
	for _, name := range slices.Sorted(maps.Keys(a)) {
		for _, value := range a.values(name) {
			if name != "labels" {
				argumentsOf(value).walk(visit)
			}
		}
	}
}

// traits picks the arguments that are set.
func (a arguments) traits(names ...string) map[string]string {
	traits := map[string]string{}
	for _, name := range names {
		if text := a.text(name); text != "" {
			traits[name] = text
		}
	}
	return traits
}
