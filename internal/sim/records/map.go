package records

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Map is a map whose values are records. The zero value is empty.
type Map[K string | int64, V any] struct {
	Shelf
	items map[K]V
}

// Get returns the zero value for an unknown key.
func (m *Map[K, V]) Get(key K) V {
	value, found := m.items[key]
	if found && m.Noting() {
		m.Lend(fmt.Sprint(key), value)
	}
	return value
}

// Has reports whether a key has a value.
func (m *Map[K, V]) Has(key K) bool {
	_, found := m.items[key]
	return found
}

// Len counts the keys.
func (m *Map[K, V]) Len() int { return len(m.items) }

// Keys lists the keys in order.
func (m *Map[K, V]) Keys() []K { return slices.Sorted(maps.Keys(m.items)) }

// All yields the keys and values in no order.
func (m *Map[K, V]) All(yield func(K, V) bool) {
	for key := range m.items {
		if !yield(key, m.Get(key)) {
			return
		}
	}
}

// Set adds or replaces a value.
func (m *Map[K, V]) Set(key K, value V) {
	if m.Delete(key); m.items == nil {
		m.items = map[K]V{}
	}
	m.items[key] = value
	m.Add(fmt.Sprint(key), value)
}

// Delete removes a key, if it is there.
func (m *Map[K, V]) Delete(key K) {
	if value, found := m.items[key]; found {
		delete(m.items, key)
		m.Remove(fmt.Sprint(key), value)
	}
}

// EachRecord implements [Collection].
func (m *Map[K, V]) EachRecord(visit func(name, item any)) {
	for key, value := range m.items {
		visit(fmt.Sprint(key), value)
	}
}

// MarshalJSON writes an object.
func (m *Map[K, V]) MarshalJSON() ([]byte, error) {
	if m.hollow() || len(m.items) == 0 {
		return []byte("{}"), nil
	}
	return json.Marshal(m.items)
}

// UnmarshalJSON reads an object.
func (m *Map[K, V]) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &m.items) }
