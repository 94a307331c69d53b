package cloud

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud"
)

// step is one change to an object. Its kinds differ in how to tell that the change is there:
//
//   - an [update] and an [action] show in the object
//   - a [command] shows only in the object's list of actions
//   - a [repeatable] shows nowhere, and is safe to send twice
//   - a [procedure] is made of other steps
//
// A nil step does nothing.
type step[T any] interface {
	// apply makes the change unless the object shows it, and returns the object as it then reads.
	apply(ctx context.Context, k *Collection[T], live *T) (*T, error)
}

// request is a step that is one call to the API.
type request[T any] interface {
	step[T]
	// sent describes the call. Its done is nil if the object cannot show the change.
	sent() action[T]
}

// update sets plain fields, with a PUT.
type update[T any] struct{ body fields }

// action is one of the API's actions whose effect shows in the object.
type action[T any] struct {
	// name is the last part of the path.
	name string
	// body is JSON or a [bodyFrom].
	body any
	// done reports whether the object shows the change. It is required; the fields below are not.
	done func(*T) bool

	// at replaces the action's method and path, for the few changes that are sent elsewhere.
	at route
	// mayDiffer marks a setting, which the API may store in another form. If its action succeeds and it never shows
	// as sent, the object is returned as it is, for the caller to compare.
	mayDiffer bool
	// alsoUnder is the path of another kind that may list the action.
	alsoUnder string
	// blockedBy names the blocker behind a refusal that other work may yet clear, or returns "".
	blockedBy func(context.Context, error) string
	// hopeless may turn a refusal into an error that is not waited out.
	hopeless func(context.Context, error) error
}

type route struct{ method, path string }

// bodyFrom makes a body from the object as last read, as for a change of several items that may be partly done.
type bodyFrom[T any] func(*T) any

// command is an action that leaves no trace in the object and must not run twice, such as a reboot.
type command[T any] struct {
	name string
	// listedAs is the name under which the API lists the action.
	listedAs string
}

// repeatable is an action that leaves no trace in the object and can be sent twice, such as a new password.
type repeatable[T any] struct {
	name string
	body any
}

// procedure is a change of several steps, or a wait.
type procedure[T any] struct {
	// done, if set, reports that there is no need to run.
	done func(*T) bool
	run  func(ctx context.Context, live *T) (*T, error)
}

func (s update[T]) sent() action[T]     { return action[T]{body: s.body, done: s.done} }
func (s action[T]) sent() action[T]     { return s }
func (s command[T]) sent() action[T]    { return action[T]{name: s.name} }
func (s repeatable[T]) sent() action[T] { return action[T]{name: s.name, body: s.body} }

func (s update[T]) done(live *T) bool { return s.body.heldBy(live) }

func (s update[T]) apply(ctx context.Context, k *Collection[T], live *T) (*T, error) {
	return k.takeUnlessDone(ctx, live, s)
}

func (s action[T]) apply(ctx context.Context, k *Collection[T], live *T) (*T, error) {
	return k.takeUnlessDone(ctx, live, s)
}

func (s command[T]) apply(ctx context.Context, k *Collection[T], live *T) (*T, error) {
	return k.take(ctx, HeaderOf(live).ID, s)
}

func (s repeatable[T]) apply(ctx context.Context, k *Collection[T], live *T) (*T, error) {
	return k.take(ctx, HeaderOf(live).ID, s)
}

func (s procedure[T]) apply(ctx context.Context, _ *Collection[T], live *T) (*T, error) {
	if s.done != nil && s.done(live) {
		return live, nil
	}
	return s.run(ctx, live)
}

// when returns the step, or one that does nothing.
func when[T any](wanted bool, s step[T]) step[T] {
	if !wanted {
		return nil
	}
	return s
}

func put[T any](body fields) update[T] { return update[T]{body} }

// setting is an action after which the object shows the given fields.
func setting[T any](name string, body, shows fields) action[T] {
	return action[T]{name: name, body: body, mayDiffer: true, done: func(live *T) bool { return shows.heldBy(live) }}
}

func protect[T any](on bool) action[T] {
	return setting[T]("change_protection", fields{"delete": on}, fields{"protection": fields{"delete": on}})
}

// waitTo waits for a state that an object reaches by itself.
func (k *Collection[T]) waitTo(what string, reached func(*T) bool) step[T] {
	return procedure[T]{done: reached, run: func(ctx context.Context, live *T) (*T, error) {
		return k.until(ctx, HeaderOf(live).ID, what, reached)
	}}
}

// because names the blocker behind a refusal with one of the codes.
func because(reason string, codes ...hcloud.ErrorCode) func(context.Context, error) string {
	return func(_ context.Context, err error) string {
		if refused(err, codes...) {
			return reason
		}
		return ""
	}
}
