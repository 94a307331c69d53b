package products

import (
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

const (
	usualPage   = 100  // [sdk]
	largestPage = 1000 // [docs]
)

func ok(body any) (kernel.Response, *refusal) { return wire.Answer(http.StatusOK, body), nil }

func (c call) get(k *kind, it *item) (kernel.Response, *refusal) {
	switch {
	case it == nil:
		return kernel.Response{}, errNotFound
	case c.Now.Before(it.UnreadableUntil):
		return kernel.Response{}, errInternal
	}
	return ok(c.render(k, it))
}

// render shows an item as one of the given kind.
func (c call) render(k *kind, it *item) props {
	return it.Overlays[k.name].Apply(c.modelled(k, it))
}

func (c call) modelled(k *kind, it *item) props {
	p, now := c.readable(it)
	metadata := props(wire.Audit(it.Created, it.Modified)).With(it.Meta)
	if !k.stateless {
		metadata[k.api.stateField] = k.api.states[now]
		if k.api.messageField != "" && now == failed {
			metadata[k.api.messageField] = it.Failure
		}
	}
	answer := props{
		"id": it.ID, "type": k.apiType, "href": c.href(k, it),
		"metadata": object(metadata), "properties": visible(k.fields, k.own(p)),
	}
	if k.decorate != nil {
		k.decorate(c, it, answer)
	}
	return answer
}

// href is relative to the API's base, so that it leads no client to another host. [assumed]
func (c call) href(k *kind, it *item) string {
	path := "/" + k.segment + "/" + url.PathEscape(it.segment())
	if parent := c.parentOf(it); parent != nil {
		return c.href(parent.kind(), parent) + path
	}
	return path
}

// list answers with whole objects. [sdk]
func (c call) list(k *kind, members []*item) (kernel.Response, *refusal) {
	members = lists.Where(members, c.shows)
	if k.paging == unpaged { // Pages need a stable order.
		members = kernel.Unordered(c.Env, shuffledLists, members)
	}
	for parameter, path := range k.filters {
		if wanted := lists.Without(c.req.Query[parameter], ""); len(wanted) > 0 { // Any of them will do. [tests]
			members = lists.Where(members, func(it *item) bool { return k.matches(c.render(k, it).Str(path), wanted) })
		}
	}
	body := object{"id": derivedID(c.req.Path), "type": "collection", "href": c.req.Path}
	members, no := c.page(k, members, body)
	if no != nil {
		return kernel.Response{}, no
	}
	body["items"] = lists.Each(members, func(it *item) props { return c.render(k, it) })
	return ok(body)
}

// matches looks for a part of a value, in any case. [sdk]
func (k *kind) matches(value string, wanted []string) bool {
	return slices.ContainsFunc(wanted, func(part string) bool {
		return strings.EqualFold(value, part) ||
			!k.exactFilters && strings.Contains(strings.ToLower(value), strings.ToLower(part))
	})
}

// page cuts a list, and says in the body how.
func (c call) page(k *kind, members []*item, body object) ([]*item, *refusal) {
	if k.paging == unpaged {
		return members, nil
	}
	position := "offset"
	if k.paging == byToken {
		position = "pagination.token"
	}
	offset, no := c.parameter(position, 0, 0, math.MaxInt32)
	if no != nil {
		return nil, no
	}
	limit, no := c.parameter("limit", usualPage, 1, largestPage)
	if no != nil {
		return nil, no
	}
	link := func(from int) string { return fmt.Sprintf("%s?%s=%d&limit=%d", c.req.Path, position, from, limit) }
	links, token := object{"self": link(offset)}, ""
	if offset+limit < len(members) || k.paging == endless {
		links["next"], token = link(offset+limit), strconv.Itoa(offset+limit)
	}
	page := members[min(offset, len(members)):min(offset+limit, len(members))]
	body["_links"], body["offset"], body["limit"] = links, offset, limit
	if k.api.title == registryTitle { // It always has every link, and counts. [spec]
		body["_links"] = props{"next": "", "previous": ""}.With(links)
		body["count"], body["total"] = len(page), len(members)
		body["pagination"] = object{"limit": limit, "token": token}
	}
	return page, nil
}

func (c call) parameter(name string, fallback, least, most int) (int, *refusal) {
	if c.req.Query.Get(name) == "" {
		return fallback, nil
	}
	value, err := strconv.Atoi(c.req.Query.Get(name))
	if err != nil || value < least || value > most {
		return 0, malformed("The parameter '%s' must be from %d to %d", name, least, most)
	}
	return value, nil
}

func derivedID(from string) string { return uuid.NewSHA1(uuid.NameSpaceURL, []byte(from)).String() }

var catalogueDate = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// catalogueOf lists what an API offers. A twin has the live API's own.
func (s *Store) catalogueOf(k *kind) []*item {
	if loaded := s.all(k.name); len(loaded) > 0 {
		return loaded
	}
	return lists.Each(k.catalogue, func(p props) *item {
		id := p.Str("id")
		if id == "" {
			id = derivedID(k.name + kernel.JSON(p))
		}
		return &item{Kind: k.name, ID: id, Props: p, Created: catalogueDate, Modified: catalogueDate}
	})
}

// filtered is a route that lists the items of a kind whose property names the item in the path.
func filtered(kind, property string) route {
	return func(c call, named ...*item) (kernel.Response, *refusal) {
		return c.list(kinds[kind], lists.Where(c.all(kind), func(it *item) bool {
			return len(named) == 0 || it.Props.Str(property) == named[0].ID
		}))
	}
}

// versionNames is a route that lists all versions or, below a cluster, those that it can have. [spec]
func versionNames(property string, versions []string) route {
	return func(c call, named ...*item) (kernel.Response, *refusal) {
		offered, isLive := c.Origins.Versions[c.title]
		if !isLive {
			offered = versions
		}
		offered = lists.Where(offered, func(version string) bool {
			return len(named) == 0 || slices.Compare(numbersIn(version), numbersIn(named[0].Props[property])) >= 0
		})
		return ok(object{"data": lists.Each(offered, func(version string) object { return object{"name": version} })})
	}
}
