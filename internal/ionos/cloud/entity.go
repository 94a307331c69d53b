package cloud

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
)

// Props are an object's properties, as encoding/json decodes them.
type Props map[string]any

// AsProps views a nested object.
func AsProps(value any) Props {
	if p, ok := value.(Props); ok {
		return p
	}
	nested, _ := value.(map[string]any)
	return nested
}

// String returns a text or a number as text, and "" for anything unset.
func (p Props) String(name string) string { return text(p[name]) }

// Number returns a number.
func (p Props) Number(name string) float64 {
	value, _ := strconv.ParseFloat(p.String(name), 64) // Anything else is 0.
	return value
}

// Nested returns an object.
func (p Props) Nested(name string) Props { return AsProps(p[name]) }

// Strings returns a list of texts.
func (p Props) Strings(name string) []string { return lists.Each(p.list(name), text) }

// Objects returns a list of objects.
func (p Props) Objects(name string) []Props { return lists.Each(p.list(name), AsProps) }

// At returns the value at a path such as "metadata.fqdn".
func (p Props) At(path string) any {
	if name, rest, deeper := strings.Cut(path, "."); deeper {
		return p.Nested(name).At(rest)
	}
	return p[path]
}

// Put sets the value at such a path.
func (p Props) Put(path string, value any) {
	name, rest, deeper := strings.Cut(path, ".")
	if deeper {
		nested := p.Nested(name).With(nil)
		nested.Put(rest, value)
		value = nested
	}
	p[name] = value
}

// With returns a copy with values added or replaced.
func (p Props) With(more Props) Props {
	merged := Props{}
	maps.Copy(merged, p)
	maps.Copy(merged, more)
	return merged
}

func (p Props) list(name string) []any { items, _ := p[name].([]any); return items }

func text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return fmt.Sprint(value)
	}
}

// Entity is one object of the API.
type Entity struct {
	ID       string
	Type     string
	Metadata struct {
		State       string
		CreatedDate time.Time
	}
	Properties Props
	Entities   map[string]struct{ Items []Entity }
}

// Name is the property of that name.
func (e Entity) Name() string { return e.Properties.String("name") }

// Children returns one of the entity's collections, oldest first, because the
// API's own order changes between reads.
func (e Entity) Children(collection string) []Entity {
	return oldestFirst(e.Entities[collection].Items)
}

// Child finds a member of one of the entity's collections.
func (e Entity) Child(collection, id string) (Entity, bool) {
	for _, child := range e.Entities[collection].Items {
		if child.ID == id {
			return child, true
		}
	}
	return Entity{}, false
}

// ChildIDs returns the ids in one of the entity's collections.
func (e Entity) ChildIDs(collection string) []string {
	return lists.Each(e.Children(collection), func(child Entity) string { return child.ID })
}

// BornWith reports whether one request seems to have made both entities. A
// separate request for a child has to wait for its server, which takes longer.
func (e Entity) BornWith(other Entity) bool {
	return e.Metadata.CreatedDate.Sub(other.Metadata.CreatedDate).Abs() < 15*time.Second
}

func (e Entity) describe(noun string) string { return fmt.Sprintf("%s %q (%s)", noun, e.Name(), e.ID) }

func oldestFirst(entities []Entity) []Entity {
	order := func(e Entity) string {
		return fmt.Sprintf("%s %3s %s %s", e.Metadata.CreatedDate.UTC().Format(time.RFC3339),
			e.Properties.String("pciSlot"), e.Name(), e.ID)
	}
	return slices.SortedFunc(slices.Values(entities), func(a, b Entity) int {
		return strings.Compare(order(a), order(b))
	})
}

// Draft is an object to be created, with the children that come in the same request.
type Draft struct {
	Properties Props
	Children   map[string][]Draft
}

func (d Draft) body() Props {
	body, entities := Props{"properties": d.Properties.With(nil)}, Props{}
	for collection, children := range d.Children {
		if len(children) > 0 {
			entities[collection] = Props{"items": lists.Each(children, Draft.body)}
		}
	}
	if len(entities) > 0 {
		body["entities"] = entities
	}
	return body
}

// madeAs reports whether the entity shows as many children as the draft has.
func (d Draft) madeAs(e Entity) bool {
	for collection, children := range d.Children {
		live := e.Entities[collection].Items
		if len(live) < len(children) || len(children) == 1 && !slices.ContainsFunc(live, children[0].madeAs) {
			return false
		}
	}
	return true
}
