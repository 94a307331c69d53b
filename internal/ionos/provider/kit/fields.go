package kit

import (
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Fields map attributes, by name, to the API's properties.
type Fields map[string]Field

// Phase is a set of the operations that carry a field.
type Phase int

const (
	InCreate Phase = 1 << iota
	InUpdate
	InRead
)

// Field is an attribute and the property behind it.
type Field struct {
	Attr   tfkit.Attr
	phases Phase
	// property is the API's name, if that is not the attribute's in camel case. It may be a path, such as "psk.key".
	property string
	// nested are the fields of a block; single means that the API has one object, not a list.
	nested Fields
	single bool
	// object means that the attribute, too, is one object and not a list of blocks.
	object bool
	// lenient fields keep their value when an answer lacks the property.
	lenient bool
	// nullable properties are unset by null, and take no "" or 0.
	nullable bool
	// Sticky ones are read only while the state has no value.
	Sticky bool
	// fallback is the default, which a property that reads as null has.
	fallback any
	// Send and Receive convert a value on its way to the API and back.
	Send, Receive func(any) any
}

// Prop is a property that can be written at any time.
func Prop(attr tfkit.Attr) Field { return Field{Attr: attr, phases: InCreate | InUpdate | InRead} }

// Fixed is a property that only a create can set.
func Fixed(attr tfkit.Attr) Field { return Field{Attr: attr.Replaces(), phases: InCreate | InRead} }

// Output is a property that the cloud sets.
func Output(attr tfkit.Attr) Field { return Field{Attr: attr, phases: InRead} }

// Aside is an attribute that is no property. The resource's own code deals with it.
func Aside(attr tfkit.Attr) Field { return Field{Attr: attr} }

// As names the property.
func (f Field) As(property string) Field { f.property = property; return f }

// OrNull unsets the property by null, and never sends "" or 0.
func (f Field) OrNull() Field { f.nullable = true; return f }

// Without leaves the property out of some operations.
func (f Field) Without(p Phase) Field { f.phases &^= p; return f }

// With changes the field's attribute.
func (f Field) With(change func(tfkit.Attr) tfkit.Attr) Field { f.Attr = change(f.Attr); return f }

// Unreadable marks a property that reads back as null.
func (f Field) Unreadable() Field { return f.With(tfkit.Attr.Unreadable).Without(InRead) }

// Resent is [Field.Unreadable] for a secret that an update can set. See [tfkit.Attr.Resent].
func (f Field) Resent() Field { return f.With(tfkit.Attr.Resent).Without(InRead) }

// Doc replaces the description.
func (f Field) Doc(doc string) Field { f.Attr = f.Attr.Doc(doc); return f }

// Sensitive hides the value in plans and messages.
func (f Field) Sensitive() Field { return f.With(tfkit.Attr.Sensitive) }

// Same says when two texts mean the same.
func (f Field) Same(same func(a, b string) bool) Field { f.Attr = f.Attr.Same(same); return f }

// Check adds rules for the value.
func (f Field) Check(checks ...tfkit.Check) Field { f.Attr = f.Attr.Check(checks...); return f }

// Required makes the attribute required.
func (f Field) Required() Field { return f.With(tfkit.Attr.Required) }

// CloudChosen lets the cloud fill in a value or block that is left out.
func (f Field) CloudChosen() Field { return f.With(tfkit.Attr.OptionalComputed) }

// RefersTo says that the value is the id of an object of one of the resource types.
func (f Field) RefersTo(types ...string) Field { f.Attr = f.Attr.RefersTo(types...); return f }

// Mentions is [tfkit.Attr.Mentions].
func (f Field) Mentions(types ...string) Field { f.Attr = f.Attr.Mentions(types...); return f }

// Usually names what the cloud fills in, which an export then does not spell out.
func (f Field) Usually(values ...any) Field { f.Attr = f.Attr.Usually(values...); return f }

// Items bounds the number of blocks.
func (f Field) Items(least, most int) Field { f.Attr = f.Attr.Items(least, most); return f }

// Keyed tells blocks apart by some of their attributes, in whatever order they come.
func (f Field) Keyed(names ...string) Field {
	f.Attr = f.Attr.Unordered().Key(func(o tfkit.Object) string {
		if !o.Known(names...) {
			return ""
		}
		return strings.Join(lists.Each(names, o.String), " ")
	})
	return f
}

// Text is an optional text property.
func Text(doc string) Field { return Prop(tfkit.String(doc).Optional()) }

// Flag is a boolean property that is false by default.
func Flag(doc string) Field { return Prop(tfkit.Bool(doc)).Or(false) }

// Number is an optional whole number within bounds.
func Number(doc string, least, most int64) Field {
	return Prop(tfkit.Int(doc).Optional().Check(tfkit.Between(least, most)))
}

// Port is a required port.
func Port(doc string) Field { return Number(doc, 1, 65535).Required() }

// Choice takes its options in any letter case, and sends them in the API's.
func Choice(doc string, options ...string) Field {
	doc += " One of `" + strings.Join(options, "`, `") + "`."
	f := Prop(tfkit.String(doc).Optional().Same(strings.EqualFold).Check(tfkit.OrEmpty(tfkit.OneOfFold(options...))))
	f.nullable, f.Send = true, func(value any) any {
		given, _ := value.(string)
		at := slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(option, given) })
		if at >= 0 {
			return options[at]
		}
		return value
	}
	return f
}

