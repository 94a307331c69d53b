// Package kit is what the Hetzner resources are built from: the attributes that they share, the
// read, import, list and data sources of a collection, and the checks against the API's catalogues.
// It knows no resource.
package kit

import (
	"slices"
	"strconv"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

type (
	// Resource declares a resource of the hcloud provider.
	Resource = tfkit.Resource[*cloud.Client]
	// DataSource declares one of its data sources.
	DataSource = tfkit.DataSource[*cloud.Client]
)

// LinkOf describes a link that is nothing but the ids of its two ends.
func LinkOf(from, to string) *tfkit.Link {
	return &tfkit.Link{Key: func(o tfkit.Object) string { return cloud.LinkID(o.Int(from), o.Int(to)) }}
}

// Text spells an id as the state's text attributes do.
func Text(id int64) string { return strconv.FormatInt(id, 10) }

// Named reads the id, name and labels of a plan.
func Named(planned tfkit.Object) cloud.Named {
	return cloud.Named{ID: planned.Int("id"), Name: planned.String("name"), Labels: planned.StringMap("labels")}
}

// Linked returns the id that a change gives a link, or nil if it leaves the link alone.
func Linked(change *tfkit.Change, name string) *int64 {
	if !change.Known(name) || !change.Changed(name) {
		return nil
	}
	return new(change.Int(name))
}

// Sorted returns ids in rising order.
func Sorted(ids []int64) []int64 { return slices.Sorted(slices.Values(ids)) }

// OrNull maps an empty text to null.
func OrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
