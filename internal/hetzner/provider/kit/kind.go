package kit

import (
	"context"
	"slices"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Kind ties one collection of the API to its mapping. Its methods are the functions that
// are the same for all resources with an id, a name and labels.
type Kind[T any] struct {
	Collection func(*cloud.Client) *cloud.Collection[T]
	// Attributes maps what an object has besides its id, name and labels.
	Attributes func(*T) tfkit.Object
}

// Show maps an object.
func (k Kind[T]) Show(live *T) tfkit.Object {
	header := cloud.HeaderOf(live)
	return tfkit.Object{"id": header.ID, "name": header.Name, "labels": header.Labels}.With(k.Attributes(live))
}

// Shown maps the result of a call to the cloud.
func (k Kind[T]) Shown(live *T, err error) (tfkit.Object, error) {
	if err != nil {
		return nil, err
	}
	return k.Show(live), nil
}

// Read reads the object with the state's id.
func (k Kind[T]) Read(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	return k.Shown(k.Collection(c).Find(ctx, state.Int("id")))
}

// Delete deletes an object that nothing has to be taken off first.
func (k Kind[T]) Delete(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return k.Collection(c).Delete(ctx, state.Int("id"))
}

// Import takes an id or a name.
func (k Kind[T]) Import(ctx context.Context, c *cloud.Client, reference string) (tfkit.Object, error) {
	live, err := k.Collection(c).Resolve(ctx, reference)
	if err != nil {
		return nil, err
	}
	return tfkit.Object{"id": cloud.HeaderOf(live).ID}, nil
}

// List maps all objects of the collection.
func (k Kind[T]) List(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	all, err := k.Collection(c).Catalogue(ctx, nil)
	return lists.Each(all, k.Show), err
}

// Orphans offers the object that has the planned name.
func (k Kind[T]) Orphans(ctx context.Context, c *cloud.Client, planned tfkit.Object) ([]string, error) {
	if planned.String("name") == "" {
		return nil, nil
	}
	live, err := k.Collection(c).Named(ctx, planned.String("name"))
	if err != nil {
		return nil, err
	}
	return []string{Text(cloud.HeaderOf(live).ID)}, nil
}

// ListParts lists what the objects of a collection hold, such as the subnets of networks.
// A client reads the collection once, however many resource types list from it.
func ListParts[T any](
	ctx context.Context, owners *cloud.Collection[T], parts func(*T) []tfkit.Object,
) ([]tfkit.Object, error) {
	all, err := owners.Catalogue(ctx, nil)
	return slices.Concat(lists.Each(all, parts)...), err
}

// ListWithin is [ListParts] for parts that take a request for each owner.
func ListWithin[T any](
	ctx context.Context, owners *cloud.Collection[T], parts func(*T) ([]tfkit.Object, error),
) (found []tfkit.Object, err error) {
	all, err := owners.Catalogue(ctx, nil)
	for _, owner := range all {
		more, err := parts(owner)
		if converge.UnlessGone(err) != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, err
}
