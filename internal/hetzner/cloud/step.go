package cloud

import (
	"context"
	"errors"
	"fmt"

	"github.com/hetznercloud/hcloud-go/v2/hcloud"

	"github.com/settle/settle/internal/converge"
)

// step is one change to an object, with the way to see that it is there.
type step[T any] struct {
	// action is the name in the path. Without one, the body is PUT.
	action string
	body   any
	// method and path replace the action's, for the few changes that are sent elsewhere.
	method, path string
	// rest replaces body where that depends on the object as last read, as for a
	// change of several items that may be partly done.
	rest func(*T) any
	// done reports whether the object shows the change. The zero step is always done.
	done func(*T) bool
	// command replaces done for an action that leaves no trace, such as a reboot.
	// It is the name under which the API lists the action.
	command string
	// repeatable replaces done for an action that leaves no trace and can be sent twice.
	repeatable bool
	// mayDiffer marks a setting, which the API may store in another form. If its action succeeds and it never shows
	// as sent, the object is returned as it is, for the caller to compare.
	mayDiffer bool
	// alsoUnder is the path of another kind that may list the action.
	alsoUnder string
	// hindrance words a refusal that other work may yet clear, or returns "".
	hindrance func(context.Context, error) string
	// hopeless may turn a refusal into an error that is not waited out.
	hopeless func(context.Context, error) error
	// run replaces the request, for a change of several steps.
	run func(ctx context.Context, live *T) (*T, error)
}

// put sets plain fields.
func put[T any](body fields) step[T] {
	return step[T]{body: body, done: func(live *T) bool { return body.heldBy(live) }}
}

// action runs an action after which the object shows the given fields.
func action[T any](name string, body, shows fields) step[T] {
	return step[T]{action: name, body: body, mayDiffer: true, done: func(live *T) bool { return shows.heldBy(live) }}
}

func protect[T any](on bool) step[T] {
	return action[T]("change_protection", fields{"delete": on}, fields{"protection": fields{"delete": on}})
}

// waitTo waits for a state that an object reaches by itself.
func (k *Collection[T]) waitTo(what string, reached func(*T) bool) step[T] {
	return step[T]{done: reached, run: func(ctx context.Context, live *T) (*T, error) { return k.until(ctx, HeaderOf(live).ID, what, reached) }}
}

// because is the hindrance of a refusal with one of the codes.
func because(reason string, codes ...hcloud.ErrorCode) func(context.Context, error) string {
	return func(_ context.Context, err error) string {
		if refused(err, codes...) {
			return reason
		}
		return ""
	}
}

// when returns the step, or one that does nothing.
func (s step[T]) when(wanted bool) step[T] {
	if !wanted {
		return step[T]{}
	}
	return s
}

// ensure takes those of the steps that the object does not show yet, and returns it as it then reads.
func (k *Collection[T]) ensure(ctx context.Context, live *T, steps ...step[T]) (_ *T, err error) {
	for _, s := range steps {
		switch {
		case s.done != nil && s.done(live), s.done == nil && s.command == "" && !s.repeatable && s.run == nil:
		case s.run != nil:
			live, err = s.run(ctx, live)
		default:
			live, err = k.take(ctx, HeaderOf(live).ID, s)
		}
		if err != nil {
			return nil, err
		}
	}
	return live, nil
}

// edit reads an object in its line, and takes the steps that it does not show yet.
func (k *Collection[T]) edit(ctx context.Context, id int64, steps ...step[T]) (live *T, err error) {
	err = k.hold(ctx, id, func(ctx context.Context) error {
		if live, err = k.visible(ctx, id); err == nil {
			live, err = k.ensure(ctx, live, steps...)
		}
		return err
	})
	return live, err
}

// change is [Collection.take] in the object's line.
func (k *Collection[T]) change(ctx context.Context, id int64, s step[T]) (live *T, err error) {
	err = k.hold(ctx, id, func(ctx context.Context) error {
		live, err = k.take(ctx, id, s)
		return err
	})
	return live, err
}

// take sends a step with no read before it, and returns the object once it shows the change.
func (k *Collection[T]) take(ctx context.Context, id int64, s step[T]) (*T, error) {
	live, err := k.send(ctx, id, s)
	if err != nil || live != nil {
		return live, err
	}
	live, err = k.until(ctx, id, "show the change ("+s.action+")", func(live *T) bool {
		return s.done == nil || s.done(live)
	})
	if s.mayDiffer && live != nil && ctx.Err() == nil && errors.As(err, new(*converge.Timeout)) {
		converge.Warn(ctx, "A change does not show", fmt.Sprintf(
			"The API accepted %s on %s, but the object does not read as sent. The next plan shows any difference.",
			s.action, k.line(id)))
		return live, nil
	}
	return live, err
}

// until reads an object until it is as wanted. One that is new may not show at first.
func (k *Collection[T]) until(ctx context.Context, id int64, what string, wanted func(*T) bool) (live *T, err error) {
	err = k.client.api.Until(ctx, k.line(id)+" to "+what, converge.VisibleLimit, func(ctx context.Context) (bool, error) {
		if live, err = k.Live(ctx, id); converge.Gone(err) && k.client.claims.Taken(k.at(id)) {
			return false, nil
		}
		return err == nil && wanted(live), err
	})
	return live, err
}

// visible reads an object, and waits for one that this process has just made.
func (k *Collection[T]) visible(ctx context.Context, id int64) (*T, error) {
	return k.until(ctx, id, "show", func(*T) bool { return true })
}
