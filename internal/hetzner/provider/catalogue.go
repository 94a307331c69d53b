package provider

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

func failUnknown(change *tfkit.Change, at, noun, value string, choices []string) {
	change.Fail(at, "Unknown "+noun, "The %s %q was not found. The choices are: %s.", noun, value, strings.Join(slices.Compact(slices.Sorted(slices.Values(choices))), ", "))
}

// choose returns the catalogue entry that an argument names, or nil if the
// argument is not known yet or has failed the plan.
func choose[T any](ctx context.Context, change *tfkit.Change, at string, catalogue *cloud.Collection[T]) (*T, error) {
	reference := change.String(at)
	if reference == "" {
		return nil, nil
	}
	all, err := catalogue.Catalogue(ctx, nil)
	if err != nil {
		return nil, err
	}
	entry, err := catalogue.Pick(all, reference)
	if err != nil {
		failUnknown(change, at, catalogue.Noun, reference, namesOf(all))
	}
	return entry, nil
}

// spelled refers to a catalogue entry as the user does: by id or by name.
func spelled[T any](entry *T, written string) string {
	header := cloud.HeaderOf(entry)
	if written == text(header.ID) || header.Name == "" {
		return text(header.ID)
	}
	return header.Name
}

// planLocation checks the location of a new object, and lets a datacenter stand for one.
func planLocation(ctx context.Context, c *cloud.Client, change *tfkit.Change, at string) error {
	if datacenter, has := change.Config["datacenter"]; has && datacenter != nil && datacenter != "" {
		place, _, _ := strings.Cut(change.Config.String("datacenter"), "-")
		switch {
		case datacenter == tfkit.Unknown:
			change.Recompute(at)
		case change.Config.String(at) != "" && !strings.EqualFold(change.Config.String(at), place):
			change.Fail("datacenter", "Invalid attribute combination", "The datacenter is in %s, but location is %s. Keep only location.", place, change.Config.String(at))
		case !strings.EqualFold(change.String(at), place):
			change.Set(at, place)
		}
	}
	if !change.Changed(at) {
		return nil
	}
	_, err := choose(ctx, change, at, c.Locations)
	return err
}

// checkSameLocation fails the plan if the server in an argument is elsewhere.
func checkSameLocation(ctx context.Context, c *cloud.Client, change *tfkit.Change, at, location string) {
	if location == "" || change.Int(at) == 0 {
		return
	}
	if server, err := c.Servers.Recall(ctx, change.Int(at)); err == nil && !cloud.Is(&server.Location, location) {
		change.Fail(at, "The server is in another location", "Server %q is in %s, but this object is in %s. They must be in the same one.", server.Name, server.Location.Name, location)
	}
}

// warnIfDeprecated warns of a catalogue entry that is on its way out.
func warnIfDeprecated(change *tfkit.Change, at, what string, deprecation *schema.DeprecationInfo) {
	if deprecation != nil {
		change.Warn(at, "A deprecated choice", "%s is deprecated, and cannot be ordered after %s.", what, deprecation.UnavailableAfter.Format(time.DateOnly))
	}
}

var deprecationSchema = tfkit.Schema{
	"is_deprecated":         tfkit.Bool("Whether it is deprecated."),
	"deprecation_announced": tfkit.String("When its deprecation was announced."),
	"unavailable_after":     tfkit.String("From when it cannot be ordered."),
}

func showDeprecation(deprecation *schema.DeprecationInfo) object {
	dates := cloud.Value(deprecation)
	return object{"is_deprecated": deprecation != nil, "deprecation_announced": dates.Announced, "unavailable_after": dates.UnavailableAfter}
}

func checkZone(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	zone := change.String("network_zone")
	if zone == "" {
		return nil
	}
	all, err := c.Locations.Catalogue(ctx, nil)
	zones := lists.Each(all, func(location *schema.Location) string { return location.NetworkZone })
	if err == nil && !slices.Contains(zones, zone) {
		failUnknown(change, "network_zone", "network zone", zone, zones)
	}
	return err
}
