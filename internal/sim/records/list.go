package records

import (
	"encoding/json"
	"slices"
)

// List is a slice whose items are records. It grows only at its end. The zero value is empty.
type List[T any] struct {
	Shelf
	items []T
	// names ascend, and stay with their items when others go.
	names []int
}

// Len counts the items.
func (l *List[T]) Len() int { return len(l.items) }

// At returns one item.
func (l *List[T]) At(i int) T {
	if l.Noting() {
		l.Lend(l.names[i], l.items[i])
	}
	return l.items[i]
}

// All returns the items in a slice that is the list's own.
func (l *List[T]) All() []T {
	if l.Noting() {
		l.EachRecord(l.Lend)
	}
	return l.items
}

// Append adds an item at the end.
func (l *List[T]) Append(item T) {
	name := 0
	if len(l.names) > 0 {
		name = l.names[len(l.names)-1] + 1
	}
	l.items, l.names = append(l.items, item), append(l.names, name)
	l.Add(name, item)
}

// Shift takes the first item out.
func (l *List[T]) Shift() T {
	first := l.items[0]
	l.Remove(l.names[0], first)
	l.items, l.names = l.items[1:], l.names[1:]
	return first
}

// EachRecord implements [Collection].
func (l *List[T]) EachRecord(visit func(name, item any)) {
	for i, item := range l.items {
		visit(l.names[i], item)
	}
}

// MarshalJSON writes an array.
func (l *List[T]) MarshalJSON() ([]byte, error) { return MarshalArray(&l.Shelf, l.items) }

// UnmarshalJSON reads an array.
func (l *List[T]) UnmarshalJSON(data []byte) error {
	var items []T
	err := json.Unmarshal(data, &items)
	for _, item := range items {
		l.Append(item)
	}
	return err
}

// Index holds a list of texts for each key. No list is empty.
type Index struct{ Map[string, *List[string]] }

// Of returns a key's texts, oldest first, in a slice that is the index's own. It is nil for an unknown key.
func (x *Index) Of(key string) []string {
	if list := x.items[key]; list != nil {
		return list.items
	}
	return nil
}

// Join adds a text to a key's list.
func (x *Index) Join(key, text string) {
	if x.items[key] == nil {
		x.Set(key, &List[string]{})
	}
	x.items[key].Append(text)
}

// Leave takes a text out of a key's list, if it is there.
func (x *Index) Leave(key, text string) {
	list, i := x.items[key], slices.Index(x.Of(key), text)
	if i < 0 {
		return
	}
	list.Remove(list.names[i], text)
	list.items, list.names = slices.Delete(list.items, i, i+1), slices.Delete(list.names, i, i+1)
	if list.Len() == 0 {
		x.Delete(key)
	}
}
