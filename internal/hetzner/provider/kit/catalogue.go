package kit

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agext/levenshtein"
	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// FailUnknown fails the plan for a name that a catalogue lacks.
func FailUnknown(change *tfkit.Change, at, noun, value string, choices []string) {
	change.Fail(at, "Unknown "+noun, "The %s %q was not found.%s", noun, value, Suggest(value, choices))
}

// Suggest is a sentence that names all of a few choices, or the nearest of many.
func Suggest(value string, choices []string) string {
	const few, nearest = 6, 3
	choices = slices.Compact(slices.Sorted(slices.Values(choices)))
	switch {
	case len(choices) == 0:
		return ""
	case len(choices) <= few:
		return " The choices are: " + strings.Join(choices, ", ") + "."
	}
	distance := func(choice string) int { return levenshtein.Distance(strings.ToLower(value), choice, nil) }
	slices.SortStableFunc(choices, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	return " The nearest on offer are: " + strings.Join(choices[:nearest], ", ") + "."
}

// Choose returns the catalogue entry that an argument names. It is nil if the argument is not
// known yet or has failed the plan, or if the API does not tell: the apply then will.
func Choose[T any](ctx context.Context, change *tfkit.Change, at string, catalogue *cloud.Collection[T]) *T {
	reference := change.String(at)
	if reference == "" {
		return nil
	}
	all := catalogue.Hint(ctx, nil)
	entry, _ := catalogue.Pick(all, reference) // Nil says it all.
	known := len(all) > 0
	if entry == nil && (!known || isID(reference)) {
		// A retired entry has left the list, but can still be read by its id.
		entry, known = catalogue.Probe(ctx, reference)
	}
	if entry == nil && known {
		FailUnknown(change, at, catalogue.Noun, reference, OnOffer(all))
	}
	return entry
}

// OnOffer names a catalogue's entries, less the server types that are listed but to be had nowhere.
func OnOffer[T any](all []*T) []string {
	return NamesOf(lists.Where(all, func(entry *T) bool {
		serverType, isType := any(entry).(*schema.ServerType)
		return !isType || slices.ContainsFunc(serverType.Locations, func(offer schema.ServerTypeLocation) bool {
			return offer.Available || offer.Deprecation == nil
		})
	}))
}

func isID(reference string) bool {
	return reference != "" && strings.Trim(reference, "0123456789") == ""
}

// NameOrID shows a catalogue entry by its name, or by its id where the user wrote that.
func NameOrID[T any](entry *T) tfkit.Spellings {
	header := cloud.HeaderOf(entry)
	return tfkit.Spellings{cmp.Or(header.Name, Text(header.ID)), Text(header.ID)}
}

// ChooseAnew is [Choose] for an argument that changes. It plans no change if only the spelling does.
func ChooseAnew[T any](ctx context.Context, change *tfkit.Change, at string, catalogue *cloud.Collection[T]) *T {
	if !change.Changed(at) {
		return nil
	}
	entry, was, want := Choose(ctx, change, at, catalogue), change.Prior.String(at), change.String(at)
	switch {
	case cloud.Is(entry, was):
		change.Keep(at)
		return nil
	case entry == nil && was != "" && want != "" && isID(was) != isID(want) && change.Replacing() && !change.Failed():
		change.Fail(at, "Cannot compare a name with an id",
			"The API does not tell just now whether %s %q is %q, and a change replaces the object. Plan again later.",
			catalogue.Noun, want, was)
	}
	return entry
}

// PlanLocation checks the location of a new object, and lets a datacenter stand for one.
func PlanLocation(ctx context.Context, c *cloud.Client, change *tfkit.Change, at string) {
	if datacenter, has := change.Config["datacenter"]; has && datacenter != nil && datacenter != "" {
		place, _, _ := strings.Cut(change.Config.String("datacenter"), "-")
		written := change.Config.String(at)
		switch {
		case datacenter == tfkit.Unknown:
			change.Recompute(at)
		case isID(written):
			if location := Choose(ctx, change, at, c.Locations); location == nil || cloud.Is(location, place) {
				break
			}
			fallthrough
		case written != "" && !strings.EqualFold(written, place):
			change.Fail("datacenter", "Invalid attribute combination",
				"The datacenter is in %s, but location is %s. Keep only location.", place, written)
		case !strings.EqualFold(change.String(at), place):
			change.Set(at, place)
		}
	}
	ChooseAnew(ctx, change, at, c.Locations)
}

// CheckSameLocation fails the plan if the server in an argument is elsewhere.
func CheckSameLocation(ctx context.Context, c *cloud.Client, change *tfkit.Change, at, location string) {
	if location == "" || change.Int(at) == 0 {
		return
	}
	if server, err := c.Servers.Recall(ctx, change.Int(at)); err == nil && !cloud.Is(&server.Location, location) {
		change.Fail(at, "The server is in another location",
			"Server %q is in %s, but this object is in %s. They must be in the same one.", server.Name,
			server.Location.Name, location)
	}
}

// WarnIfDeprecated warns of a catalogue entry that is on its way out.
func WarnIfDeprecated(change *tfkit.Change, at, what string, deprecation *schema.DeprecationInfo) {
	if deprecation != nil {
		change.Warn(at, "A deprecated choice",
			"%s is deprecated, and cannot be ordered after %s.", what,
			deprecation.UnavailableAfter.Format(time.DateOnly))
	}
}

// CheckZone fails the plan for a network_zone that no location has.
func CheckZone(ctx context.Context, c *cloud.Client, change *tfkit.Change) {
	zone := change.String("network_zone")
	if zone == "" {
		return
	}
	all := c.Locations.Hint(ctx, nil)
	zones := lists.Each(all, func(location *schema.Location) string { return location.NetworkZone })
	if len(zones) > 0 && !slices.Contains(zones, zone) {
		FailUnknown(change, "network_zone", "network zone", zone, zones)
	}
}
