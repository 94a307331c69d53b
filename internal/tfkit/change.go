package tfkit

import (
	"slices"
)

// State is a resource instance as Read and Delete get it. Trust only its ids.
type State struct {
	Object
	notes notes
}

// Imported reports whether the resource has had no update since its import.
func (s *State) Imported() bool { return s.notes.Imported }

// Unfinished reports whether its create was interrupted after the object existed.
func (s *State) Unfinished() bool { return s.notes.Unfinished }

// Linked returns the members that the last applied configuration gave to a
// top-level [Attr.Link]. It is not known for state that another provider wrote.
func (s *State) Linked(name string) (members []string, known bool) {
	return s.notes.Links[name], s.notes.Links != nil
}

// Change is a resource instance as Plan, Create and Update get it. The embedded
// object is the plan, which the Plan hook may edit. Values that mean the same as
// before keep their prior spelling in it.
type Change struct {
	State
	Report
	// Prior is nil when the object is to be created.
	Prior Object
	// Config is the configuration as written. In Create and Update it disregards
	// ignore_changes, so act on the plan wherever that has the value.
	Config Object
	Run    *Run

	schema  Schema
	replace map[string]bool
}

// Creating reports whether the object is to be created, also as a replacement.
func (c *Change) Creating() bool { return c.Prior == nil }

// Changed reports whether the plan changes any of the attributes, or may.
// At creation it reports whether any has a value.
func (c *Change) Changed(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return !c.schema.attr(name).means(c.Prior[name], c.Get(name))
	})
}

// Matches reports whether a mapped API object has an attribute as planned.
func (c *Change) Matches(live Object, name string) bool {
	attr := c.schema.attr(name)
	return attr.honours(c.Get(name), c.Config.Get(name), attr.coerce(live.Get(name)))
}

// Set plans a value.
func (c *Change) Set(name string, value any) { c.Object[name] = c.schema.attr(name).coerce(value) }

// Recompute plans as unknown those of the attributes that the configuration does not set.
func (c *Change) Recompute(names ...string) {
	for _, name := range names {
		if c.schema.attr(name).isUnset(c.Config.Get(name)) {
			c.Object[name] = Unknown
		}
	}
}

// Keep plans no change to the attributes, for when only the API can tell that
// the new spelling means the same.
func (c *Change) Keep(names ...string) {
	for _, name := range names {
		c.Object[name] = c.Prior.Get(name)
	}
}

// Replace makes the change to an attribute replace the object.
func (c *Change) Replace(name string) { c.replace[name] = true }

// InPlace lets a change to an [Attr.Replaces] attribute be an update.
func (c *Change) InPlace(name string) { c.replace[name] = false }

// Replacing reports whether the plan, as it stands, replaces the object. The
// engine then plans the new object with another call.
func (c *Change) Replacing() bool { return len(c.replacedBy()) > 0 }

func (c *Change) replacedBy() []string {
	return slices.DeleteFunc(c.schema.names(), func(name string) bool {
		if decided, found := c.replace[name]; found || c.Creating() {
			return !decided || c.Creating()
		}
		return !c.schema[name].needsReplacement(c.Prior[name], c.Object[name])
	})
}

// onlyLocal reports whether the change leaves the cloud alone.
func (c *Change) onlyLocal() bool {
	return !slices.ContainsFunc(c.schema.names(), func(name string) bool {
		return !c.schema[name].local && c.Changed(name)
	})
}
