package ionos

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
)

var usualPage = [2]int{1000, 10000}

func (c call) list(where place) (any, *refusal) {
	members := lists.Where(c.shown(where.owner, where.relation), c.passesFilters)
	body := c.collection(where.owner, where.relation.segment)
	name := c.req.Query.Get("orderBy") // [sdk]
	if name != "" {
		slices.SortStableFunc(members, func(a, b *entity) int {
			return cmp.Compare(wire.Text(a.Props[name]), wire.Text(b.Props[name]))
		})
	}
	members, no := paged(c, body, members, cmp.Or(where.relation.page, usualPage))
	if name == "" {
		members = anyOrder(c.scope, members)
	}
	body["items"] = c.items(members, c.depth-1)
	return body, no
}

// passesFilters applies filter.<property>: a part of the value, in any case. A
// property that does not exist matches nothing. [report]
func (c call) passesFilters(e *entity) bool {
	for key, values := range c.req.Query {
		name, isFilter := strings.CutPrefix(key, "filter.")
		if !isFilter {
			continue
		}
		f, known := fieldNamed(e.kind().fields, name)
		if !known || f.is(secret) || !containsFold(wire.Text(e.Props[name]), values[0]) {
			return false
		}
	}
	return true
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// paged cuts out one page, and adds its links to the body. There is no total. [spec]
func paged[T any](c call, body object, all []T, sizes [2]int) ([]T, *refusal) {
	offset, badOffset := c.intParam("offset", 0, 0, 1<<30)
	limit, badLimit := c.intParam("limit", sizes[0], 1, sizes[1])
	most, badMost := c.intParam("maxResults", len(all), 0, 1<<30)
	if no := cmp.Or(badOffset, badLimit, badMost); no != nil {
		return nil, no
	}
	all = all[:min(most, len(all))]
	from := func(offset int) string {
		query := maps.Clone(c.req.Query)
		query.Set("offset", strconv.Itoa(offset))
		query.Set("limit", strconv.Itoa(limit))
		return c.href(c.req.Path) + "?" + query.Encode()
	}
	links := object{"self": from(offset)}
	if offset > 0 {
		links["prev"] = from(max(offset-limit, 0))
	}
	if offset+limit < len(all) {
		links["next"] = from(offset + limit)
	}
	body["offset"], body["limit"], body["_links"] = offset, limit, links
	return all[min(offset, len(all)):min(offset+limit, len(all))], nil
}
