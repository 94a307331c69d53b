package cloud

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
)

// Ref names an object, and how deep to read it. Its collections are listed from
// depth 1, their members have properties from depth 2, and so on.
type Ref struct {
	Path  string
	Depth int
}

// Below names a member of one of the object's collections.
func (r Ref) Below(collection, id string) Ref { return Ref{Path: Join(r.Path+"/"+collection, id)} }

func atDepth(depth int) url.Values { return url.Values{"depth": {strconv.Itoa(depth)}} }

// Live reads an object as it is now.
func (c *Client) Live(ctx context.Context, ref Ref) (Entity, error) {
	var e Entity
	_, err := c.conn.Call(ctx, api.Request{Method: http.MethodGet, Path: ref.Path, Query: atDepth(ref.Depth)}, &e)
	if err == nil && e.ID == "" {
		err = fmt.Errorf("the answer to GET %s has no id: check the provider's endpoint", ref.Path)
	}
	c.noteUses(ref.Path, e)
	return e, err
}

// Find reads an object for a refresh, in which one list may serve for many.
func (c *Client) Find(ctx context.Context, ref Ref) (Entity, error) {
	if e, kept := c.kept(ref); kept {
		return e, nil
	}
	if c.resumed.Load() {
		return c.Live(ctx, ref)
	}
	if e, found := c.inTree(ctx, ref); found {
		return e, nil
	}
	collection := Ref{parent(ref.Path), ref.Depth + 1}
	stored, _ := c.readers.LoadOrStore(collection, converge.NewReader(c.runtime, c.source(collection)))
	reader, _ := stored.(*converge.Reader[string, Entity])
	return reader.Find(ctx, ref.Path)
}

func (c *Client) source(collection Ref) converge.Source[string, Entity] {
	offset := 0
	stored, _ := c.misses.LoadOrStore(lastSegment(collection.Path), new(atomic.Int64))
	siblings, _ := stored.(*atomic.Int64)
	return converge.Source[string, Entity]{
		Siblings: siblings,
		Key:      func(e Entity) string { return Join(collection.Path, e.ID) },
		One: func(ctx context.Context, path string) (Entity, error) {
			return c.Live(ctx, Ref{path, collection.Depth - 1})
		},
		Page: func(ctx context.Context, page int) ([]Entity, int, error) {
			items, more, err := c.page(ctx, collection, nil, offset)
			if offset += len(items); !more {
				// One parent that is gone says nothing of the lists of the others.
				return items, 0, converge.UnlessGone(err)
			}
			// The API gives no total, so expect as many pages again, and more.
			return items, 4 * page, nil
		},
	}
}

func (c *Client) page(
	ctx context.Context, collection Ref, filters url.Values, offset int,
) (items []Entity, more bool, err error) {
	query := atDepth(collection.Depth)
	maps.Copy(query, filters)
	if offset > 0 {
		query.Set("offset", strconv.Itoa(offset))
	}
	var page struct {
		Items []Entity
		Links struct{ Next string } `json:"_links"`
	}
	_, err = c.conn.Call(ctx, api.Request{Method: http.MethodGet, Path: collection.Path, Query: query}, &page)
	for _, item := range page.Items {
		c.noteUses(Join(collection.Path, item.ID), item)
	}
	return page.Items, page.Links.Next != "" && len(page.Items) > 0, err
}

// List reads a whole collection, each member to the reference's depth, oldest
// first. A filter keeps the members whose property contains the text.
func (c *Client) List(ctx context.Context, collection Ref, filters map[string]string) ([]Entity, error) {
	query := url.Values{}
	for property, value := range filters {
		query.Set("filter."+property, value)
	}
	collection.Depth++
	var all []Entity
	for more := true; more; {
		items, next, err := c.page(ctx, collection, query, len(all))
		if err != nil {
			return nil, err
		}
		all, more = append(all, items...), next
	}
	return oldestFirst(all), nil
}

// Catalogue lists a collection that does not change during a run, once.
func (c *Client) Catalogue(ctx context.Context, path string) ([]Entity, error) {
	return c.catalogues.Get(ctx, path, func(ctx context.Context) ([]Entity, error) {
		return c.List(ctx, Ref{Path: path}, nil)
	})
}

// tryList is [Client.List] for a caller that can do without, and reports whether it worked.
func (c *Client) tryList(ctx context.Context, collection Ref) (all []Entity, listed bool) {
	what := "the list of " + lastSegment(collection.Path)
	listed = c.runtime.Shortcut(ctx, what, func(ctx context.Context) (err error) {
		all, err = c.List(ctx, collection, nil)
		return err
	})
	return all, listed
}

// hint lists what only makes a message or a wait better. A list that fails is empty.
func (c *Client) hint(ctx context.Context, collection Ref) []Entity {
	all, _ := c.tryList(ctx, collection)
	return all
}

// TryCatalogue is [Client.Catalogue] for a caller that can do without. One that cannot be read is empty.
func (c *Client) TryCatalogue(ctx context.Context, path string) []Entity {
	c.runtime.Shortcut(ctx, path, func(ctx context.Context) error {
		_, err := c.Catalogue(ctx, path)
		return err
	})
	all, _ := c.catalogues.Peek(path)
	return all
}

// Document reads what is not an entity, such as a kubeconfig.
func (c *Client) Document(ctx context.Context, path string) ([]byte, error) {
	var content []byte
	_, err := c.conn.Call(ctx, api.Request{Method: http.MethodGet, Path: path}, &content)
	return content, err
}

// untilChanged is [Client.until] for an object that was there a moment ago, so that a 404 ends the wait.
func (c *Client) untilChanged(ctx context.Context, ref Ref, test func(Entity) bool) (Entity, error) {
	return c.readBack(ctx, ref, test, func(err error) error { return err })
}

// until reads an object until it exists and passes the test. The API's word that
// the work is done stands: at the limit, the last read is returned as it is.
func (c *Client) until(ctx context.Context, ref Ref, test func(Entity) bool) (Entity, error) {
	return c.readBack(ctx, ref, test, converge.UnlessGone)
}

func (c *Client) readBack(
	ctx context.Context, ref Ref, test func(Entity) bool, fatal func(error) error,
) (live Entity, err error) {
	what := "the finished change to show in " + strings.TrimPrefix(ref.Path, "/")
	waited := c.runtime.Until(ctx, what, converge.VisibleLimit, func(ctx context.Context) (bool, error) {
		live, err = c.Live(ctx, ref)
		return err == nil && test(live), fatal(err)
	})
	if ranOut(waited) && err == nil {
		return live, nil
	}
	return live, waited
}

// ranOut reports whether a wait reached its own limit, not the user's.
func ranOut(err error) bool {
	var timeout *converge.Timeout
	return errors.As(err, &timeout) && timeout.Cause == nil
}
