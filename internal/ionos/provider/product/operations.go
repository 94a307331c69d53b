package product

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

func (k *Kind) read(ctx context.Context, account *access.Account, state *tfkit.State) (tfkit.Object, error) {
	c, r, err := k.Locate(ctx, account, state.Object)
	if err != nil {
		return nil, err
	}
	live, err := c.Find(ctx, r)
	if err != nil {
		return nil, err
	}
	return k.Describe(live, state.Object), nil
}

func (k *Kind) create(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
	c, r, err := k.Locate(ctx, account, change.Object)
	if err != nil {
		return nil, err
	}
	want, err := k.wanted(change, k.Fields.Encode(change.Object, kit.InCreate))
	if err != nil {
		return nil, err
	}
	r.ID = ""
	made, err := c.Create(ctx, r, want)
	var secret tfkit.Object
	if k.Issued != nil && made.Issued.Properties != nil {
		secret = k.Issued(made.Issued.Properties).With(tfkit.Object{"id": made.ID})
	}
	if err != nil {
		return secret, err // It will not be given again.
	}
	return k.Describe(made.Live, change.Object).With(secret), k.after(ctx, c, r.Of(made.Live))
}

func (k *Kind) update(ctx context.Context, account *access.Account, change *tfkit.Change) (tfkit.Object, error) {
	c, r, err := k.Locate(ctx, account, change.Object)
	if err != nil {
		return nil, err
	}
	properties := k.Fields.Changes(change.Prior, change.Object)
	if k.API.Update.Whole() {
		properties = k.Fields.Encode(change.Object, kit.InCreate)
	}
	want, err := k.wanted(change, properties)
	if err != nil {
		return nil, err
	}
	if len(want.Properties) == 0 {
		return k.read(ctx, account, &change.State)
	}
	live, err := c.Update(ctx, r, want)
	if err != nil {
		return nil, err
	}
	return k.Describe(live, change.Object), k.after(ctx, c, r)
}

func (k *Kind) wanted(change *tfkit.Change, properties cloud.Props) (managed.Wanted, error) {
	want := managed.Wanted{
		Properties: properties,
		Shown:      func(live cloud.Entity) bool { return k.shows(live, change) },
		ImportID:   func(r managed.Ref) string { return k.importIDAt(change.Object, r) },
	}
	if k.Amend == nil {
		return want, nil
	}
	return want, k.Amend(change, properties)
}

// shows reports whether an object has all that the plan changes.
func (k *Kind) shows(live cloud.Entity, change *tfkit.Change) bool {
	read := k.Describe(live, change.Object)
	for name := range read {
		if _, own := k.Fields[name]; own && change.Changed(name) && !change.Matches(read, name) {
			return false
		}
	}
	return true
}

func (k *Kind) after(ctx context.Context, c *managed.Client, r managed.Ref) error {
	if k.After == nil {
		return nil
	}
	return k.After(c, ctx, r)
}

func (k *Kind) delete(ctx context.Context, account *access.Account, state *tfkit.State) error {
	c, r, err := k.Locate(ctx, account, state.Object)
	if err != nil {
		return err
	}
	return c.Delete(ctx, r)
}
