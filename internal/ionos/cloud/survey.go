package cloud

import (
	"context"
	"errors"
	"slices"

	"github.com/settle/settle/internal/converge"
)

// surveyed is an object as a survey has read it.
type surveyed struct {
	Ref
	Entity
}

// flatten lists an object and all that was read with it.
func flatten(ref Ref, e Entity) []surveyed {
	if ref.Depth < 0 {
		return nil
	}
	all := []surveyed{{ref, e}}
	for name, children := range e.Entities {
		for _, child := range children.Items {
			all = append(all, flatten(Ref{Join(ref.Path+"/"+name, child.ID), ref.Depth - 2}, child)...)
		}
	}
	return all
}

// Survey is [Client.List] for a caller that reads a whole contract. If that changes nothing, each list is read once,
// and serves for its members and for the collections within them.
func (c *Client) Survey(ctx context.Context, collection Ref) ([]Entity, error) {
	if !converge.IsReadOnly(ctx) {
		return c.List(ctx, collection, nil)
	}
	owner, kept := c.kept(Ref{parent(collection.Path), collection.Depth + 2})
	if _, shown := owner.Entities[lastSegment(collection.Path)]; kept && shown {
		return owner.Children(lastSegment(collection.Path)), nil
	}
	return c.surveys.Get(ctx, collection, func(ctx context.Context) ([]Entity, error) {
		all, err := c.List(ctx, collection, nil)
		c.keep(collection, all)
		return all, err
	})
}

func (c *Client) keep(collection Ref, members []Entity) {
	for _, e := range members {
		for _, found := range flatten(Ref{Join(collection.Path, e.ID), collection.Depth}, e) {
			if _, deeper := c.kept(found.Ref); !deeper {
				c.surveyed.Put(found.Path, found)
			}
		}
	}
}

// kept returns an object that a survey has read deep enough.
func (c *Client) kept(ref Ref) (Entity, bool) {
	found, has := c.surveyed.Peek(ref.Path)
	return found.Entity, has && found.Depth >= ref.Depth
}

// IsReserved reports whether one of the contract's IP blocks holds an address.
// For a user who may not see them, none does.
func (c *Client) IsReserved(ctx context.Context, address string) (bool, error) {
	blocks, err := c.Survey(ctx, Ref{Path: "/ipblocks"})
	if errors.Is(err, converge.ErrNoAccess) {
		return false, nil
	}
	return slices.ContainsFunc(blocks, func(block Entity) bool {
		return slices.Contains(block.Properties.Strings("ips"), address)
	}), err
}
