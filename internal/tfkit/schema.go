// Package tfkit is the plumbing between terraform-plugin-framework and a
// provider's resources, written once: schemas, planning, comparison by meaning,
// state, timeouts and diagnostics. It knows no cloud.
//
// A resource declares a [Schema] whose attributes carry their own rules, and
// maps API objects to an [Object]. From that, tfkit builds every plan, keeps the
// user's spelling, and checks that what reads back is what was planned.
package tfkit

import (
	"maps"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
)

// Schema is a set of attributes and blocks by name.
type Schema map[string]Attr

type kind int

const (
	stringKind kind = iota
	intKind
	floatKind
	boolKind
	listKind
	setKind
	mapKind
	objectKind
)

// Attr describes one attribute or block. It is read-only for the user unless
// [Attr.Required], [Attr.Optional] or a method that implies one says otherwise.
type Attr struct {
	kind   kind
	elem   *Attr
	fields Schema
	doc    string

	required, optional, computed bool
	sensitive, secret, writeOnly bool
	block, plain                 bool
	deprecated                   string
	leastItems, mostItems        int

	fallback, revert            any
	replaces, unreadable, local bool
	link, shared, owns, resent  bool
	unwritten, assigned, asked  bool
	mentions, zeroWritten       bool
	usual                       []any
	exact, unordered, unsorted  bool
	same                        func(a, b string) bool
	store                       func(string) string
	key                         func(Object) string
	essence                     func(Object) Object
	checks                      []Check
	refersTo                    []string
}

// String is a text attribute.
func String(doc string) Attr { return Attr{kind: stringKind, doc: doc, computed: true} }

// Int is a whole number.
func Int(doc string) Attr { return Attr{kind: intKind, doc: doc, computed: true} }

// Float is a number with a fraction.
func Float(doc string) Attr { return Attr{kind: floatKind, doc: doc, computed: true} }

// Bool is true or false.
func Bool(doc string) Attr { return Attr{kind: boolKind, doc: doc, computed: true} }

// List is an ordered collection.
func List(doc string, elem Attr) Attr {
	return Attr{kind: listKind, doc: doc, elem: &elem, computed: true}
}

// Set is a collection with no order.
func Set(doc string, elem Attr) Attr {
	return Attr{kind: setKind, doc: doc, elem: &elem, computed: true}
}

// Map is a collection by text keys.
func Map(doc string, elem Attr) Attr {
	return Attr{kind: mapKind, doc: doc, elem: &elem, computed: true}
}

// Nested is an object, alone or as the element of a collection.
func Nested(doc string, fields Schema) Attr {
	return Attr{kind: objectKind, doc: doc, fields: fields, computed: true}
}

// ListBlock is a repeatable block whose order counts.
func ListBlock(doc string, fields Schema) Attr { return List(doc, Nested("", fields)).asBlock() }

// SetBlock is a repeatable block with no order.
func SetBlock(doc string, fields Schema) Attr { return Set(doc, Nested("", fields)).asBlock() }

// SingleBlock is a block that reads as one object, or null.
func SingleBlock(doc string, fields Schema) Attr { return Nested(doc, fields).asBlock() }

func (a Attr) asBlock() Attr { a.block = true; return a.Optional() }

// Required makes the user set it.
func (a Attr) Required() Attr { a.required, a.optional, a.computed = true, false, false; return a }

// Optional lets the user set it. Unset means empty, so removing it clears the value.
func (a Attr) Optional() Attr { a.required, a.optional, a.computed = false, true, false; return a }

// OptionalComputed lets the user set it. Unset means that the cloud chooses at
// creation, and that whatever is there stays afterwards. It also suits blocks.
func (a Attr) OptionalComputed() Attr {
	a.required, a.optional, a.computed = false, true, true
	return a
}

// Default lets the user set it. Unset means this value.
func (a Attr) Default(value any) Attr {
	a.fallback = a.coerce(value)
	return a.OptionalComputed()
}

// Reverts is [Attr.OptionalComputed] for a value that the cloud has a default for.
// Set and then removed, it goes back to this value, which may be [Unknown].
func (a Attr) Reverts(value any) Attr {
	a.revert = a.coerce(value)
	return a.OptionalComputed()
}

