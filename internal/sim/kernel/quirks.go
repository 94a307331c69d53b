package kernel

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
)

// unknownField is the field that no client knows.
const unknownField = "added_later"

// Quirks are the ways in which a slightly different API might word a cloud's answers,
// by the names of JSON fields. In every cloud, an object may also gain an unknown
// field, and what is empty may be null. None of this is a known behaviour.
type Quirks struct {
	// Verbatim fields hold the user's own keys or text, and stay as they are unless empty.
	Verbatim []string
	// Unordered lists are reversed, unless the request has the parameter SortedBy.
	Unordered []string
	SortedBy  string
	// Upper and Lower fields change their letter case.
	Upper, Lower []string
	// Renamed gives the enum values and error codes of a field other names.
	Renamed map[string]map[string]string
	// Defaults take the place of null.
	Defaults map[string]any
}

// Quirky is a [Cloud] that has more quirks than those of every cloud.
type Quirky interface{ Quirks() Quirks }

// variant is one slightly different API. The seed and the rate decide which quirks it
// has, and it keeps them from one answer to the next, as an API does.
type variant struct {
	Quirks
	seed uint64
	rate float64
}

func newVariant(cloud Cloud, options *Options) variant {
	v := variant{seed: options.Seed, rate: options.Faults.Quirk}
	if _, isStore := cloud.(objectStore); isStore {
		v.rate = 0
	}
	if quirky, ok := cloud.(Quirky); ok && v.rate > 0 {
		v.Quirks = quirky.Quirks()
	}
	return v
}

func (v variant) has(quirk, field string) bool {
	if v.rate == 1 {
		return true
	}
	sum := sha256.Sum256(fmt.Append(nil, v.seed, quirk, "/", field))
	return float64(binary.BigEndian.Uint32(sum[:])) < v.rate*(math.MaxUint32+1)
}

// serve answers in the variant's words, and takes them back in a request.
func (v variant) serve(env *Env, req *Request, usual func() Response) Response {
	if v.rate == 0 {
		return usual()
	}
	req.Body, _ = rewrite(req.Body, withoutUnknown)
	response := usual()
	if req.Query.Has(v.SortedBy) {
		v.Unordered = nil
	}
	var changed bool
	if response.Body, changed = rewrite(response.Body, func(body any) any { return v.reword("", body) }); changed {
		env.fired = append(env.fired, Quirk)
	}
	return response
}

// rewrite edits a JSON object, and leaves any other body alone.
func rewrite(body []byte, edit func(any) any) (_ []byte, changed bool) {
	var object map[string]any
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if !json.Valid(body) || decoder.Decode(&object) != nil || len(object) == 0 {
		return body, false
	}
	before := JSON(object)
	if after := JSON(edit(object)); after != before {
		return []byte(after), true
	}
	return body, false
}

func withoutUnknown(value any) any {
	switch value := value.(type) {
	case map[string]any:
		delete(value, unknownField)
		for _, nested := range value {
			withoutUnknown(nested)
		}
	case []any:
		for _, item := range value {
			withoutUnknown(item)
		}
	}
	return value
}

func (v variant) reword(field string, value any) any {
	switch value := value.(type) {
	case string:
		return v.rewordText(field, value)
	case []any:
		for i, item := range value {
			value[i] = v.reword(field, item)
		}
		if slices.Contains(v.Unordered, field) && v.has("order", field) {
			slices.Reverse(value)
		}
	case map[string]any:
		for name, nested := range value {
			value[name] = v.rewordField(name, nested)
		}
		if v.has("field", field) {
			value[unknownField] = map[string]any{"state": "preview"}
		}
	}
	return value
}

func (v variant) rewordField(name string, value any) any {
	fallback, hasDefault := v.Defaults[name]
	switch {
	case value == nil && hasDefault && v.has("default", name):
		return fallback
	case isEmpty(value) && v.has("null", name):
		return nil
	case isEmpty(value) || slices.Contains(v.Verbatim, name):
		return value
	default:
		return v.reword(name, value)
	}
}

func (v variant) rewordText(field, text string) string {
	other, renamed := v.Renamed[field][text]
	switch {
	case renamed && v.has("name "+text, field):
		return other
	case slices.Contains(v.Upper, field) && v.has("case", field):
		return strings.ToUpper(text)
	case slices.Contains(v.Lower, field) && v.has("case", field):
		return strings.ToLower(text)
	default:
		return text
	}
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	default:
		return value == ""
	}
}
