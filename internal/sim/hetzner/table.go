package hetzner

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/records"
	"github.com/settle/settle/internal/sim/twin"
)

// base is what all objects have.
type base struct {
	ID        int64     `json:"id"`
	Name      string    `json:"name,omitempty"`
	Labels    label.Set `json:"labels"`
	Created   time.Time `json:"created"`
	Protected bool      `json:"protected,omitempty"`
	// QueueEnd is when the last of the object's queued actions is over.
	QueueEnd time.Time `json:"line,omitzero"`
	// Overlay is what the live object's answer had beyond the model, in a twin.
	Overlay twin.Overlay `json:"overlay,omitempty"`
	// Unlisted marks an entry of a twin's catalogue that the live API no longer offers.
	Unlisted bool `json:"unlisted,omitempty"`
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
	records.Shelf
	// rows and the maps are for looking. What may get changed comes from a method, which lends it.
	rows   []T
	byID   map[int64]T
	byName map[string]T
	// touched collects the ids that are looked up while the table is watched.
	watched bool
	touched []int64
	// removed is the latest object to go, whose deletion may yet be announced.
	removed base
}

// anyTable is a table of any kind.
type anyTable interface {
	ids() []int64
	// item and baseOf are nil for an unknown id.
	item(id int64) describable
	baseOf(id int64) *base
	// lastName also knows the object that has just been removed.
	lastName(id int64) string
	watch()
	touch(id int64)
	// takeTouched ends the watch.
	takeTouched() []int64
}

func (t *table[T]) ids() []int64 {
	return lists.Each(t.rows, func(item T) int64 { return item.meta().ID })
}

func (t *table[T]) item(id int64) describable {
	if !t.has(id) {
		return nil
	}
	item, _ := any(t.byID[id]).(describable)
	return item
}

func (t *table[T]) baseOf(id int64) *base {
	if !t.has(id) {
		return nil
	}
	return t.get(id).meta()
}

func (t *table[T]) watch() { t.watched = true }

func (t *table[T]) touch(id int64) {
	if t.watched && id != 0 {
		t.touched = append(t.touched, id)
	}
}

func (t *table[T]) takeTouched() (ids []int64) {
	ids, t.touched, t.watched = t.touched, nil, false
	return ids
}

func (t *table[T]) add(item T) {
	if t.byID == nil {
		t.byID, t.byName = map[int64]T{}, map[string]T{}
	}
	at, _ := t.position(item.meta().ID)
	t.rows = slices.Insert(t.rows, at, item)
	t.byID[item.meta().ID] = item
	t.Add(item.meta().ID, item)
	t.touch(item.meta().ID)
	t.rename(item, item.meta().Name)
}

// get returns nil for an unknown id.
func (t *table[T]) get(id int64) T {
	t.touch(id)
	return t.lend(t.byID[id])
}

// lend tells the store of an object that may get changed. It passes nil on.
func (t *table[T]) lend(item T) T {
	var none T
	if item != none && t.Noting() {
		t.Lend(item.meta().ID, item)
	}
	return item
}

// all returns the rows, for any of them to be changed.
func (t *table[T]) all() []T {
	if t.Noting() {
		t.EachRecord(t.Lend)
	}
	return t.rows
}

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
		return t.lend(item)
	}
	return t.named(string(key))
}

// named returns nil for an unknown name.
func (t *table[T]) named(name string) T { return t.lend(t.byName[name]) }

// nameOf is empty for an unknown id.
func (t *table[T]) nameOf(id int64) string {
	if item, found := t.byID[id]; found {
		return item.meta().Name
	}
	return ""
}

func (t *table[T]) lastName(id int64) string {
	if t.removed.ID == id {
		return t.removed.Name
	}
	return t.nameOf(id)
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
		t.Remove(id, t.rows[i])
		t.removed = *t.rows[i].meta()
		t.touch(id)
		t.rows = slices.Delete(t.rows, i, i+1)
	}
}

// try runs an effect's check or change on an object, which may have gone meanwhile.
func (t *table[T]) try(id int64, do func(T) error) error {
	if !t.has(id) {
		return errGone
	}
	return do(t.get(id))
}

// change is try for an edit that cannot fail.
func (t *table[T]) change(id int64, edit func(T)) error {
	return t.try(id, func(item T) error { edit(item); return nil })
}

// EachRecord implements [records.Collection].
func (t *table[T]) EachRecord(visit func(name, item any)) {
	for _, item := range t.rows {
		visit(item.meta().ID, item)
	}
}

// MarshalJSON stores the rows alone.
func (t *table[T]) MarshalJSON() ([]byte, error) { return records.MarshalArray(&t.Shelf, t.rows) }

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