// Link marks a collection or an id that others may also write. Unset, it is left
// alone; set and then removed, what the configuration had put there is taken away.
// A collection of objects needs a [Attr.Key].
func (a Attr) Link() Attr { a.link = true; return a.OptionalComputed() }

// Shared is a [Attr.Link] that, once set, shows only the members that this
// resource put there, so that it never undoes the work of another.
func (a Attr) Shared() Attr { a.shared = true; return a.Link() }

// Replaces makes a change replace the object. A plan hook can overrule it with [Change.InPlace].
func (a Attr) Replaces() Attr { a.replaces = true; return a }

// Unreadable marks what an import cannot learn: a value that the API never
// returns, or whether a block is in the configuration at all. After an import,
// the configuration is taken to be right about it.
func (a Attr) Unreadable() Attr { a.unreadable = true; return a }

// Resent is [Attr.Unreadable] for a secret that an update can set. The first plan after an import updates it:
// were it taken to be right, a later edit would plan nothing, and the old password would stay in force.
func (a Attr) Resent() Attr { a.resent = true; return a.Unreadable() }

// Essential reports whether the value must be given, or can only change with a replacement.
func (a Attr) Essential() bool { return a.required || a.leastItems > 0 || a.replaces }

// Local marks a setting that only steers the provider. A change to nothing else
// is saved with no call to the resource.
func (a Attr) Local() Attr { a.local = true; return a }

// Owns marks ids of child objects that belong to this resource, so that no
// other resource is offered them as orphans.
func (a Attr) Owns() Attr { a.owns = true; return a }

// RefersTo says that the value names an object of one of the resource types, such as
// "hcloud_server". On a collection of plain values it holds for each member.
func (a Attr) RefersTo(types ...string) Attr { a.refersTo = types; return a }

// Mentions is [Attr.RefersTo] for an object that this one is no part of, such as a database's owner.
func (a Attr) Mentions(types ...string) Attr { a.mentions = true; return a.RefersTo(types...) }

// Unwritten keeps an argument out of an export: it only reports, or the link is written at its other end.
func (a Attr) Unwritten() Attr { a.unwritten = true; return a }

// Asked makes an export write a variable for an optional argument that no read shows.
func (a Attr) Asked() Attr { a.asked = true; return a }

// ZeroWritten keeps a 0 that the API shows, in an import and an export. It is for what cannot be [Attr.Exact] because
// the official provider's state has 0 for what is unset.
func (a Attr) ZeroWritten() Attr { a.zeroWritten = true; return a }

// Usually names what the cloud chooses for an argument that is unset. An export does not spell that out.
// For a required one that no read shows, it is what an export writes.
func (a Attr) Usually(values ...any) Attr { a.usual = lists.Each(values, a.coerce); return a }

// Assigned marks addresses or a range that the cloud picks. An export refers to them wherever else they stand.
func (a Attr) Assigned() Attr { a.assigned = true; return a }

// Exact keeps null apart from 0, false and empty, which otherwise mean the same.
func (a Attr) Exact() Attr { a.exact = true; return a }

// Unordered makes a list compare like a set.
func (a Attr) Unordered() Attr { a.unordered = true; return a }

// Unsorted makes an export write an [Attr.Unordered] list in the API's order, since the official provider minds it.
func (a Attr) Unsorted() Attr { a.unsorted = true; return a }

// Same says when two texts mean the same. Its first argument is the one in the state.
func (a Attr) Same(same func(stored, other string) bool) Attr { a.same = same; return a }

// Stored keeps a digest in the state in place of the text, which stays in [Change.Config].
func (a Attr) Stored(digest func(string) string) Attr { a.store = digest; return a }

// Key identifies the members of a collection of objects. It returns "" while the key is unknown.
func (a Attr) Key(key func(Object) string) Attr { a.key = key; return a }

// Essence narrows each object of a collection to the attributes that count when it is compared.
func (a Attr) Essence(essence func(Object) Object) Attr {
	elem := *a.elem
	elem.essence, a.elem = essence, &elem
	return a
}

