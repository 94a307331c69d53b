package records

import (
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"strings"
)

// Collection is a JSON array or object whose items are records. It embeds a [Shelf].
type Collection interface {
	shelf() *Shelf
	// EachRecord names each item. In an array the names are numbers, which give the order.
	EachRecord(visit func(name, item any))
}

// Shelf is a collection's place in a journal. The zero value notes nothing.
type Shelf struct {
	journal *Journal
	path    string
}

func (s *Shelf) shelf() *Shelf { return s }

// Add notes a new item, with the collections in it.
func (s *Shelf) Add(name, item any) {
	if s.journal != nil {
		s.journal.add(s.pathOf(name), item)
	}
}

// Remove notes that an item is gone, with the collections in it.
func (s *Shelf) Remove(name, item any) {
	if s.journal != nil {
		s.journal.remove(s.pathOf(name), item)
	}
}

// Noting reports whether [Shelf.Lend] has any effect now.
func (s *Shelf) Noting() bool { return s.journal != nil && !s.journal.reading }

// Lend notes an item that is handed out, and so may get changed.
func (s *Shelf) Lend(name, item any) {
	if s.Noting() {
		s.journal.noted[s.pathOf(name)] = item
	}
}

func (s *Shelf) pathOf(name any) string {
	if text, is := name.(string); is {
		return s.path + "/" + url.PathEscape(text)
	}
	return fmt.Sprintf("%s/%020d", s.path, name)
}

func (s *Shelf) hollow() bool { return s.journal != nil && s.journal.encoding }

// MarshalArray encodes the items of an array, unless they are being stored as records of their own.
func MarshalArray[T any](s *Shelf, items []T) ([]byte, error) {
	if s.hollow() || len(items) == 0 {
		return []byte(emptyArray), nil
	}
	return json.Marshal(items)
}

// eachCollection visits the value if it is a collection, or else those among its fields and theirs.
// What lies behind a further pointer stays in the value's own record.
func eachCollection(path string, value any, visit func(path string, c Collection)) {
	if c, is := value.(Collection); is {
		visit(path, c)
		return
	}
	pointer := reflect.ValueOf(value)
	if pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Struct {
		return
	}
	for field, content := range pointer.Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" && field.IsExported() && content.Kind() == reflect.Struct {
			eachCollection(path+"/"+name, content.Addr().Interface(), visit)
		}
	}
}
