package cloud

import (
	"context"
	"net/url"

	"github.com/settle/settle/internal/lists"
)

// confirm reads an object that is expected to be as wanted. A list that is shared with other readers may show
// that it is. Anything else is learned from the object's own address.
func (k *Collection[T]) confirm(ctx context.Context, id int64, wanted func(*T) bool) (*T, error) {
	if k.crowd != nil && wanted != nil {
		if listed, found := k.crowd.Read(ctx, id); found && wanted(listed) {
			k.seen.Put(id, listed)
			return listed, nil
		}
	}
	return k.Live(ctx, id)
}

// listAmong reads pages, newest first, for as long as that takes fewer requests than the missing objects would.
func (k *Collection[T]) listAmong(ctx context.Context, ids []int64) (map[int64]*T, error) {
	found := map[int64]*T{}
	for page, left := 1, max(int(k.pages.Load()), 1); 0 < left && left < len(ids); page++ {
		objects, more, err := k.readPage(ctx, url.Values{"sort": {"id:desc"}}, page)
		if err != nil {
			return found, err
		}
		k.pages.Store(int64(page + more))
		for _, object := range objects {
			found[HeaderOf(object).ID] = object
		}
		ids, left = lists.Where(ids, func(id int64) bool { return found[id] == nil }), more
	}
	return found, nil
}
