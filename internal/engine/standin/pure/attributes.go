package pure

import (
	"maps"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"
)

type attribute struct {
	tfjson.SchemaAttribute
	fallback any
	// inPlace is an argument that changes with no replacement, or a result that then changes too.
	inPlace bool
}

var (
	texts   = cty.List(cty.String)
	textMap = cty.Map(cty.String)

	text         = result(cty.String)
	number       = result(cty.Number)
	secret       = text.sensitive()
	optionalText = optional(cty.String)
)

func required(t cty.Type) attribute {
	return attribute{SchemaAttribute: tfjson.SchemaAttribute{AttributeType: t, Required: true}}
}

func optional(t cty.Type) attribute {
	return attribute{SchemaAttribute: tfjson.SchemaAttribute{AttributeType: t, Optional: true}}
}

func result(t cty.Type) attribute {
	return attribute{SchemaAttribute: tfjson.SchemaAttribute{AttributeType: t, Computed: true}}
}

// byDefault is an optional argument with a default.
func byDefault(value any) attribute {
	a := result(valueOf(value).Type()).settable()
	a.fallback = value
	return a
}

func (a attribute) settable() attribute  { a.Optional = true; return a }
func (a attribute) sensitive() attribute { a.Sensitive = true; return a }
func (a attribute) updates() attribute   { a.inPlace = true; return a }

type attributes map[string]attribute

func (as attributes) with(more attributes) attributes {
	all := maps.Clone(as)
	maps.Copy(all, more)
	return all
}

func (as attributes) block() *tfjson.SchemaBlock {
	block := &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{}}
	for name, a := range as {
		block.Attributes[name] = &a.SchemaAttribute
	}
	return block
}

func (as attributes) withDefaults(config cty.Value) object {
	values := config.AsValueMap()
	for name, a := range as {
		if a.fallback != nil && values[name].IsNull() {
			values[name] = valueOf(a.fallback)
		}
	}
	return values
}

// results are computed attributes, as Go values or as [cty.Value].
type results map[string]any

func (r results) value() cty.Value {
	values := map[string]cty.Value{}
	for name, result := range r {
		values[name] = valueOf(result)
	}
	return cty.ObjectVal(values)
}

func valueOf(goValue any) cty.Value {
	if value, is := goValue.(cty.Value); is {
		return value
	}
	// Results are of the few plain types that always convert.
	t, _ := gocty.ImpliedType(goValue)
	value, _ := gocty.ToCtyValue(goValue, t)
	return value
}

// object holds arguments that are all known. One that is null or absent reads as the zero value.
type object map[string]cty.Value

func get[T any](o object, name string) (value T) {
	if o.has(name) {
		_ = gocty.FromCtyValue(o[name], &value) // A fraction or a null element leaves the zero value.
	}
	return value
}

func (o object) has(name string) bool       { return !o[name].IsNull() }
func (o object) text(name string) string    { return get[string](o, name) }
func (o object) number(name string) int     { return get[int](o, name) }
func (o object) flag(name string) bool      { return get[bool](o, name) }
func (o object) texts(name string) []string { return get[[]string](o, name) }

func (o object) blocks(name string) (blocks []object) {
	for _, block := range o[name].Elements() {
		blocks = append(blocks, block.AsValueMap())
	}
	return blocks
}
