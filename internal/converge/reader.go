package converge

import (
	"context"
	"sync"
	"sync/atomic"
)

// singleReads is how many objects of a kind are read by id before a list is tried.
const singleReads = 2

// Source is how to read one kind of object.
type Source[K comparable, V any] struct {
	// One reads by id, and returns [ErrNotFound] for a true 404.
	One func(context.Context, K) (V, error)
	// Page reads one list page, counted from 1, and tells how many pages follow.
	// Nil means that the kind is not listed.
	Page func(ctx context.Context, page int) (items []V, more int, err error)
	Key  func(V) K
	// Siblings, if set, is shared by the readers of one kind under different parents.
	// Once they have missed a few objects between them, each starts with its list.
	Siblings *atomic.Int64
}

// Reader serves a refresh of many objects from few requests. Until the process's
// first write, answers are kept and list pages stand in for reads by id. A page
// proves presence only: what it lacks is read by id, as is everything once the list
// has failed. Callers share the values and must not change them.
type Reader[K comparable, V any] struct {
	api    *API
	source Source[K, V]
	known  Memo[K, V]

	paging    Locks
	pagesRead int
	pagesLeft int

	mu     sync.Mutex
	missed map[K]bool
}

// NewReader returns a reader of one kind.
func NewReader[K comparable, V any](api *API, source Source[K, V]) *Reader[K, V] {
	return &Reader[K, V]{api: api, source: source, pagesLeft: 1, missed: map[K]bool{}}
}

// Live reads an object as it is now.
func (r *Reader[K, V]) Live(ctx context.Context, key K) (V, error) { return r.source.One(ctx, key) }

// Find reads an object as it was at some time since the process began, and after
// the process's own writes.
func (r *Reader[K, V]) Find(ctx context.Context, key K) (V, error) {
	if r.api.wrote.Load() {
		return r.Live(ctx, key)
	}
	if _, found := r.known.Peek(key); !found && r.source.Page != nil && r.worthListing(key) {
		list := func(ctx context.Context) error { r.page(ctx, key); return nil }
		if err := r.paging.Hold(ctx, list, "the list"); err != nil {
			var none V
			return none, err
		}
	}
	return r.known.Get(ctx, key, func(ctx context.Context) (V, error) { return r.Live(ctx, key) })
}

// Keep takes objects that were listed for another purpose.
func (r *Reader[K, V]) Keep(items []V) {
	for _, item := range items {
		r.known.Put(r.source.Key(item), item)
	}
}

func (r *Reader[K, V]) worthListing(key K) bool {
	return r.miss(key) > singleReads || r.source.Siblings != nil && r.source.Siblings.Add(1) > singleReads
}

// miss counts the distinct objects asked for that were not at hand.
func (r *Reader[K, V]) miss(key K) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.missed[key] = true
	return len(r.missed)
}

// page lists on while the rest of the list costs no more than the objects missed
// so far. So a refresh costs at most about twice the better of the two ways, and a
// small configuration never pays for a huge project.
func (r *Reader[K, V]) page(ctx context.Context, key K) {
	for r.pagesLeft > 0 && r.pagesLeft <= r.miss(key) {
		if _, found := r.known.Peek(key); found {
			break
		}
		if !r.api.Shortcut(ctx, r.listName(), r.nextPage) {
			break
		}
	}
}

// listName is the name of the shortcut. Siblings share it, so that they learn from one failure.
func (r *Reader[K, V]) listName() any {
	if r.source.Siblings != nil {
		return r.source.Siblings
	}
	return r
}

func (r *Reader[K, V]) nextPage(ctx context.Context) error {
	items, more, err := r.source.Page(ctx, r.pagesRead+1)
	if err != nil {
		return err
	}
	r.pagesRead, r.pagesLeft = r.pagesRead+1, more
	r.Keep(items)
	return nil
}
