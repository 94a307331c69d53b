// Package records divides a JSON document into records, and notes which of them may have changed, so that saving a
// change costs the same however large the document is. It knows no cloud and no file.
//
// Each item of a [Collection] is a record. The collection notes every item that it hands out, so code that changes
// one has nothing to remember, as long as it keeps no pointer to it from one request to the next.
package records

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Record is one part of a document, in which its own collections are empty.
type Record struct {
	// Path holds the escaped names that lead to it, each after a slash.
	Path string
	// Data is nil for a record that is gone.
	Data json.RawMessage
}

// Journal notes the changes to one document. A nil Journal notes nothing.
type Journal struct {
	root any
	// noted holds values by their paths, and nil for what is gone.
	noted map[string]any
	// reading is set while nothing that is handed out gets changed, and encoding while records are made.
	reading, encoding bool
}

// Follow starts a journal of the document that root points to, with every record noted.
func Follow(root any) *Journal {
	j := &Journal{root: root, noted: map[string]any{}}
	j.add("", root)
	return j
}

// Reading runs a function that changes none of the items that it gets.
func (j *Journal) Reading(read func()) {
	if j != nil && !j.reading {
		j.reading = true
		defer func() { j.reading = false }()
	}
	read()
}

// Take returns the root and the records noted since the last call, in the order of their paths.
func (j *Journal) Take() ([]Record, error) {
	noted := j.noted
	j.noted, j.encoding, noted[""] = map[string]any{}, true, j.root
	defer func() { j.encoding = false }()
	taken := make([]Record, 0, len(noted))
	for _, path := range slices.Sorted(maps.Keys(noted)) {
		record := Record{Path: path}
		if value := noted[path]; value != nil {
			var err error
			if record.Data, err = json.Marshal(value); err != nil {
				return nil, fmt.Errorf("encoding %s: %w", path, err)
			}
		}
		taken = append(taken, record)
	}
	return taken, nil
}

func (j *Journal) add(path string, value any) {
	j.noted[path] = value
	eachCollection(path, value, func(path string, c Collection) {
		*c.shelf() = Shelf{j, path}
		c.EachRecord(c.shelf().Add)
	})
}

func (j *Journal) remove(path string, value any) {
	j.noted[path] = nil
	eachCollection(path, value, func(_ string, c Collection) {
		c.EachRecord(c.shelf().Remove)
		*c.shelf() = Shelf{}
	})
}
