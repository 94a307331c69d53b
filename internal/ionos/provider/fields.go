package provider

import (
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// fields map attributes, by name, to the API's properties.
type fields map[string]field

type phase int

const (
	inCreate phase = 1 << iota
	inUpdate
	inRead
)

// field is an attribute and the property behind it.
type field struct {
	attr   tfkit.Attr
	phases phase
	// property is the API's name, if that is not the attribute's in camel case.
	property string
	// nested are the fields of a block; single means that the API has one object, not a list.
	nested fields
	single bool
	// nullable properties are unset by null, and take no "" or 0.
	nullable bool
	// sticky ones are read only while the state has no value.
	sticky bool
	// fallback is the default, which a property that reads as null has.
	fallback any
	send     func(any) any
}

// prop is a property that can be written at any time.
func prop(attr tfkit.Attr) field { return field{attr: attr, phases: inCreate | inUpdate | inRead} }

// fixed is a property that only a create can set.
func fixed(attr tfkit.Attr) field { return field{attr: attr.Replaces(), phases: inCreate | inRead} }

// output is a property that the cloud sets.
func output(attr tfkit.Attr) field { return field{attr: attr, phases: inRead} }

// aside is an attribute that is no property. The resource's own code deals with it.
func aside(attr tfkit.Attr) field { return field{attr: attr} }

func (f field) as(property string) field { f.property = property; return f }
func (f field) orNull() field            { f.nullable = true; return f }
func (f field) without(p phase) field    { f.phases &^= p; return f }

func (f field) with(change func(tfkit.Attr) tfkit.Attr) field { f.attr = change(f.attr); return f }

// unreadable marks a property that reads back as null.
func (f field) unreadable() field { return f.with(tfkit.Attr.Unreadable).without(inRead) }

func (f field) required() field { return f.with(tfkit.Attr.Required) }

// cloudChosen lets the cloud fill in a value or block that is left out.
func (f field) cloudChosen() field { return f.with(tfkit.Attr.OptionalComputed) }

func (f field) items(least, most int) field { f.attr = f.attr.Items(least, most); return f }

// keyed tells blocks apart by some of their attributes, in whatever order they come.
func (f field) keyed(names ...string) field {
	f.attr = f.attr.Unordered().Key(func(o object) string {
		if !o.Known(names...) {
			return ""
		}
		return strings.Join(lists.Each(names, o.String), " ")
	})
	return f
}

func text(doc string) field { return prop(tfkit.String(doc).Optional()) }
func flag(doc string) field { return prop(tfkit.Bool(doc)).or(false) }

func number(doc string, least, most int64) field {
	return prop(tfkit.Int(doc).Optional().Check(tfkit.Between(least, most)))
}

func port(doc string) field { return number(doc, 1, 65535).required() }

// choice takes its options in any letter case, and sends them in the API's.
func choice(doc string, options ...string) field {
	f := prop(tfkit.String(doc + " One of `" + strings.Join(options, "`, `") + "`.").Optional().Same(strings.EqualFold).Check(tfkit.OrEmpty(tfkit.OneOfFold(options...))))
	f.nullable, f.send = true, func(value any) any {
		given, _ := value.(string)
		if at := slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(option, given) }); at >= 0 {
			return options[at]
		}
		return value
	}
	return f
}

func (f field) or(fallback any) field {
	f.attr, f.fallback = f.attr.Default(fallback), fallback
	return f
}

// orEmpty reads null as an empty collection. The official provider would take a null one for unknown.
func (f field) orEmpty() field { f.fallback = []any{}; return f.orNull() }

// once turns any field into a [fixed] one.
func (f field) once() field { return f.with(tfkit.Attr.Replaces).without(inUpdate) }

// blocks is a list of objects, and block a single object.
func blocks(doc string, nested fields) field {
	f := prop(tfkit.ListBlock(doc, nested.schema()).Plain())
	f.nested = nested
	return f
}

func block(doc string, nested fields) field {
	f := blocks(doc, nested).items(0, 1).orNull()
	f.single = true
	return f
}

func blockSet(doc string, nested fields) field {
	f := blocks(doc, nested)
	f.attr = tfkit.SetBlock(doc, nested.schema()).Plain()
	return f
}

// outputs is a read-only list of objects.
func outputs(doc string, nested fields) field {
	f := output(tfkit.List(doc, tfkit.Nested("", nested.schema().Computed())).Plain())
	f.nested = nested
	return f
}

// outputBlocks is the same where the official schema has blocks.
func outputBlocks(doc string, nested fields) field {
	return blocks(doc, nested).cloudChosen().without(inCreate | inUpdate)
}

// texts are read-only strings, by name and description.
func texts(docs map[string]string) fields {
	out := fields{}
	for name, doc := range docs {
		out[name] = output(tfkit.String(doc))
	}
	return out
}

func (fs fields) schema() tfkit.Schema {
	schema := tfkit.Schema{}
	for name, f := range fs {
		schema[name] = f.attr
	}
	return schema
}

func (fs fields) with(more fields) fields {
	out := fields{}
	for _, all := range []fields{fs, more} {
		for name, f := range all {
			out[name] = f
		}
	}
	return out
}

func (fs fields) without(names ...string) fields {
	out := fs.with(nil)
	for _, name := range names {
		delete(out, name)
	}
	return out
}

func (f field) propertyOf(name string) string {
	if f.property != "" {
		return f.property
	}
	return camelCase(name)
}

func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		if word != "" {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
