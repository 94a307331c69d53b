// Package madeup makes up values that are steady, and plausible enough for the expressions that use them.
package madeup

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/settle/settle/internal/engine/standin/usage"
)

// Wish says which value to make up. The same wish always gives the same value.
type Wish struct {
	// Seed tells the value from all others, such as by the address of its object.
	Seed string
	// Name is the attribute's. Context is more words, for a name such as "result" that says nothing.
	Name, Context string
	Shape         *usage.Shape
}

// Field is the wish for one of the value's attributes.
func (w Wish) Field(name string) Wish {
	return Wish{Seed: w.Seed + "." + name, Name: name, Context: w.Context, Shape: w.Shape.Field(name)}
}

// Element is the wish for one of the value's elements.
func (w Wish) Element(key string) Wish {
	element := Wish{Seed: w.Seed + "[" + key + "]", Name: singular(w.Name), Context: w.Context}
	if w.Shape != nil {
		element.Shape = w.Shape.Element
	}
	return element
}

func singular(name string) string {
	if stem, found := strings.CutSuffix(name, "sses"); found {
		return stem + "ss"
	}
	return strings.TrimSuffix(name, "s")
}

func (w Wish) digest() [sha256.Size]byte { return sha256.Sum256([]byte(w.Seed)) }

// pick is a number from least to most.
func (w Wish) pick(least, most uint64) uint64 {
	digest := w.digest()
	return least + binary.BigEndian.Uint64(digest[:])%(most-least+1)
}

// Value makes a value of a type, which may be open.
func (w Wish) Value(t cty.Type) cty.Value {
	w.Shape = cmp.Or(w.Shape, &usage.Shape{})
	var value cty.Value
	switch kind := w.kind(t); {
	case t.IsObjectType():
		fields := map[string]cty.Value{}
		for name, fieldType := range t.AttributeTypes() {
			fields[name] = w.Field(name).Value(fieldType)
		}
		value = cty.ObjectVal(fields)
	case kind == usage.List:
		value = w.list(elementType(t))
	case kind == usage.Map:
		value = w.mapping(elementType(t))
	case kind == usage.Bool:
		value = cty.BoolVal(w.Shape.Example != false)
	case kind == usage.Number:
		value = w.number()
	default:
		value = cty.StringVal(w.text())
	}
	if converted, err := convert.Convert(value, t); err == nil {
		return converted
	}
	return cty.NullVal(t)
}

func elementType(t cty.Type) cty.Type {
	if t.IsCollectionType() {
		return t.ElementType()
	}
	return cty.DynamicPseudoType
}

var (
	listName = regexp.MustCompile(
		`(^|_)(ips|ids|addresses|addrs|cidrs|blocks|ranges|servers|nameservers|names|keys)$`)
	numberName = regexp.MustCompile(`(^|_)(port|ttl|count|size|status_code)$`)
	boolName   = regexp.MustCompile(`^(is|has)_|(^|_)(enabled|ready|proxied)$`)
)

// kind goes by the type, then by the uses, and last by the name.
func (w Wish) kind(t cty.Type) usage.Kind {
	shape := w.Shape
	switch {
	case t != cty.DynamicPseudoType:
		return usage.KindOf(t)
	case len(shape.Fields) > 0:
		return usage.Map
	case shape.Kind != "" && (shape.Kind != usage.Text || !numberName.MatchString(w.Name)):
		return shape.Kind
	case shape.Element != nil || listName.MatchString(w.Name):
		return usage.List
	case numberName.MatchString(w.Name):
		return usage.Number
	case boolName.MatchString(w.Name):
		return usage.Bool
	}
	return usage.Text
}

func (w Wish) list(element cty.Type) cty.Value {
	items := make([]cty.Value, max(w.Shape.Length, 1))
	for i := range items {
		items[i] = w.Element(fmt.Sprint(i)).Value(element)
	}
	return cty.TupleVal(items)
}

// AnyKey is the key of a map of which no key is read.
const AnyKey = "stand-in"

// mapping has the keys that are read, or else one of its own.
func (w Wish) mapping(element cty.Type) cty.Value {
	fields := map[string]cty.Value{}
	for name := range w.Shape.Fields {
		field := w.Field(name)
		field.Shape = usage.Both(field.Shape, w.Shape.Element)
		fields[name] = field.Value(element)
	}
	if len(fields) == 0 {
		fields[AnyKey] = w.Element(AnyKey).Value(element)
	}
	return cty.ObjectVal(fields)
}

func (w Wish) number() cty.Value {
	switch example, given := w.Shape.Example.(float64); {
	case given:
		return cty.NumberFloatVal(example)
	case strings.HasSuffix(w.Name, "status_code"):
		return cty.NumberIntVal(200)
	case strings.HasSuffix(w.Name, "port"):
		return cty.NumberIntVal(443)
	case w.Name == "id" || strings.HasSuffix(w.Name, "_id"):
		return cty.MustParseNumberVal(w.digits())
	}
	return cty.NumberIntVal(1)
}

func (w Wish) text() string {
	inner := w
	inner.Shape = w.Shape.Decoded
	if w.Shape.Example != nil && w.Shape.Decoded == nil {
		return fmt.Sprint(w.Shape.Example)
	}
	// What is made up here has no unknown and no marks, so it always encodes.
	switch w.Shape.Format {
	case usage.JSON:
		value := inner.Value(cty.DynamicPseudoType)
		encoded, _ := ctyjson.Marshal(value, value.Type())
		return string(encoded)
	case usage.YAML:
		encoded, _ := yaml.Marshal(inner.Value(cty.DynamicPseudoType))
		return string(encoded)
	case usage.Base64:
		return base64.StdEncoding.EncodeToString([]byte(inner.Value(cty.String).AsString()))
	case usage.Separated:
		var parts []string
		for i := range max(inner.Shape.Length, 1) {
			element := inner.Element(fmt.Sprint(i))
			element.Name = w.Name
			parts = append(parts, element.Value(cty.String).AsString())
		}
		return strings.Join(parts, w.Shape.Separator)
	}
	return w.plainText()
}
