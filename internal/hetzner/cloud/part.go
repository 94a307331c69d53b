package cloud

import (
	"context"
	"fmt"

	"github.com/settle/settle/internal/converge"
)

// piece names a part of an object: in the state, in an import block and in a message.
type piece struct{ id, importID, what string }

// add makes a part of an object that is a resource of its own, such as a subnet.
// A part has no time of creation, so only its absence beforehand proves it ours.
func (k *Collection[T]) add(ctx context.Context, id int64, p piece, s action[T]) (live *T, err error) {
	err = k.hold(ctx, id, func(ctx context.Context) error {
		if live, err = k.visible(ctx, id); err != nil {
			return err
		}
		if s.done(live) {
			return &converge.Unmanaged{
				ImportID: p.importID, Description: fmt.Sprintf("%s already has %s", k.Describe(ctx, id), p.what),
			}
		}
		live, err = k.claim(ctx, id, p.id, s)
		return err
	})
	return live, converge.Needed(err)
}

// claim takes the step that makes a resource.
func (k *Collection[T]) claim(ctx context.Context, id int64, resourceID string, s action[T]) (*T, error) {
	live, err := k.take(ctx, id, s)
	return live, made(ctx, resourceID, err)
}

// made records the id of a resource that its step may have made.
func made(ctx context.Context, resourceID string, err error) error {
	if converge.MayExist(ctx, err) {
		converge.Created(ctx, resourceID)
	}
	return err
}
