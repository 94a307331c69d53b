package provider

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// kind ties one collection of the API to its mapping. From that come the parts of
// a resource and of its data sources that are the same for all kinds.
type kind[T any] struct {
	of func(*cloud.Client) *cloud.Collection[T]
	// more maps what an object has besides its id, name and labels.
	more func(*T) object
}

func (k kind[T]) show(live *T) object {
	header := cloud.HeaderOf(live)
	return object{"id": header.ID, "name": header.Name, "labels": header.Labels}.With(k.more(live))
}

func (k kind[T]) shown(live *T, err error) (object, error) {
	if err != nil {
		return nil, err
	}
	return k.show(live), nil
}

// resource completes a resource whose save both creates and updates.
func (k kind[T]) resource(r resource, save func(context.Context, *cloud.Client, *tfkit.Change) (*T, error)) resource {
	if save != nil {
		r.Create = func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (object, error) {
			return k.shown(save(ctx, c, change))
		}
		r.Update = r.Create
	}
	if r.Read == nil {
		r.Read = func(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
			return k.shown(k.of(c).Find(ctx, state.Int("id")))
		}
	}
	if r.Delete == nil {
		r.Delete = func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return k.of(c).Delete(ctx, state.Int("id"))
		}
	}
	if r.Orphans == nil {
		r.Orphans = k.orphans
	}
	if _, protectable := r.Schema["delete_protection"]; protectable {
		r.Protection = "delete_protection"
	}
	r.Import = func(ctx context.Context, c *cloud.Client, reference string) (object, error) {
		live, err := k.of(c).Resolve(ctx, reference)
		if err != nil {
			return nil, err
		}
		return object{"id": cloud.HeaderOf(live).ID}, nil
	}
	return r
}

func (k kind[T]) orphans(ctx context.Context, c *cloud.Client, planned object) ([]string, error) {
	if planned.String("name") == "" {
		return nil, nil
	}
	live, err := k.of(c).Named(ctx, planned.String("name"))
	if err != nil {
		return nil, err
	}
	return []string{text(cloud.HeaderOf(live).ID)}, nil
}

func text(id int64) string { return strconv.FormatInt(id, 10) }

func named(planned object) cloud.Named {
	return cloud.Named{ID: planned.Int("id"), Name: planned.String("name"), Labels: planned.StringMap("labels")}
}

// linked returns the id that a change gives a link, or nil if it leaves the link alone.
func linked(change *tfkit.Change, name string) *int64 {
	if !change.Known(name) || !change.Changed(name) {
		return nil
	}
	return new(change.Int(name))
}

// splitID reads an import id that is a number, a separator and a rest. Form shows it to the user.
func splitID(id, separator, form string) (int64, string, error) {
	head, rest, _ := strings.Cut(id, separator)
	number, err := strconv.ParseInt(head, 10, 64)
	if err != nil || number <= 0 || rest == "" {
		return 0, "", badID(id, form)
	}
	return number, rest, nil
}

// splitIDs reads an import id of two numbers.
func splitIDs(id, separator, form string) (int64, int64, error) {
	first, rest, err := splitID(id, separator, form)
	if err != nil {
		return 0, 0, err
	}
	second, err := parseID(rest, form)
	if err != nil {
		return 0, 0, badID(id, form)
	}
	return first, second, nil
}

func parseID(id, form string) (int64, error) {
	number, err := strconv.ParseInt(id, 10, 64)
	if err != nil || number <= 0 {
		return 0, badID(id, form)
	}
	return number, nil
}

func badID(id, form string) error { return fmt.Errorf("the id %q does not have the form %s", id, form) }

// ownedBy imports a link whose id is that of the object in an argument.
func ownedBy(argument string) func(context.Context, *cloud.Client, string) (object, error) {
	return func(_ context.Context, _ *cloud.Client, id string) (object, error) {
		number, err := parseID(id, strings.ToUpper(argument))
		return object{"id": number, argument: number}, err
	}
}

// candidate offers one import id as an orphan, if the plan knows its parts.
func candidate(planned object, id string, parts ...string) ([]string, error) {
	if !planned.Known(parts...) {
		return nil, nil
	}
	return []string{id}, nil
}

// lookalikes offers as orphans the objects with no unique name that have the planned labels and resemble the plan.
func lookalikes[T any](ctx context.Context, in *cloud.Collection[T], filter url.Values, planned object, prefix string, resembles func(*T) bool) (ids []string, err error) {
	all, err := in.Catalogue(ctx, filter) // The search changes nothing, so one list serves it all.
	for _, live := range all {
		header := cloud.HeaderOf(live)
		labels := maps.Clone(header.Labels)
		delete(labels, cloud.NonceLabel)
		if resembles(live) && maps.Equal(labels, planned.StringMap("labels")) {
			ids = append(ids, prefix+text(header.ID))
		}
	}
	return ids, err
}
