package kit

import (
	"cmp"
	"context"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/tfkit"
)

// ImportOne reads an import id: the ids along the path, and then the object's.
func (k Kind) ImportOne(_ context.Context, _ *access.Account, id string) (tfkit.Object, error) {
	return k.imported().Parse(id, "id")
}

func (k Kind) imported() Path { return cmp.Or(k.ImportPath, k.Path) }

// ListAll returns every object of the kind, with the ids along its path and its fields.
func (k Kind) ListAll(ctx context.Context, account *access.Account) ([]tfkit.Object, error) {
	var all []tfkit.Object
	err := k.Path.Walk(ctx, account, k.Depth, func(parents tfkit.Object, live cloud.Entity) {
		all = append(all, parents.With(k.Fields.Entity(live)))
	})
	return all, err
}

// Walk visits each member of the collection under every parent, read to a depth.
// The visitor gets the path's attributes with it.
func (p Path) Walk(
	ctx context.Context, account *access.Account, depth int, visit func(parents tfkit.Object, live cloud.Entity),
) error {
	c, err := account.Of(nil)
	if err != nil {
		return err
	}
	return p.walkWith(ctx, c, depth, visit)
}

func (p Path) walkWith(ctx context.Context, c *cloud.Client, depth int, visit func(tfkit.Object, cloud.Entity)) error {
	places, err := p.places(ctx, c)
	if err != nil {
		return err
	}
	if p == ServersPath { // One list then serves for their NICs and rules too.
		depth = ServerDepth
	}
	for _, parents := range places {
		members, err := c.Survey(ctx, cloud.Ref{Path: p.Of(parents), Depth: depth})
		if len(parents) > 0 { // A parent that went since it was listed has no members.
			err = converge.UnlessGone(err)
		}
		if err != nil {
			return err
		}
		for _, live := range members {
			visit(parents, live)
		}
	}
	return nil
}

// places returns each set of ids that fills the path.
func (p Path) places(ctx context.Context, c *cloud.Client) (places []tfkit.Object, err error) {
	names := p.attributes()
	if len(names) == 0 {
		return []tfkit.Object{{}}, nil
	}
	innermost := names[len(names)-1]
	collection, _, _ := strings.Cut(string(p), "/$"+innermost)
	err = Path(collection).walkWith(ctx, c, 0, func(parents tfkit.Object, parent cloud.Entity) {
		places = append(places, parents.With(tfkit.Object{innermost: parent.ID}))
	})
	return places, err
}

// Orphans returns the import ids of the objects that have the planned place and key.
func (k Kind) Orphans(ctx context.Context, account *access.Account, planned tfkit.Object) ([]string, error) {
	key := k.keyName()
	c, err := account.Of(planned)
	if err != nil || !planned.Known(append(k.imported().attributes(), key)...) {
		return nil, err
	}
	all, err := c.List(ctx, cloud.Ref{Path: k.Path.Of(planned)}, nil)
	var ids []string
	for _, e := range all {
		// A key that is part of the path holds for the whole collection.
		if f, own := k.Fields[key]; !own || strings.EqualFold(f.TextOf(key, e), planned.String(key)) {
			ids = append(ids, k.imported().ImportID(planned, e.ID))
		}
	}
	return ids, err
}

func (k Kind) keyName() string { return cmp.Or(k.Key, "name") }
