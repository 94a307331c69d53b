package cloud

import (
	"context"
	"errors"
	"fmt"

	"github.com/settle/settle/internal/converge"
)

// ensure takes those of the steps that the object does not show yet, and returns it as it then reads.
func (k *Collection[T]) ensure(ctx context.Context, live *T, steps ...step[T]) (_ *T, err error) {
	for _, s := range steps {
		if s == nil {
			continue
		}
		if live, err = s.apply(ctx, k, live); err != nil {
			return nil, err
		}
	}
	return live, nil
}

// edit reads an object under its lock, and takes the steps that it does not show yet.
func (k *Collection[T]) edit(ctx context.Context, id int64, steps ...step[T]) (live *T, err error) {
	err = k.hold(ctx, id, func(ctx context.Context) error {
		if live, err = k.visible(ctx, id); err == nil {
			live, err = k.ensure(ctx, live, steps...)
		}
		return err
	})
	return live, err
}

// change is [Collection.take] under the object's lock.
func (k *Collection[T]) change(ctx context.Context, id int64, s request[T]) (live *T, err error) {
	err = k.hold(ctx, id, func(ctx context.Context) error {
		live, err = k.take(ctx, id, s)
		return err
	})
	return live, err
}

func (k *Collection[T]) takeUnlessDone(ctx context.Context, live *T, s request[T]) (*T, error) {
	if s.sent().done(live) {
		return live, nil
	}
	return k.take(ctx, HeaderOf(live).ID, s)
}

// take sends a step with no read before it, and returns the object once it shows the change.
func (k *Collection[T]) take(ctx context.Context, id int64, r request[T]) (*T, error) {
	s := r.sent()
	live, err := k.send(ctx, id, r)
	if err != nil || live != nil {
		return live, err
	}
	live, err = k.until(ctx, id, "show the change ("+s.name+")", s.done)
	if s.mayDiffer && live != nil && ctx.Err() == nil && errors.As(err, new(*converge.Timeout)) {
		converge.Warn(ctx, "A change does not show", fmt.Sprintf(
			"The API accepted %s on %s, but the object does not read as sent. The next plan shows any difference.",
			s.name, k.label(id)))
		return live, nil
	}
	return live, err
}

// until reads an object until it is as wanted, or with no such test until it shows. One that is new may not at first.
func (k *Collection[T]) until(ctx context.Context, id int64, what string, wanted func(*T) bool) (live *T, err error) {
	return k.untilExpected(ctx, id, what, wanted, wanted)
}

// untilExpected also takes what a list has to show in order to spare the first read.
func (k *Collection[T]) untilExpected(
	ctx context.Context, id int64, what string, wanted, expected func(*T) bool,
) (live *T, err error) {
	err = k.client.api.Until(ctx, k.label(id)+" to "+what, converge.VisibleLimit,
		func(ctx context.Context) (bool, error) {
			live, err = k.confirm(ctx, id, expected)
			if expected = nil; converge.Gone(err) && k.client.claims.Taken(k.at(id)) {
				return false, nil
			}
			return err == nil && (wanted == nil || wanted(live)), err
		})
	return live, err
}

// visible reads an object, and waits for one that this process has just made.
func (k *Collection[T]) visible(ctx context.Context, id int64) (*T, error) {
	return k.until(ctx, id, "show", nil)
}
