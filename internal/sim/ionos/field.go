package ionos

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

type trait uint

const (
	required  trait = 1 << iota
	fixed           // refused in updates
	readOnly        // set by the cloud, ignored in writes
	secret          // stored as a digest, read back as null
	writeOnly       // read back as null
	unordered       // a list whose order the API does not keep
	lanNumber       // the id of a LAN of the same data center
	keptByPut       // not reset by a PUT that leaves it out
)

// field describes one property.
type field struct {
	name     string
	traits   trait
	fallback any
	// parse returns the value to store, or what is wrong with it.
	parse   func(value any) (any, string)
	fields  []field // of an object
	element *field  // of a list
}

func (f field) with(traits trait) field { f.traits |= traits; return f }
func (f field) or(value any) field      { f.fallback = value; return f }
func (f field) is(traits trait) bool    { return f.traits&traits != 0 }

func typed[T any](name, expected string, valid func(T) bool) field {
	return field{name: name, parse: func(value any) (any, string) {
		if converted, ok := value.(T); !ok || valid != nil && !valid(converted) {
			return nil, "Attribute value not allowed. Expected " + expected
		}
		return value, ""
	}}
}

func text(name string) field       { return typed[string](name, "a string", nil) }
func flag(name string) field       { return typed[bool](name, "a boolean", nil) }
func dictionary(name string) field { return typed[object](name, "an object", nil) }
func output(name string) field     { return field{name: name, traits: readOnly} }

func matching(name, pattern string) field {
	return typed(name, "a string matching "+pattern, regexp.MustCompile("^(?:"+pattern+")$").MatchString)
}

func number(name string, least, most float64) field {
	return typed(name, "a whole number from "+wire.Text(least)+" to "+wire.Text(most), func(n float64) bool {
		return n == math.Trunc(n) && n >= least && n <= most
	})
}

func count(name string) field { return number(name, 0, math.MaxInt32) }
func port(name string) field  { return number(name, 1, 65535) }
func lanID(name string) field { return number(name, 1, math.MaxInt32).with(required | lanNumber) }

// address takes an IP address or a range.
func address(name string) field {
	return typed(name, "an IP address or range", func(text string) bool { return parseRange(text).IsValid() })
}

// choice takes its options in any case, as licenceType does. [tests]
func choice(name string, options ...string) field {
	return field{name: name, parse: func(value any) (any, string) {
		for _, option := range options {
			if strings.EqualFold(option, wire.Text(value)) {
				return option, ""
			}
		}
		// The wording of a wrong choice. [live]
		expected := strings.Join(options, ", ")
		return nil, "Attribute value '" + wire.Text(value) + "' not allowed. Expected one of [" + expected + "]"
	}}
}

func record(name string, fields ...field) field {
	f := dictionary(name)
	f.fields = fields
	return f
}

// listOf is a list with the name of its element.
func listOf(element field) field {
	f := typed[[]any](element.name, "a list", nil)
	f.element = &element
	return f
}

func flags(fallback any, names ...string) []field {
	return lists.Each(names, func(name string) field { return flag(name).or(fallback) })
}

func fieldNamed(fields []field, name string) (field, bool) {
	at := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
	if at < 0 {
		return field{}, false
	}
	return fields[at], true
}

// parseProps checks what a client sent and returns what is to be stored. An
// explicit null is kept, because it clears the property. [sdk]
func (s scope) parseProps(fields []field, sent props, path string, whole bool) (props, *refusal) {
	parsed := props{}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		f, known := fieldNamed(fields, name)
		if _, live := s.Origins.Words[name]; !known && live { // A twin's client may send back what it has read.
			continue
		}
		if !known { // A misspelt property is not dropped in silence. [assumed]
			return nil, invalid(path+name, "Attribute is not known")
		}
		if f.is(readOnly) {
			continue
		}
		value, no := s.readValue(f, sent[name], path+name)
		if no != nil {
			return nil, no
		}
		parsed[name] = value
	}
	for _, f := range fields {
		if value, given := parsed[f.name]; f.is(required) && value == nil && (whole || given) {
			return nil, invalid(path+f.name, "Attribute '%s' is required", f.name) // [live]
		}
	}
	return parsed, nil
}

func (s scope) readValue(f field, sent any, path string) (any, *refusal) {
	if sent == nil {
		return nil, nil
	}
	value, problem := f.parse(sent)
	switch {
	case problem != "" && slices.Contains(s.Origins.Words[f.name], wire.Text(sent)):
		return sent, nil
	case problem != "":
		return nil, invalid(path, "%s", problem)
	case f.fields != nil:
		nested, no := s.parseProps(f.fields, wire.AsProps(value), path+".", true)
		return object(nested), no
	case f.element != nil:
		items, _ := wire.Copy(value).([]any)
		for i, item := range items {
			if item == nil {
				return nil, invalid(path, "A list cannot hold null")
			}
			var no *refusal
			if items[i], no = s.readValue(*f.element, item, path); no != nil {
				return nil, no
			}
		}
		return items, nil
	case f.is(secret) && value != "":
		return digest(wire.Text(value)), nil
	}
	return value, nil
}

func digest(text string) string { return kernel.Digest(text, 16) }

// fillDefaults sets every unset property that has a default, at any depth.
func fillDefaults(fields []field, p props) {
	for _, f := range fields {
		if p[f.name] == nil && f.fallback != nil {
			p[f.name] = wire.Copy(f.fallback)
		}
		if nested := p.Child(f.name); nested != nil {
			fillDefaults(f.fields, nested)
		}
		if f.element != nil && f.element.fields != nil {
			for _, item := range p.Children(f.name) {
				fillDefaults(f.element.fields, item)
			}
		}
	}
}
