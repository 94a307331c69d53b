package cloud

import (
	"context"
	"fmt"
	"net/http"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// createFirst is the way out when an object is deleted before its users have let go.
const createFirst = "If this configuration moves them elsewhere, add lifecycle { create_before_destroy = true } to this resource and apply " +
	"that first, so that the engine updates them before it deletes. Otherwise take them off yourself: Settle leaves other objects alone."

// Delete removes an object that nothing can block. One that is gone counts as deleted.
func (k *Collection[T]) Delete(ctx context.Context, id int64) error {
	return k.hold(ctx, id, func(ctx context.Context) error {
		if k.owner != nil {
			return k.remove(ctx, id, k.settle)
		}
		return k.remove(ctx, id, nil)
	})
}

// remove sends the delete and waits for its action. If an answer is lost, settle
// waits in that action's place.
func (k *Collection[T]) remove(ctx context.Context, id int64, settle func(context.Context, int64) error) error {
	k.client.claims.Release(k.at(id))
	return k.client.deleteAt(ctx, k.at(id), func(ctx context.Context) error {
		if settle == nil {
			return nil
		}
		return settle(ctx, id)
	})
}

func (c *Client) deleteAt(ctx context.Context, path string, settle func(context.Context) error) error {
	return c.api.Persist(ctx, func(ctx context.Context) error {
		var actions []schema.Action
		err := c.api.Write(ctx, converge.Write{Send: func(ctx context.Context) error {
			got, err := c.call(ctx, http.MethodDelete, path, nil)
			if err == nil {
				actions, err = got.actions()
			}
			return err
		}})
		switch {
		case missing(err):
			return settle(ctx)
		case err != nil:
			return err
		}
		return c.await(ctx, actions)
	})
}

// removeWhenFree deletes an object that may be in use. After a refusal it reads the
// object, and free ends the object's own links or names the others that block it.
func (k *Collection[T]) removeWhenFree(ctx context.Context, id int64, inUse func(error) bool, free func(context.Context, *T) ([]string, error)) error {
	return unlessGone(k.client.api.Unblock(ctx, createFirst, func(ctx context.Context) ([]string, error) {
		refusal := k.remove(ctx, id, nil)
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
		if refusal = k.remove(ctx, id, nil); inUse(refusal) {
			return []string{fmt.Sprintf("a user that is still letting go (%v)", refusal)}, nil
		}
		return nil, refusal
	}))
}

// unprotected fails before anything is detached from an object that cannot be deleted anyway.
func (k *Collection[T]) unprotected(live *T) error {
	if (fields{"protection": fields{"delete": true}}).heldBy(live) {
		return fmt.Errorf("%s is protected from deletion (protected). %s", k.line(HeaderOf(live).ID), advice["protected"])
	}
	return nil
}
