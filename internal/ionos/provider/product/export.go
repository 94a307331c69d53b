package product

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Place is where an object is.
type Place struct {
	Account *access.Account
	Client  *managed.Client
	Ref     managed.Ref
}

func (k *Kind) export(ctx context.Context, account *access.Account, draft *tfkit.Draft) error {
	if draft.Name == "" {
		draft.Name = kit.TextAt(draft.Object, k.key())
	}
	c, r, err := k.Locate(ctx, account, draft.Object)
	if err != nil || k.Export == nil {
		return err
	}
	return k.Export(ctx, Place{account, c, r}, draft)
}

// Own returns the objects of the kind in a place, oldest first, less those that the cloud manages.
func (k *Kind) Own(ctx context.Context, account *access.Account, place tfkit.Object) ([]cloud.Entity, error) {
	members, _, err := k.members(ctx, account, place)
	return lists.Where(members, func(e cloud.Entity) bool { return k.BuiltIn == nil || !k.BuiltIn(e.Properties) }), err
}
