package cloud

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// NonceLabel marks an object with no unique name until its creation is confirmed.
const NonceLabel = "settle-creating"

// nameLimit is how long a name that the API calls taken may take to show in a list.
const nameLimit = 15 * time.Second

// creation is how to make one object, and how to recognise it if the answer is lost.
type creation[T any] struct {
	// name is unique within the kind. Without one, the object gets a [NonceLabel].
	name   string
	labels map[string]string
	body   fields
	// shows and equal are the other properties that prove an object ours.
	shows fields
	equal func(*T) bool
	// finished tells an object that shows all that its actions did. Only such a one is taken from a list.
	finished func(*T) bool
	// twin tells an object with the same content, for a kind in which that must be unique too.
	twin func(*T) bool
	// path replaces the collection's, for an object that another's action makes.
	path string
	// partial means that the answer has little more than the id.
	partial bool
	// settle waits for the work that a lost answer would have named. Nil means there is none.
	settle func(ctx context.Context, id int64) error
	// blockedBy names the blocker behind a refusal that other work may yet clear, or returns "".
	blockedBy func(context.Context, error) string
}

// save creates an object if id is 0, and then takes the steps that it does not show yet.
func (k *Collection[T]) save(ctx context.Context, id int64, how creation[T], steps ...step[T]) (*T, error) {
	if id != 0 {
		return k.edit(ctx, id, steps...)
	}
	live, err := k.create(ctx, how)
	if err != nil {
		return nil, err
	}
	return k.ensure(ctx, live, steps...)
}

// create makes an object exactly once, and returns it when its actions have ended.
// One that exists although an action failed is returned too: the steps that follow
// repeat what is missing.
func (k *Collection[T]) create(ctx context.Context, how creation[T]) (live *T, err error) {
	api := k.client.api
	if how.name == "" {
		labels := map[string]string{NonceLabel: rand.Text()}
		maps.Copy(labels, how.labels)
		how.labels = labels
	}
	how.body = how.body.with("name", how.name).with("labels", how.labels)
	err = api.Persist(ctx, func(ctx context.Context) error {
		attempt := &attempt[T]{Collection: k, how: how}
		// Two resources with one name must not both look for it at once.
		lock := fmt.Sprintf("~ the name %q%s of a %s", how.name, how.labels[NonceLabel], k.Noun)
		if err := api.Hold(ctx, attempt.make, lock); err != nil {
			return err
		}
		live, err = attempt.finish(ctx)
		return err
	})
	return live, converge.Needed(err)
}

// attempt is one try at a creation.
type attempt[T any] struct {
	*Collection[T]
	how creation[T]

	// firstLost is when the first request with no answer was sent.
	firstLost time.Time
	made      *T
	adopted   bool
	actions   []schema.Action
}

// make gets the object into existence, and its id onto the receipt.
func (a *attempt[T]) make(ctx context.Context) error {
	err := a.client.patiently(ctx, a.how.blockedBy, a.send)
	if errors.As(err, new(*converge.Blocked)) && a.how.name != "" {
		err = a.nameTaken(ctx, err) // What stands in the way may be a twin.
	}
	if a.made != nil {
		converge.Created(ctx, text(HeaderOf(a.made).ID))
	}
	return err
}

func (a *attempt[T]) send(ctx context.Context) error {
	path := a.path
	if a.how.path != "" {
		path = a.how.path
	}
	err := a.client.api.Write(ctx, converge.Write{
		Send: func(ctx context.Context) error {
			sent := time.Now()
			got, err := a.client.call(ctx, http.MethodPost, path, a.how.body)
			if errors.As(err, new(*converge.Unanswered)) && a.firstLost.IsZero() {
				a.firstLost = sent
			}
			if err != nil {
				return err
			}
			if a.made, err = a.from(got); err != nil {
				return err
			}
			a.client.claims.Take(a.at(HeaderOf(a.made).ID))
			a.actions, err = got.actions()
			return err
		},
		Look: func(ctx context.Context) (bool, error) {
			holder, err := a.holder(ctx)
			return err == nil && a.adopt(holder), converge.UnlessGone(err)
		},
		Patient: a.how.name == "",
	})
	// What a lost request made can also get the next refused for another reason: it took the address,
	// or the last of a quota.
	if a.how.name != "" &&
		(refused(err, "uniqueness_error") || !a.firstLost.IsZero() && errors.As(err, new(*refusal))) {
		return a.nameTaken(ctx, err)
	}
	return err
}

