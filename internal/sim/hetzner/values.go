package hetzner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// idOrName is a reference that a client may send as a number or a string [spec].
type idOrName string

// UnmarshalJSON takes both forms.
func (k *idOrName) UnmarshalJSON(data []byte) error {
	var id int64
	if string(data) != "null" && json.Unmarshal(data, &id) == nil {
		*k = idOrName(decimal(id))
		return nil
	}
	return json.Unmarshal(data, (*string)(k))
}

// id is 0 for a name.
func (k idOrName) id() int64 {
	id, err := strconv.ParseInt(string(k), 10, 64)
	if err != nil {
		return 0
	}
	return id
}

// nullable tells an absent field from a null one.
type nullable[T any] struct {
	present bool
	value   *T
}

// UnmarshalJSON runs for null too.
func (n *nullable[T]) UnmarshalJSON(data []byte) error {
	n.present = true
	return json.Unmarshal(data, &n.value)
}

// none is the body of a request that takes none.
type none struct{}

// set overwrites a field if the request holds a value for it.
func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func valueOr[T any](value *T, fallback T) T {
	set(&fallback, value)
	return fallback
}

// orNull renders the zero value as null.
func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K {
	return append([]K{}, slices.Sorted(maps.Keys(m))...)
}

func decimal(id int64) string { return strconv.FormatInt(id, 10) }

func spoken(noun string) string { return strings.ReplaceAll(noun, "_", " ") }

func text(value any) string { return fmt.Sprint(value) }

func repeats[T comparable](items []T) bool {
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		seen[item] = true
	}
	return len(seen) < len(items)
}

// lazyPattern is for long counted repeats, which would slow every start of the binary.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
