package cloud

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

const perPage = 50

// Collection is the objects of one kind. Callers share what it returns and must not change it.
type Collection[T any] struct {
	// Noun names the kind in messages.
	Noun string

	client    *Client
	key, path string
	// only is the path's end for a collection of one object that has no numeric id.
	only string
	// absent stands in for an object that is not there, where that is the same as empty.
	absent *T
	// owner waits for the running actions of the object under which this kind's are listed.
	owner func(context.Context) error
	// unpaged lists come whole. Actionless kinds have no list of actions. One that is
	// goneAtOnce is a 404 as soon as its delete is accepted.
	unpaged, actionless, goneAtOnce bool

	reader *converge.Reader[int64, *T]
	// crowd is nil for a kind that lives in another object. Pages is how many its list last had.
	crowd     *converge.Crowd[int64, *T]
	pages     atomic.Int64
	seen      converge.Memo[int64, *T]
	catalogue converge.Memo[string, []*T]
}

func newCollection[T any](c *Client, noun, key, path string) *Collection[T] {
	k := &Collection[T]{Noun: noun, client: c, key: key, path: path}
	k.reader = converge.NewReader(c.api, converge.Source[int64, *T]{
		One: k.Live,
		Page: func(ctx context.Context, page int) ([]*T, int, error) {
			objects, more, err := k.page(ctx, nil, page)
			if missing(err) {
				return nil, 0, nil // The object that held them is gone, as the read by id will tell.
			}
			return objects, more, err
		},
		Key: func(object *T) int64 { return HeaderOf(object).ID },
	})
	k.crowd = converge.NewCrowd(c.api, converge.AfterAPoll, k.listAmong)
	return k
}

// within returns a collection that lives in another object.
func within[T any](c *Client, noun, key, path string, options ...func(*Collection[T])) *Collection[T] {
	k := newCollection[T](c, noun, key, path)
	k.crowd = nil
	for _, option := range options {
		option(k)
	}
	stored, _ := c.nested.LoadOrStore(path, k)
	k, _ = stored.(*Collection[T])
	return k
}

func (k *Collection[T]) at(id int64) string { return k.path + "/" + cmp.Or(k.only, text(id)) }

// label names an object by its id, in a message and as the name of its lock.
func (k *Collection[T]) label(id int64) string {
	if k.only != "" {
		return k.Noun + " " + k.at(id)
	}
	return k.Noun + " " + text(id)
}

func (k *Collection[T]) hold(ctx context.Context, id int64, work func(context.Context) error) error {
	return k.client.api.Hold(ctx, work, k.label(id))
}

// Describe names an object in a message, with its name if that can be had.
func (k *Collection[T]) Describe(ctx context.Context, id int64) string {
	if object, err := k.Recall(ctx, id); err == nil && k.only == "" && HeaderOf(object).Name != "" {
		return fmt.Sprintf("%s %q (%d)", k.Noun, HeaderOf(object).Name, id)
	}
	return k.label(id)
}

// Live reads an object as it is now.
func (k *Collection[T]) Live(ctx context.Context, id int64) (*T, error) {
	object, err := k.read(ctx, k.at(id), k.label(id))
	if converge.Gone(err) && k.absent != nil {
		k.seen.Put(id, k.absent)
		return k.absent, nil
	}
	return object, err
}

func (k *Collection[T]) read(ctx context.Context, path, what string) (*T, error) {
	got, err := k.client.call(ctx, http.MethodGet, path, nil)
	if missing(err) {
		return nil, fmt.Errorf("%s: %w", what, converge.ErrNotFound)
	} else if err != nil {
		return nil, err
	}
	return k.from(got)
}

// Find reads an object for a refresh or a plan, from a list page if that is cheaper.
func (k *Collection[T]) Find(ctx context.Context, id int64) (*T, error) {
	return k.reader.Find(ctx, id)
}

// Recall returns an object as this process last saw it. It suits facts that never change.
func (k *Collection[T]) Recall(ctx context.Context, id int64) (*T, error) {
	if object, found := k.seen.Peek(id); found {
		return object, nil
	}
	return k.Find(ctx, id)
}

func (k *Collection[T]) from(got answer) (*T, error) {
	object, err := part[*T](got, k.key)
	if err != nil {
		return nil, err
	}
	if object == nil {
		return nil, fmt.Errorf("the API's answer holds no %s: check the provider's endpoint", k.Noun)
	}
	k.seen.Put(HeaderOf(object).ID, object)
	return object, nil
}