// Or gives the field a default.
func (f Field) Or(fallback any) Field {
	f.Attr, f.fallback = f.Attr.Default(fallback), fallback
	return f
}

// OrEmpty reads null as an empty collection. The official provider would take a null one for unknown.
func (f Field) OrEmpty() Field { f.fallback = []any{}; return f.OrNull() }

// OrBlank reads a missing text as "", where the official data source gives that.
func (f Field) OrBlank() Field { f.fallback = ""; return f }

// BlankIsNull is the reverse of [Field.OrBlank].
func (f Field) BlankIsNull() Field {
	f.Receive = func(value any) any {
		if value == "" {
			return nil
		}
		return value
	}
	return f
}

// Once turns any field into a [Fixed] one.
func (f Field) Once() Field { return f.With(tfkit.Attr.Replaces).Without(InUpdate) }

// Blocks is a list of nested objects.
func Blocks(doc string, nested Fields) Field {
	f := Prop(tfkit.ListBlock(doc, nested.Schema()).Plain())
	f.nested = nested
	return f
}

// Block is a single nested object.
func Block(doc string, nested Fields) Field {
	f := Blocks(doc, nested).Items(0, 1).OrNull()
	f.single = true
	return f
}

// Object is a required nested attribute.
func Object(doc string, nested Fields) Field {
	f := Prop(tfkit.Nested(doc, nested.Schema()).Required())
	f.nested, f.single, f.object = nested, true, true
	return f
}

// BlockSet is a set of nested objects.
func BlockSet(doc string, nested Fields) Field {
	f := Blocks(doc, nested)
	f.Attr = tfkit.SetBlock(doc, nested.Schema()).Plain()
	return f
}

// Outputs is a read-only list of objects.
func Outputs(doc string, nested Fields) Field {
	f := Output(tfkit.List(doc, tfkit.Nested("", nested.Schema().Computed())).Plain())
	f.nested = nested
	return f
}

// OutputObject is the same where the API has one object.
func OutputObject(doc string, nested Fields) Field {
	f := Outputs(doc, nested)
	f.single = true
	return f
}

// OutputBlocks is the same where the official schema has blocks.
func OutputBlocks(doc string, nested Fields) Field {
	return Blocks(doc, nested).CloudChosen().With(tfkit.Attr.Unwritten).Without(InCreate | InUpdate)
}

// Texts are read-only strings, by name and description.
func Texts(docs map[string]string) Fields {
	out := Fields{}
	for name, doc := range docs {
		out[name] = Output(tfkit.String(doc))
	}
	return out
}

// Schema returns the attributes.
func (fs Fields) Schema() tfkit.Schema {
	schema := tfkit.Schema{}
	for name, f := range fs {
		schema[name] = f.Attr
	}
	return schema
}

// Lenient returns fields that an answer cannot empty where no configuration could, or where that would replace
// the object. APIs leave properties out, and a database must not be replaced for it.
func (fs Fields) Lenient() Fields {
	out := Fields{}
	for name, f := range fs {
		if f.lenient = f.Attr.Essential(); f.nested != nil {
			f.nested = f.nested.Lenient()
		}
		out[name] = f
	}
	return out
}

// With returns a copy with fields added or replaced.
func (fs Fields) With(more Fields) Fields {
	out := Fields{}
	for _, all := range []Fields{fs, more} {
		for name, f := range all {
			out[name] = f
		}
	}
	return out
}

// Without returns a copy less the named fields.
func (fs Fields) Without(names ...string) Fields {
	out := fs.With(nil)
	for _, name := range names {
		delete(out, name)
	}
	return out
}

func (f Field) propertyOf(name string) string {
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
