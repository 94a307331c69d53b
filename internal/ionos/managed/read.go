package managed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/lists"
)

// entity flattens an answer. Its properties also hold the rest of the envelope, such as id and metadata.
func entity(answer cloud.Props) cloud.Entity {
	e := cloud.Entity{ID: answer.String("id"), Type: answer.String("type"), Properties: answer.With(nil)}
	delete(e.Properties, "type") // Some objects have a property of that name.
	e.Properties = e.Properties.With(answer.Nested("properties"))
	metadata := answer.Nested("metadata")
	e.Metadata.State = strings.ToUpper(cmp.Or(metadata.String("state"), metadata.String("status")))
	e.Metadata.CreatedDate, _ = time.Parse(time.RFC3339, metadata.String("createdDate")) // No date proves nothing.
	return e
}

// Get reads whatever is at a path.
func (c *Client) Get(ctx context.Context, path string) (cloud.Entity, error) {
	return c.get(ctx, path, nil)
}

func (c *Client) get(ctx context.Context, path string, query url.Values) (cloud.Entity, error) {
	answer, err := c.call(ctx, api.Request{Method: http.MethodGet, Path: path, Query: query})
	return entity(answer), c.confirmGone(ctx, path, err)
}

// topOf is the outermost collection of a path.
func topOf(path string) string { return "/" + strings.Split(path, "/")[1] }

// confirmGone lets a 404 stand for "gone" only at an endpoint that serves the path's collection.
// Otherwise a wrong endpoint would empty the state.
func (c *Client) confirmGone(ctx context.Context, path string, err error) error {
	if api.Status(err) != http.StatusNotFound {
		return err
	}
	top := topOf(path)
	served, listErr := c.rightBase.Get(ctx, top, func(ctx context.Context) (served bool, err error) {
		err = errors.New("the list was not read")
		c.runtime.Shortcut(ctx, top, func(ctx context.Context) error {
			_, err = c.call(ctx, api.Request{Method: http.MethodGet, Path: top})
			if served = err == nil; api.Status(err) == http.StatusNotFound {
				err = nil
			}
			return err
		})
		return served, err
	})
	switch {
	case listErr != nil:
		return err
	case served:
		return fmt.Errorf("%s (%w)", err.Error(), converge.ErrNotFound)
	}
	return fmt.Errorf("%s. That endpoint has no %s at all: check the provider's endpoint", err.Error(), top)
}

func (r Ref) query() url.Values {
	if r.Depth == 0 {
		return url.Values{}
	}
	return url.Values{"depth": {strconv.Itoa(r.Depth)}}
}

// Live reads an object as it is now.
func (c *Client) Live(ctx context.Context, r Ref) (cloud.Entity, error) {
	live, err := c.get(ctx, r.Path(), r.query())
	if err == nil && live.ID == "" && !r.Named {
		return live, fmt.Errorf("the answer to GET %s holds no %s: check the provider's endpoint", r.Path(), r.Noun)
	}
	return live, err
}

// Find reads an object for a refresh, which for a batched kind may be from a list page.
func (c *Client) Find(ctx context.Context, r Ref) (cloud.Entity, error) {
	if !r.Batched {
		return c.Live(ctx, r)
	}
	stored, _ := c.readers.LoadOrStore(r.In, converge.NewReader(c.runtime, converge.Source[string, cloud.Entity]{
		One: func(ctx context.Context, id string) (cloud.Entity, error) {
			return c.Live(ctx, Ref{Collection: r.Collection, In: r.In, ID: id})
		},
		Page: func(ctx context.Context, page int) ([]cloud.Entity, int, error) {
			items, _, err := c.page(ctx, r, r.offsetQuery((page-1)*r.pageSize()))
			if len(items) < r.pageSize() {
				return items, 0, err
			}
			return items, page, err // The API gives no total: expect as many pages again.
		},
		Key: func(e cloud.Entity) string { return e.ID },
	}))
	reader, _ := stored.(*converge.Reader[string, cloud.Entity])
	return reader.Find(ctx, r.ID)
}

func (r Ref) pageSize() int {
	if r.Batched {
		return 1000
	}
	return 100
}

func (r Ref) offsetQuery(offset int) url.Values {
	return url.Values{"offset": {strconv.Itoa(offset)}, "limit": {strconv.Itoa(r.pageSize())}}
}

// List reads a whole collection, oldest first. For a caller that changes nothing, it does so once.
func (c *Client) List(ctx context.Context, r Ref) ([]cloud.Entity, error) {
	if !converge.IsReadOnly(ctx) {
		return c.list(ctx, r)
	}
	return c.surveys.Get(ctx, r.In, func(ctx context.Context) ([]cloud.Entity, error) { return c.list(ctx, r) })
}

func (c *Client) list(ctx context.Context, r Ref) ([]cloud.Entity, error) {
	all, err := c.Search(ctx, r, nil)
	slices.SortStableFunc(all, func(a, b cloud.Entity) int {
		return cmp.Or(a.Metadata.CreatedDate.Compare(b.Metadata.CreatedDate), cmp.Compare(r.Of(a).ID, r.Of(b).ID))
	})
	return all, err
}

// Search reads those members of a collection that the API's filters keep, in the API's order.
func (c *Client) Search(ctx context.Context, r Ref, filters url.Values) ([]cloud.Entity, error) {
	var all []cloud.Entity
	seen, query := map[string]bool{}, r.query()
	for read := 0; ; {
		if r.Paging == ByOffset {
			query = r.offsetQuery(read)
		}
		maps.Copy(query, filters)
		items, token, err := c.page(ctx, r, query)
		if err != nil {
			return nil, err
		}
		read += len(items)
		fresh := lists.Where(items, func(e cloud.Entity) bool { return !seen[r.Of(e).ID] })
		for _, e := range fresh {
			seen[r.Of(e).ID] = true
		}
		all = append(all, fresh...)
		// A short page is the last, whatever its links say. So is one from an API that ignores the paging.
		more := r.Paging == ByOffset && len(items) >= r.pageSize() || r.Paging == ByToken && token != ""
		if !more || len(fresh) == 0 {
			return all, nil
		}
		query = url.Values{"pagination.token": {token}}
	}
}

func (c *Client) page(ctx context.Context, r Ref, query url.Values) (items []cloud.Entity, token string, err error) {
	page, err := c.get(ctx, r.In, query)
	if next, err := url.Parse(page.Properties.Nested("_links").String("next")); err == nil {
		token = next.Query().Get("pagination.token")
	}
	return lists.Each(page.Properties.Objects("items"), entity), token, err
}