// Check adds rules for the value. They run in the plan, when the value changes.
func (a Attr) Check(checks ...Check) Attr { a.checks = slices.Concat(a.checks, checks); return a }

// Items bounds the length of a collection. A most of 0 is no bound.
func (a Attr) Items(least, most int) Attr { a.leastItems, a.mostItems = least, most; return a }

// Sensitive hides the value in plans and messages.
func (a Attr) Sensitive() Attr { a.sensitive = true; return a }

// Secret hides the value in messages only. It is for a value that the official
// schema leaves open, where [Attr.Sensitive] would break outputs that use it.
func (a Attr) Secret() Attr { a.secret = true; return a }

// WriteOnly keeps the value out of plan and state. It is in [Change.Config].
func (a Attr) WriteOnly() Attr { a.writeOnly = true; return a.Optional() }

// Deprecated warns whoever sets it.
func (a Attr) Deprecated(advice string) Attr { a.deprecated = advice; return a }

// Plain exposes a read-only collection of objects as a bare type, as the
// plugin SDK does, and not as nested attributes.
func (a Attr) Plain() Attr { a.plain = true; return a }

// Doc replaces the description.
func (a Attr) Doc(doc string) Attr { a.doc = doc; return a }

// Computed returns the attribute as a data source has it: read-only throughout,
// with no rules, and never a block.
func (a Attr) Computed() Attr {
	out := Attr{
		kind:       a.kind,
		doc:        a.doc,
		computed:   true,
		sensitive:  a.sensitive,
		deprecated: a.deprecated,
		plain:      a.plain,
		fields:     a.fields.Computed(),
	}
	if a.elem != nil {
		out.elem = new(a.elem.Computed())
	}
	return out
}

// AsSet turns a list into a set.
func (a Attr) AsSet() Attr { a.kind = setKind; return a }

// Block returns a collection of objects as a block again, for a data source that has it so.
func (a Attr) Block() Attr { return a.asBlock() }

// Computed applies [Attr.Computed] to every attribute.
func (s Schema) Computed() Schema {
	out := make(Schema, len(s))
	for name, attr := range s {
		out[name] = attr.Computed()
	}
	return out
}

// With returns the schema with attributes added or replaced.
func (s Schema) With(more Schema) Schema {
	out := make(Schema, len(s)+len(more))
	maps.Copy(out, s)
	maps.Copy(out, more)
	return out
}

// Without returns the schema less some attributes.
func (s Schema) Without(names ...string) Schema {
	out := maps.Clone(s)
	for _, name := range names {
		delete(out, name)
	}
	return out
}

// Edit returns the schema with the attribute at a path, such as "upstream.host", changed, or dropped if change is nil.
func (s Schema) Edit(path string, change func(Attr) Attr) Schema {
	name, rest, deeper := strings.Cut(path, ".")
	a := s.attr(name)
	switch {
	case !deeper && change == nil:
		return s.Without(name)
	case !deeper:
		a = change(a)
	case a.elem != nil:
		elem := *a.elem
		elem.fields, a.elem = elem.fields.Edit(rest, change), &elem
	default:
		a.fields = a.fields.Edit(rest, change)
	}
	return s.With(Schema{name: a})
}

// Searchable returns the schema with some attributes made optional, as a data source's arguments are.
func (s Schema) Searchable(names ...string) Schema {
	out := maps.Clone(s)
	for _, name := range names {
		out[name] = s.attr(name).OptionalComputed()
	}
	return out
}

func (s Schema) attr(name string) Attr {
	attr, found := s[name]
	if !found {
		panic("the schema has no attribute " + name)
	}
	return attr
}

func (s Schema) names() []string { return slices.Sorted(maps.Keys(s)) }

func (a Attr) isSequence() bool { return a.kind == listKind || a.kind == setKind }

func (a Attr) isOrdered() bool { return a.kind == listKind && !a.unordered }

func (a Attr) holdsObjects() bool { return a.isSequence() && a.elem.kind == objectKind }

func (a Attr) isSecret() bool { return a.sensitive || a.secret || a.writeOnly || a.store != nil }

func (a Attr) settable() bool { return a.required || a.optional }