// holder reads the object that has the creation's name or nonce.
func (a *attempt[T]) holder(ctx context.Context) (*T, error) {
	if a.how.name != "" {
		return a.Named(ctx, a.how.name)
	}
	marked, err := a.List(ctx, url.Values{"label_selector": {NonceLabel + "=" + a.how.labels[NonceLabel]}})
	if err != nil {
		return nil, err
	}
	if len(marked) == 0 {
		return nil, converge.ErrNotFound
	}
	return marked[0], nil
}

// adopt takes an object as the outcome of a lost request, on proof only.
func (a *attempt[T]) adopt(object *T) bool {
	header := HeaderOf(object)
	proven := !a.firstLost.IsZero() && maps.Equal(header.Labels, a.how.labels)
	if a.how.name != "" {
		proven = proven && a.client.api.DatedSince(header.Created, a.firstLost) &&
			a.how.shows.heldBy(object) && (a.how.equal == nil || a.how.equal(object))
	}
	if proven && a.client.claims.Take(a.at(header.ID)) {
		a.made, a.adopted = object, true
	}
	return a.adopted
}

// nameTaken finds out whose name it is. It may be ours, from a request that was slow to show.
func (a *attempt[T]) nameTaken(ctx context.Context, refusal error) error {
	holder, err := a.holder(ctx)
	if converge.Gone(err) && !a.firstLost.IsZero() {
		err = a.client.api.Until(ctx, "the name to show in the list", nameLimit,
			func(ctx context.Context) (bool, error) {
				holder, err = a.holder(ctx)
				return err == nil, converge.UnlessGone(err)
			})
	}
	if err != nil {
		return a.contentTaken(ctx, refusal)
	}
	if a.adopt(holder) {
		return nil
	}
	header := HeaderOf(holder)
	if a.client.claims.Taken(a.at(header.ID)) {
		return fmt.Errorf("another resource of this configuration has just made a %s named %q, "+
			"and names must be unique: %w", a.Noun, header.Name, refusal)
	}
	return &converge.Unmanaged{
		ImportID: text(header.ID),
		Description: fmt.Sprintf("a %s named %q already exists (id %d, created %s), "+
			"and nothing proves that this run made it; "+
			"with create_before_destroy, the new object needs another name (%v)", a.Noun, header.Name, header.ID,
			header.Created.Format(time.RFC3339), refusal),
	}
}

// contentTaken names the object that a creation repeats in something other than its name, if that can be found.
func (a *attempt[T]) contentTaken(ctx context.Context, refusal error) error {
	if a.how.twin == nil || !refused(refusal, "uniqueness_error") {
		return refusal
	}
	twin := lists.First(a.Hint(ctx, nil), a.how.twin)
	if twin == nil {
		return refusal
	}
	return fmt.Errorf("%s has the same content, and a project holds it once only. Use that one, or delete it: %w",
		a.Describe(ctx, HeaderOf(twin).ID), refusal)
}

// finish waits for the creation's actions, and reads the object if they changed it.
func (a *attempt[T]) finish(ctx context.Context) (*T, error) {
	id := HeaderOf(a.made).ID
	outcome := a.client.await(ctx, a.actions)
	if a.adopted && a.how.settle != nil {
		outcome = a.how.settle(ctx, id)
	}
	if err := unlessFailed(outcome); err != nil {
		return nil, err
	}
	if !a.adopted && !a.how.partial && len(a.actions) == 0 {
		return a.made, nil
	}
	if outcome == nil && !a.adopted {
		return a.untilExpected(ctx, id, "show", nil, a.how.finished)
	}
	live, err := a.Live(ctx, id)
	if !converge.Gone(err) {
		return live, err
	}
	converge.Created(ctx, "")
	if outcome == nil {
		outcome = &converge.WorkFailed{Description: fmt.Sprintf("the creation of %s failed", a.label(id))}
	}
	return nil, outcome
}
