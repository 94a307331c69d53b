// Package usage learns from a configuration what it expects of values that have to be
// made up: it follows each reference through locals, modules, loops and functions, and
// notes what is done with it. It evaluates nothing and runs nothing.
package usage

import "cmp"

// Kind is a value's type, as far as its uses tell.
type Kind string

// The kinds. The zero value leaves the type open.
const (
	Text   Kind = "text"
	Number Kind = "number"
	Bool   Kind = "bool"
	List   Kind = "list"
	Map    Kind = "map"
)

// Format is what a text must look like.
type Format string

// The formats. The last four hold another value, which is [Shape.Decoded].
const (
	IPv4        Format = "ipv4"
	IPv6        Format = "ipv6"
	CIDR        Format = "cidr"
	Digits      Format = "digits"
	UUID        Format = "uuid"
	PublicKey   Format = "public key"
	PrivateKey  Format = "private key"
	Certificate Format = "certificate"
	Timestamp   Format = "timestamp"

	JSON      Format = "json"
	YAML      Format = "yaml"
	Base64    Format = "base64"
	Separated Format = "separated"
)

// Shape is what a configuration expects of one value.
type Shape struct {
	Kind   Kind   `json:"kind,omitempty"`
	Format Format `json:"format,omitempty"`
	// Example is a text, number or bool that would do, such as one that the value is compared with.
	Example any `json:"example,omitempty"`

	// Fields are the attributes that are read.
	Fields map[string]*Shape `json:"fields,omitempty"`
	// Element is set for a collection, and Length is how many elements it needs.
	Element *Shape `json:"element,omitempty"`
	Length  int    `json:"length,omitempty"`
	// Indexed is set if an element is taken with no provision for an empty collection.
	Indexed bool `json:"-"`

	Decoded   *Shape `json:"decoded,omitempty"`
	Separator string `json:"separator,omitempty"`

	origin Origin
}

// Origin is the attribute of a made-up object that a value comes from.
type Origin struct {
	Site      *Site
	Attribute string
}

// Field returns the shape of an attribute, or nil. So does a nil shape.
func (s *Shape) Field(name string) *Shape {
	if s == nil {
		return nil
	}
	return s.Fields[name]
}

func (s *Shape) readField(name string) *Shape {
	if s.Fields == nil {
		s.Fields = map[string]*Shape{}
	}
	if s.Fields[name] == nil {
		s.Fields[name] = &Shape{origin: Origin{s.origin.Site, cmp.Or(s.origin.Attribute, name)}}
	}
	return s.Fields[name]
}

func (s *Shape) readElement() *Shape {
	if s.Element == nil {
		s.Element = &Shape{origin: s.origin}
	}
	return s.Element
}

func (s *Shape) decode(format Format, separator string) *Shape {
	if s.Decoded == nil {
		s.Kind, s.Format, s.Separator, s.Decoded = Text, format, separator, &Shape{origin: s.origin}
	}
	return s.Decoded
}

// expect notes one use. The first use of each sort counts, except that a number also serves as text.
func (s *Shape) expect(use Shape) {
	if s.Kind == "" || s.Kind == Text && s.Format == "" && (use.Kind == Number || use.Kind == Bool) {
		s.Kind = cmp.Or(use.Kind, s.Kind)
	}
	s.Format = cmp.Or(s.Format, use.Format)
	if s.Example == nil {
		s.Example = use.Example
	}
}

// Both is a shape that meets the uses of two. Either may be nil.
func Both(a, b *Shape) *Shape {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	both := &Shape{
		Fields: map[string]*Shape{}, Element: Both(a.Element, b.Element), Length: max(a.Length, b.Length),
		Decoded: Both(a.Decoded, b.Decoded), Separator: cmp.Or(a.Separator, b.Separator),
	}
	for _, shape := range []*Shape{a, b} {
		both.expect(*shape)
		for name, field := range shape.Fields {
			both.Fields[name] = Both(both.Fields[name], field)
		}
	}
	if both.Decoded != nil && a.Decoded == nil {
		both.Format = b.Format
	}
	return both
}