// page reads one list page and keeps its objects, and tells how many pages follow.
func (k *Collection[T]) page(ctx context.Context, filter url.Values, page int) ([]*T, int, error) {
	objects, more, err := k.readPage(ctx, filter, page)
	for _, object := range objects {
		k.seen.Put(HeaderOf(object).ID, object)
	}
	return objects, more, err
}

func (k *Collection[T]) readPage(ctx context.Context, filter url.Values, page int) ([]*T, int, error) {
	query := url.Values{"page": {strconv.Itoa(page)}, "per_page": {text(perPage)}}
	if k.unpaged {
		clear(query)
	}
	maps.Copy(query, filter)
	got, err := k.client.call(ctx, http.MethodGet, k.path+"?"+query.Encode(), nil)
	if err != nil {
		return nil, 0, err
	}
	objects, err := part[[]*T](got, path.Base(k.path))
	if err != nil {
		return nil, 0, err
	}
	meta, err := part[schema.Meta](got, "meta")
	if pages := meta.Pagination; pages != nil && pages.NextPage > page {
		return objects, max(pages.LastPage-page, 1), err
	}
	return objects, 0, err
}

// List reads all objects that pass the API's filters.
func (k *Collection[T]) List(ctx context.Context, filter url.Values) ([]*T, error) {
	var all []*T
	listed := map[int64]bool{}
	for page, more := 1, 1; more > 0; page++ {
		objects, left, err := k.page(ctx, filter, page)
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			// A creation between two pages shifts one object onto both.
			if id := HeaderOf(object).ID; id == 0 || !listed[id] {
				all, listed[id] = append(all, object), true
			}
		}
		more = left
	}
	return all, nil
}

// Catalogue is [Collection.List] for what does not change during a run: it is read once.
func (k *Collection[T]) Catalogue(ctx context.Context, filter url.Values) ([]*T, error) {
	return k.catalogue.Get(ctx, filter.Encode(), func(ctx context.Context) ([]*T, error) {
		all, err := k.List(ctx, filter)
		if converge.IsReadOnly(ctx) {
			k.reader.Keep(all)
		}
		return all, err
	})
}

// Hint is [Collection.Catalogue] for a check that a plan can do without. It is empty if the list cannot be had.
func (k *Collection[T]) Hint(ctx context.Context, filter url.Values) (entries []*T) {
	k.client.api.Shortcut(ctx, k.path+"?"+filter.Encode(), func(ctx context.Context) (err error) {
		entries, err = k.Catalogue(ctx, filter)
		return err
	})
	return entries
}

// Probe is [Collection.Resolve] for such a check. Known is false if the API did not tell whether the object exists.
func (k *Collection[T]) Probe(ctx context.Context, reference string) (object *T, known bool) {
	known = k.client.api.Shortcut(ctx, k.path+" by name or id", func(ctx context.Context) (err error) {
		object, err = k.Resolve(ctx, reference)
		return converge.UnlessGone(err)
	})
	return object, known
}

// Named reads the object with a name.
func (k *Collection[T]) Named(ctx context.Context, name string) (*T, error) {
	objects, err := k.List(ctx, url.Values{"name": {name}})
	if err != nil {
		return nil, err
	}
	return k.Pick(objects, name)
}

// Resolve reads the object with an id or a name.
func (k *Collection[T]) Resolve(ctx context.Context, reference string) (*T, error) {
	if id, err := strconv.ParseInt(reference, 10, 64); err == nil {
		if object, err := k.Recall(ctx, id); !converge.Gone(err) {
			return object, err
		}
	}
	return k.Named(ctx, reference)
}

// Pick returns the object that a name or an id refers to.
func (k *Collection[T]) Pick(objects []*T, reference string) (*T, error) {
	for _, object := range objects {
		if Is(object, reference) {
			return object, nil
		}
	}
	return nil, fmt.Errorf("%s %q: %w", k.Noun, reference, converge.ErrNotFound)
}

// Is reports whether a name or an id refers to an object.
func Is[T any](object *T, reference string) bool {
	if object == nil || reference == "" {
		return false
	}
	header := HeaderOf(object)
	return strings.EqualFold(header.Name, reference) || text(header.ID) == reference
}

func idOrName(reference string) any {
	if id, err := strconv.ParseInt(reference, 10, 64); err == nil {
		return id
	}
	return reference
}
