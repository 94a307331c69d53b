package records

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"
)

const emptyArray = "[]"

// node is a place in a document. One with no data is a field of the record above it.
type node struct {
	data  json.RawMessage
	below map[string]*node
}

// Join puts all the records of a document together again.
func Join(all []Record) ([]byte, error) {
	root := &node{}
	for _, record := range all {
		at := root
		for _, escaped := range strings.Split(record.Path, "/")[1:] {
			name, err := url.PathUnescape(escaped)
			if err != nil {
				return nil, err
			}
			at = at.child(name)
		}
		at.data = record.Data
	}
	return root.join()
}

func (n *node) child(name string) *node {
	if n.below == nil {
		n.below = map[string]*node{}
	}
	if n.below[name] == nil {
		n.below[name] = &node{}
	}
	return n.below[name]
}

func (n *node) join() (joined json.RawMessage, err error) {
	if len(n.below) == 0 {
		return n.data, nil
	}
	isArray, fields := string(n.data) == emptyArray, map[string]json.RawMessage{}
	if !isArray {
		if err := json.Unmarshal(n.data, &fields); err != nil {
			return nil, err
		}
	}
	var items []json.RawMessage
	for _, name := range slices.Sorted(maps.Keys(n.below)) {
		child := n.below[name]
		if child.data == nil {
			child.data = fields[name]
		}
		if fields[name], err = child.join(); err != nil {
			return nil, err
		}
		items = append(items, fields[name])
	}
	if isArray {
		return json.Marshal(items)
	}
	return json.Marshal(fields)
}
