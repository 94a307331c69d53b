package hetzner

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

// base is what all objects have.
type base struct {
	ID        int64     `json:"id"`
	Name      string    `json:"name,omitempty"`
	Labels    labels    `json:"labels"`
	Created   time.Time `json:"created"`
	Protected bool      `json:"protected,omitempty"`
	// Line is when the last of the object's queued actions is over.
	Line time.Time `json:"line,omitzero"`
}

func (b *base) meta() *base { return b }

// with completes the fields that every answer has.
func (b *base) with(fields obj) obj {
	fields["id"], fields["name"], fields["labels"], fields["created"] = b.ID, b.Name, b.Labels, kernel.Stamp(b.Created)
	return fields
}

func (b *base) protection() obj { return obj{"delete": b.Protected} }

type row interface {
	comparable
	renderer
	meta() *base
}

// table holds the objects of one kind, in the order of their ids. The zero value is empty.
type table[T row] struct {
	rows   []T
	byID   map[int64]T
	byName map[string]T
}

func (t *table[T]) add(item T) {
	if t.byID == nil {
		t.byID, t.byName = map[int64]T{}, map[string]T{}
	}
	at, _ := t.position(item.meta().ID)
	t.rows = slices.Insert(t.rows, at, item)
	t.byID[item.meta().ID] = item
	t.rename(item, item.meta().Name)
}

// get returns nil for an unknown id.
func (t *table[T]) get(id int64) T { return t.byID[id] }

func (t *table[T]) has(id int64) bool {
	_, found := t.byID[id]
	return found
}

func (t *table[T]) taken(name string) bool {
	_, found := t.byName[name]
	return found
}

// lookup finds an object by id, or else by name.
func (t *table[T]) lookup(key idOrName) T {
	if item, found := t.byID[key.id()]; found {
		return item
	}
	return t.byName[string(key)]
}

// nameOf is empty for an unknown id.
func (t *table[T]) nameOf(id int64) string {
	if item, found := t.byID[id]; found {
		return item.meta().Name
	}
	return ""
}

func (t *table[T]) rename(item T, name string) {
	delete(t.byName, item.meta().Name)
	if item.meta().Name = name; name != "" {
		t.byName[name] = item
	}
}

func (t *table[T]) position(id int64) (at int, found bool) {
	return slices.BinarySearchFunc(t.rows, id, func(item T, id int64) int { return cmp.Compare(item.meta().ID, id) })
}

func (t *table[T]) remove(id int64) {
	if i, found := t.position(id); found {
		delete(t.byName, t.rows[i].meta().Name)
		delete(t.byID, id)
		t.rows = slices.Delete(t.rows, i, i+1)
	}
}

// try runs an effect's check or change on an object, which may have gone meanwhile.
func (t *table[T]) try(id int64, do func(T) error) error {
	item, found := t.byID[id]
	if !found {
		return errGone
	}
	return do(item)
}

// change is try for an edit that cannot fail.
func (t *table[T]) change(id int64, edit func(T)) error {
	return t.try(id, func(item T) error { edit(item); return nil })
}

// MarshalJSON stores the rows alone.
func (t *table[T]) MarshalJSON() ([]byte, error) { return json.Marshal(append([]T{}, t.rows...)) }

// UnmarshalJSON indexes the stored rows.
func (t *table[T]) UnmarshalJSON(data []byte) error {
	var rows []T
	if err := json.Unmarshal(data, &rows); err != nil {
		return err
	}
	for _, item := range rows {
		t.add(item)
	}
	return nil
}
