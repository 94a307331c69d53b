package ionos

import (
	"maps"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

type object = map[string]any

// props are an entity's properties. They hold only what encoding/json decodes to,
// so a world reads the same before and after it is stored.
type props map[string]any

func asProps(value any) props {
	nested, _ := value.(object)
	return nested
}

func (p props) str(name string) string {
	value, _ := p[name].(string)
	return value
}

func (p props) num(name string) float64 {
	value, _ := p[name].(float64)
	return value
}

func (p props) is(name string) bool { return p[name] == true }

func (p props) child(name string) props { return asProps(p[name]) }

func (p props) list(name string) []any {
	value, _ := p[name].([]any)
	return value
}

func (p props) strs(name string) []string {
	var texts []string
	for _, value := range p.list(name) {
		if text, ok := value.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func (p props) children(name string) []props { return lists.Each(p.list(name), asProps) }

// has reports whether the property is set and not empty.
func (p props) has(name string) bool {
	switch value := p[name].(type) {
	case nil:
		return false
	case string:
		return value != ""
	case []any:
		return len(value) > 0
	case object:
		return len(value) > 0
	default:
		return true
	}
}

// with returns a deep copy of p, overlaid with changes.
func (p props) with(changes props) props {
	merged := props{}
	maps.Copy(merged, p)
	maps.Copy(merged, changes)
	for name, value := range merged {
		merged[name] = deepCopy(value)
	}
	return merged
}

func deepCopy(value any) any {
	switch value := value.(type) {
	case object:
		return object(props(value).with(nil))
	case []any:
		return lists.Each(value, deepCopy)
	default:
		return value
	}
}

func anys[T any](values ...T) []any { return lists.Each(values, func(value T) any { return value }) }

// asText is a string itself, and the JSON of anything else.
func asText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return kernel.JSON(value)
}
