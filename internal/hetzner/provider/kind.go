package provider

import (
	"context"
	"strconv"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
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

func (k kind[T]) read(ctx context.Context, c *cloud.Client, state *tfkit.State) (object, error) {
	return k.shown(k.of(c).Find(ctx, state.Int("id")))
}

func (k kind[T]) delete(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return k.of(c).Delete(ctx, state.Int("id"))
}

// importOne takes an id or a name.
func (k kind[T]) importOne(ctx context.Context, c *cloud.Client, reference string) (object, error) {
	live, err := k.of(c).Resolve(ctx, reference)
	if err != nil {
		return nil, err
	}
	return object{"id": cloud.HeaderOf(live).ID}, nil
}

// all reads the collection once for a client, however many resource types list from it.
func (k kind[T]) all(ctx context.Context, c *cloud.Client) ([]*T, error) {
	return k.of(c).Catalogue(ctx, nil)
}

func (k kind[T]) listAll(ctx context.Context, c *cloud.Client) ([]object, error) {
	all, err := k.all(ctx, c)
	return lists.Each(all, k.show), err
}

// linkOf describes a link that is nothing but the ids of its two ends.
func linkOf(from, to string) *tfkit.Link {
	return &tfkit.Link{Key: func(o object) string { return cloud.LinkID(o.Int(from), o.Int(to)) }}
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
