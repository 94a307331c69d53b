package cloud

import (
	"context"
	"fmt"
	"net/http"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// createFirst is the way out when an object is deleted before its users have let go.
const createFirst = "If this configuration moves them elsewhere, " +
	"add lifecycle { create_before_destroy = true } to this resource and apply " +
	"that first, so that the engine updates them before it deletes. Otherwise take them off yourself: " +
	"Settle leaves other objects alone."

// Delete removes an object that nothing can block. One that is gone counts as deleted.
func (k *Collection[T]) Delete(ctx context.Context, id int64) error {
	return k.hold(ctx, id, func(ctx context.Context) error { return k.remove(ctx, id) })
}

// remove sends the delete, and returns when its work has ended and the object no longer reads.
func (k *Collection[T]) remove(ctx context.Context, id int64) error {
	c := k.client
	c.claims.Release(k.at(id))
	return c.api.Persist(ctx, func(ctx context.Context) error {
		var actions []schema.Action
		sends := 0
		err := c.api.Write(ctx, converge.Write{Send: func(ctx context.Context) error {
			sends++
			got, err := c.call(ctx, http.MethodDelete, k.at(id), nil)
			if err == nil {
				actions, err = got.actions()
			}
			return err
		}})
		switch {
		case missing(err) && sends > 1 && !k.actionless:
			return k.settle(ctx, id) // The lost answer may have named an action.
		case missing(err):
			return nil
		case err != nil:
			return err
		}
		if err := c.await(ctx, actions); err != nil || len(actions) == 0 || k.goneAtOnce {
			return err
		}
		_, err = k.untilExpected(ctx, id, "be gone", func(*T) bool { return false }, nil)
		return converge.UnlessGone(err)
	})
}

// removeWhenFree deletes an object that may be in use. After a refusal it reads the
// object, and free ends the object's own links or names the others that block it.
func (k *Collection[T]) removeWhenFree(
	ctx context.Context, id int64, inUse func(error) bool, free func(context.Context, *T) ([]string, error),
) error {
	return converge.UnlessGone(k.client.api.Unblock(ctx, createFirst, func(ctx context.Context) ([]string, error) {
		refusal := k.remove(ctx, id)
		if !inUse(refusal) {
			return nil, refusal
		}
		live, err := k.Live(ctx, id)
		if err == nil {
			err = k.unprotected(live)
		}
		if err != nil {
			return nil, err
		}
		if blockers, err := free(ctx, live); err != nil || len(blockers) > 0 {
			return blockers, err
		}
		if refusal = k.remove(ctx, id); inUse(refusal) {
			return []string{k.lettingGo(ctx, id, refusal)}, nil
		}
		return nil, refusal
	}))
}

// lettingGo words the blocker of an object that is in use, yet names no user.
func (k *Collection[T]) lettingGo(ctx context.Context, id int64, refusal error) string {
	k.watch(ctx, id)
	watchDeletions(ctx)
	return fmt.Sprintf("a user that is still letting go (%v)", refusal)
}

// unprotected fails before anything is detached from an object that cannot be deleted anyway.
func (k *Collection[T]) unprotected(live *T) error {
	if (fields{"protection": fields{"delete": true}}).heldBy(live) {
		return fmt.Errorf("%s is protected from deletion (protected). %s", k.label(HeaderOf(live).ID),
			advice["protected"])
	}
	return nil
}
