package tfkit

import (
	"context"
	"errors"
	"time"

	"github.com/settle/settle/internal/converge"
)

// A resource that gets a new address with no moved block is deleted and created, and the engine does both at once.

// Link describes a resource that only states what should hold, such as an attachment, so that its Create accepts
// one that exists already. When it is renamed, the old resource must not undo what the new one has accepted.
type Link struct {
	// Key is equal for two resources that state the same link.
	Key func(Object) string
	// Rest returns what is left to delete of an old resource that a new one follows, or nil for nothing.
	// Without it, nothing is left.
	Rest func(old, next Object) Object
}

// The topics of a run's notes, by type and key.
const (
	linkPlanned = "planned"
	linkDoomed  = "doomed"
	linkMade    = "made"
	deleteBegun = "delete begun"
	deleteEnded = "delete ended"
)

func (r *resourceAdapter[C]) linkTopic(event string, link Object) string {
	return event + " " + r.typeName + " " + r.Link.Key(link)
}

// rest returns what is left to delete of a link, given the new resources noted for an event.
func (r *resourceAdapter[C]) rest(old Object, event string) Object {
	for _, next := range r.host.run.Load().Notes(r.linkTopic(event, old)) {
		if r.Link.Rest == nil {
			return nil
		}
		if old = r.Link.Rest(old, next); old == nil {
			return nil
		}
		old = r.Resource.Schema.coerce(old)
	}
	return old
}

// planNewLink offers a link that is to be created to the plan of its old resource.
func (r *resourceAdapter[C]) planNewLink(change *Change) {
	if isKnown(change.Config) {
		change.Run.Note(r.linkTopic(linkPlanned, change.Object), change.Object)
	}
	if change.Run.Noted(r.linkTopic(linkDoomed, change.Object)) {
		change.Warn("", "A link may be broken and made again",
			"This plan deletes one %s and creates another for the same link. What depends on the link may be lost in "+
				"between. If the resource was only renamed, add a moved block from the old address to the new one.",
			r.typeName)
	}
}

// planHandover reports whether a new resource of this plan states the very link that is to be deleted.
func (r *resourceAdapter[C]) planHandover(ctx context.Context, removal *Removal) bool {
	if r.Link == nil || removal.Replacing {
		return false
	}
	followed := func() bool { return r.rest(removal.Prior, linkPlanned) == nil }
	if removal.await(ctx, followed); !followed() {
		removal.Run.Note(r.linkTopic(linkDoomed, removal.Prior), removal.Prior)
		return false
	}
	removal.Warn("", "A link changes its resource",
		"This plan deletes the %s %s and creates another for the same link, so the link itself is kept. "+
			"A moved block would say so in the plan.", r.typeName, label(removal.Prior))
	return true
}

// create runs the resource's Create, in turn with the Delete of the same link.
func (r *resourceAdapter[C]) create(ctx context.Context, client C, change *Change) (live Object, err error) {
	if r.Link == nil {
		return r.Resource.Create(ctx, client, change)
	}
	topic := r.linkTopic(linkMade, change.Object)
	err = change.Run.links.Hold(ctx, func(ctx context.Context) error {
		if live, err = r.Resource.Create(ctx, client, change); err == nil {
			change.Run.Note(topic, change.Object)
		}
		return err
	}, r.typeName+" "+r.Link.Key(change.Object))
	return live, err
}

// delete runs the resource's Delete, less what a new resource has taken over.
func (r *resourceAdapter[C]) delete(ctx context.Context, client C, state *State) error {
	run := r.host.run.Load()
	run.Note(deleteBegun+r.typeName, nil)
	defer run.Note(deleteEnded+r.typeName, nil)
	if r.Link == nil {
		return r.Resource.Delete(ctx, client, state)
	}
	return run.links.Hold(ctx, func(ctx context.Context) error {
		rest := r.rest(state.Object, linkMade)
		if rest == nil || state.notes.HandedOver {
			return nil
		}
		return r.Resource.Delete(ctx, client, &State{Object: rest, notes: state.notes})
	}, r.typeName+" "+r.Link.Key(state.Object))
}

func (r *resourceAdapter[C]) deletes(event string) int {
	return len(r.host.run.Load().Notes(event + r.typeName))
}

// madeRoom reports whether a create that found its place taken is worth another try. It waits for this
// type's deletions, of which so many had ended when the create began.
func (r *resourceAdapter[C]) madeRoom(ctx context.Context, refusal error, endedBefore int) bool {
	if !errors.As(refusal, new(*converge.Unmanaged)) && !errors.As(refusal, new(*converge.Disagreement)) {
		return false
	}
	began := time.Now()
	poll(ctx, func() bool { return time.Since(began) >= lull && r.deletes(deleteEnded) == r.deletes(deleteBegun) })
	return ctx.Err() == nil && r.deletes(deleteEnded) > endedBefore
}
