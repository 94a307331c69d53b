// Package wire holds what all of IONOS's simulated JSON APIs share: properties, answers and errors.
package wire

import (
	"maps"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// Object is a JSON object.
type Object = map[string]any

// Props are an object's properties. They hold only what encoding/json decodes to, so they read the same
// before and after they are stored. Their methods take a name, or a path such as "connections.0.cidr".
type Props map[string]any

// AsProps is nil for what is no [Object].
func AsProps(value any) Props {
	nested, _ := value.(Object)
	return nested
}

// At is the value at a path, or nil.
func (p Props) At(path string) any {
	if value, found := p[path]; found || !strings.Contains(path, ".") {
		return value
	}
	var value any = Object(p)
	for step := range strings.SplitSeq(path, ".") {
		items, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(items) {
			value = items[i]
		} else {
			value = AsProps(value)[step]
		}
	}
	return value
}

// Str is a string, or "".
func (p Props) Str(path string) string {
	value, _ := p.At(path).(string)
	return value
}

// Num is a number, or 0.
func (p Props) Num(path string) float64 {
	value, _ := p.At(path).(float64)
	return value
}

// Is reports whether the property is true.
func (p Props) Is(path string) bool { return p.At(path) == true }

// Child is a nested object, or nil.
func (p Props) Child(path string) Props { return AsProps(p.At(path)) }

// List is a list, or nil.
func (p Props) List(path string) []any {
	value, _ := p.At(path).([]any)
	return value
}

// Strs are the strings of a list.
func (p Props) Strs(path string) []string {
	var texts []string
	for _, value := range p.List(path) {
		if text, ok := value.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// Children are the objects of a list.
func (p Props) Children(path string) []Props { return lists.Each(p.List(path), AsProps) }

// Has reports whether the property is set and not empty.
func (p Props) Has(path string) bool {
	switch value := p.At(path).(type) {
	case nil:
		return false
	case string:
		return value != ""
	case []any:
		return len(value) > 0
	case Object:
		return len(value) > 0
	default:
		return true
	}
}

// With returns a deep copy of p, overlaid with changes.
func (p Props) With(changes Props) Props {
	merged := Props{}
	maps.Copy(merged, p)
	maps.Copy(merged, changes)
	for name, value := range merged {
		merged[name] = Copy(value)
	}
	return merged
}

// Copy copies a value at every depth.
func Copy(value any) any {
	switch value := value.(type) {
	case Object:
		return Object(Props(value).With(nil))
	case []any:
		return lists.Each(value, Copy)
	default:
		return value
	}
}

// List makes a JSON list.
func List[T any](values ...T) []any { return lists.Each(values, func(value T) any { return value }) }

// Text is a string itself, and the JSON of anything else.
func Text(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return kernel.JSON(value)
}
