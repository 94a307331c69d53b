package kit

import (
	"context"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// GuardReplacement fails a plan that would replace an object with data on it
// because of one of the attributes, unless allow_replace is set.
func GuardReplacement(change *tfkit.Change, changed ...string) {
	if change.Creating() || change.Bool("allow_replace") {
		return
	}
	for _, name := range changed {
		change.Fail("", name+" attribute is immutable",
			"The API cannot change %s of an existing object. "+
				"Undo the change, or set allow_replace = true to delete the object, with its data, and make a new one.",
			name)
	}
}

// ChangedAmong lists those of the attributes that the plan changes.
func ChangedAmong(change *tfkit.Change, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, exists := change.Object[name]
		return !exists || !change.Changed(name)
	})
}

// Conflict fails a configuration that sets more than one of the attributes.
func Conflict(change *tfkit.Change, names ...string) {
	set := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !tfkit.Given(change.Config[name]) })
	if len(set) > 1 {
		change.Fail(set[0], "Conflicting configuration arguments", "%q: conflicts with %s. Set only one of them.",
			set[0], set[1])
	}
}

// CheckLocation fails the plan of a new object in a location that does not exist.
func CheckLocation(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if !change.Changed("location") || !tfkit.Given(change.Get("location")) {
		return nil
	}
	ids := lists.Each(c.TryCatalogue(ctx, "/locations"), func(e cloud.Entity) string { return e.ID })
	if len(ids) > 0 && !slices.Contains(ids, strings.ToLower(change.String("location"))) {
		change.Fail("location", "Unknown location", "There is no location %q. Use one of: %s.",
			change.String("location"), strings.Join(ids, ", "))
	}
	return nil
}
