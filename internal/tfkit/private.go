package tfkit

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

const (
	notesKey     = "settle"
	notesVersion = 1
)

// notes is what Settle keeps in a resource's private state. Other providers ignore it.
type notes struct {
	Version int `json:"version"`
	// Imported lasts from an import to the first update.
	Imported bool `json:"imported,omitempty"`
	// Unfinished marks a create that was interrupted after the object existed.
	Unfinished bool `json:"unfinished,omitempty"`
	// Pending is work that was still running when the last operation stopped.
	Pending []string `json:"pending,omitempty"`
	// HandedOver and Covered go from the plan of a deletion to its apply: see [Link] and [Removal.Cover].
	HandedOver bool     `json:"handed_over,omitempty"`
	Covered    []string `json:"covered,omitempty"`
	// Links is nil until Settle has created or updated the resource.
	Links links `json:"links"`
}

// links holds, by path, the members that the configuration gave to each [Attr.Link],
// and an empty list for each [Attr.Reverts] that it set.
type links map[string][]string

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func readNotes(ctx context.Context, private privateState) (notes, error) {
	var n notes
	content, _ := private.GetKey(ctx, notesKey) // Only a reserved key is refused.
	if len(content) == 0 {
		return n, nil
	}
	if err := json.Unmarshal(content, &n); err != nil {
		return n, fmt.Errorf("the resource's private state is damaged: %w", err)
	}
	if n.Version > notesVersion {
		return n, fmt.Errorf("the state was written by a newer Settle (format %d, this one reads up to %d): "+
			"upgrade Settle", n.Version, notesVersion)
	}
	return n, nil
}

func (n notes) write(ctx context.Context, private privateState) diag.Diagnostics {
	n.Version = notesVersion
	content, _ := json.Marshal(n) // Plain data always marshals.
	return private.SetKey(ctx, notesKey, content)
}

func (l links) holds(a Attr, at string, member any) bool {
	return slices.ContainsFunc(l[at], func(own string) bool {
		switch {
		case a.holdsObjects():
			return own == a.keyOf(member)
		case a.isSequence():
			return a.elem.means(a.elem.coerce(own), member)
		default:
			return a.means(a.coerce(own), member)
		}
	})
}

// collect records the links that a configuration sets.
func (l links) collect(s Schema, at string, config Object) links {
	for name, attr := range s {
		if attr.revert != nil && !attr.isUnset(config[name]) {
			l[at+name] = []string{}
		}
		switch {
		case attr.link && attr.isUnset(config[name]):
		case attr.link && attr.holdsObjects():
			l[at+name] = members(config[name], attr.keyOf)
		case attr.link && attr.isSequence():
			l[at+name] = members(config[name], toString)
		case attr.link:
			l[at+name] = []string{toString(config[name])}
		case attr.kind == objectKind && config[name] != nil:
			l.collect(attr.fields, at+name+".", toObject(config[name]))
		case attr.holdsObjects():
			for i, member := range items(config[name]) {
				l.collect(attr.elem.fields, attr.memberPath(at+name, i, member), toObject(member))
			}
		}
	}
	return l
}

// narrow drops from each shared link the members that others put there.
func (l links) narrow(s Schema, live Object) {
	for name, attr := range s {
		if _, set := l[name]; set && attr.shared && live[name] != nil {
			live[name] = slices.DeleteFunc(items(live[name]), func(member any) bool {
				return !l.holds(attr, name, member)
			})
		}
	}
}
