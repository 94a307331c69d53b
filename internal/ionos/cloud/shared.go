package cloud

import (
	"context"
	"errors"

	"github.com/settle/settle/internal/converge"
)

// treeDepth reaches from a data center to the rules of its servers' NICs.
const treeDepth = 6

var errNotInTree = errors.New("the data center's tree was not read, or lacks the object")

// inTree serves a refresh of many objects from one deep read of their data center. That proves presence only.
func (c *Client) inTree(ctx context.Context, ref Ref) (Entity, bool) {
	datacenter := DatacenterOf(parent(ref.Path))
	if datacenter == "" {
		return Entity{}, false
	}
	stored, _ := c.trees.LoadOrStore(datacenter, converge.NewReader(c.runtime, converge.Source[string, surveyed]{
		Siblings: &c.treeMisses,
		Key:      func(member surveyed) string { return member.Path },
		One:      func(context.Context, string) (surveyed, error) { return surveyed{}, errNotInTree },
		Page: func(ctx context.Context, _ int) ([]surveyed, int, error) {
			root := Ref{datacenter, treeDepth}
			tree, err := c.Live(ctx, root)
			return flatten(root, tree), 0, converge.UnlessGone(err)
		},
	}))
	reader, _ := stored.(*converge.Reader[string, surveyed])
	found, err := reader.Find(ctx, ref.Path)
	return found.Entity, err == nil && found.Depth >= ref.Depth
}

// liveInCrowd is [Client.Live] for one of many members of a collection that are read at once.
func (c *Client) liveInCrowd(ctx context.Context, ref Ref) (Entity, error) {
	collection := Ref{parent(ref.Path), ref.Depth + 1}
	list := func(ctx context.Context, _ []string) (map[string]Entity, error) {
		items, _, err := c.page(ctx, collection, nil, 0)
		found := map[string]Entity{}
		for _, e := range items {
			if ref.Depth == 0 || len(e.Entities) > 0 { // A list might leave the children out.
				found[Join(collection.Path, e.ID)] = e
			}
		}
		return found, converge.UnlessGone(err)
	}
	stored, _ := c.crowds.LoadOrStore(collection, converge.NewCrowd(c.runtime, converge.FromTheEngine, list))
	crowd, _ := stored.(*converge.Crowd[string, Entity])
	if listed, found := crowd.Read(ctx, ref.Path); found {
		return listed, nil
	}
	return c.Live(ctx, ref)
}
