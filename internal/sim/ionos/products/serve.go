package products

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// call is one HTTP request being answered.
type call struct {
	Scope
	endpoint
	req *kernel.Request
}

// Serves reports whether a prefix is one of [Prefixes].
func Serves(prefix string) bool { return endpointAt(prefix).api != nil }

func endpointAt(prefix string) endpoint {
	return lists.First(endpoints, func(e endpoint) bool { return e.prefix == prefix })
}

// Serve answers a request under one of [Prefixes]. No source gives these APIs a rate limit, so they have none.
func (s Scope) Serve(req *kernel.Request) kernel.Response {
	response, no := call{s, endpointAt(req.Prefix), req}.dispatch()
	if no != nil {
		return wire.Error(no.status, no.code, no.message)
	}
	if s.Instant() {
		s.Advance()
	}
	return response
}

func (c call) dispatch() (kernel.Response, *refusal) {
	scheme, _, _ := strings.Cut(strings.TrimSpace(c.req.Header.Get("Authorization")), " ")
	switch {
	case c.req.Access == kernel.AccessNone || strings.EqualFold(scheme, "Basic") && !c.takesPasswords:
		return kernel.Response{}, errUnauthorized
	case c.req.IsWrite() && c.req.Access != kernel.AccessFull:
		return kernel.Response{}, errForbidden
	case slices.Contains(c.Origins.Lacking, c.prefix):
		return kernel.Response{}, errNoFeature
	}
	parts := c.pathParts()
	for _, pattern := range []string{strings.Join(parts, "/"), withoutIDs(parts)} {
		if serve := c.routes[c.req.Method+" /"+pattern]; serve != nil {
			return c.serveRoute(serve, strings.Split(pattern, "/"), parts)
		}
	}
	k := c.kindAt(parts)
	if k == nil {
		return kernel.Response{}, c.notModelled()
	}
	var parent *item
	if k.parent != "" {
		if parent = c.seen(c.kindAt(parts[:1]), nil, parts[1]); parent == nil {
			return kernel.Response{}, errNotFound
		}
	}
	if len(parts)%2 == 1 {
		return c.serveCollection(k, parent)
	}
	return c.serveItem(k, parent, parts[len(parts)-1])
}

func (c call) pathParts() []string {
	return lists.Each(strings.Split(strings.Trim(c.req.Path, "/"), "/"), func(part string) string {
		plain, _ := url.PathUnescape(part) // What is badly escaped names nothing.
		return plain
	})
}

func withoutIDs(parts []string) string {
	parts = slices.Clone(parts)
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "*"
	}
	return strings.Join(parts, "/")
}

// kindAt is the kind whose collection or item a path names, or nil.
func (c call) kindAt(parts []string) *kind {
	var found *kind
	for i := 0; i < len(parts); i += 2 {
		at := slices.IndexFunc(c.kinds, func(k kind) bool {
			return k.segment == parts[i] && (found == nil && k.parent == "" || found != nil && k.parent == found.name)
		})
		if at < 0 {
			return nil
		}
		found = &c.kinds[at]
	}
	return found
}

func (c call) serveRoute(serve route, pattern, parts []string) (kernel.Response, *refusal) {
	var named []*item
	var parent *item
	for i := 1; i < len(parts) && pattern[i] == "*"; i += 2 {
		if k := c.kindAt(parts[:i]); k != nil {
			if parent = c.seen(k, parent, parts[i]); parent == nil {
				return kernel.Response{}, errNotFound
			}
			named = append(named, parent)
		}
	}
	return serve(c, named...)
}

func (c call) serveCollection(k *kind, parent *item) (kernel.Response, *refusal) {
	switch {
	case c.req.Method == http.MethodGet:
		return c.list(k, c.members(k, parent))
	case c.req.Method == http.MethodPost && k.allows(http.MethodPost):
		return c.create(k, parent, "")
	}
	return kernel.Response{}, c.notModelled()
}

func (c call) serveItem(k *kind, parent *item, id string) (kernel.Response, *refusal) {
	method := c.req.Method
	if method == http.MethodGet {
		return c.get(k, c.seen(k, parent, id))
	}
	if method == http.MethodPost || !k.allows(method) {
		return kernel.Response{}, c.notModelled()
	}
	it := c.member(k, parent, id)
	switch {
	case it == nil && method == http.MethodPut &&
		(k.put == putCreates || k.put == putMayCreate && !c.Strict(putNeedsObject)):
		return c.create(k, parent, id)
	case it == nil:
		return kernel.Response{}, errNotFound
	case method == http.MethodDelete:
		return c.delete(k, it)
	}
	return c.update(k, it)
}

// members are the items of a collection. A host shows only those of its own location. [assumed]
func (c call) members(k *kind, parent *item) []*item {
	stored := k.stored().name
	switch {
	case parent != nil:
		return c.below(parent, stored)
	case k.catalogue != nil:
		return c.catalogueOf(k)
	}
	return lists.Where(c.all(stored), func(it *item) bool { return c.region == "" || it.Region == c.region })
}

func (c call) member(k *kind, parent *item, id string) *item {
	if k.byName || k.catalogue != nil {
		return lists.First(c.members(k, parent), func(it *item) bool { return it.segment() == id })
	}
	it := c.Items.Get(c.newItem(k.stored().name, parent, id, nil).key())
	if it != nil && c.region != "" && it.Region != c.region {
		return nil
	}
	return it
}

// seen is a member that reads show by now.
func (c call) seen(k *kind, parent *item, id string) *item {
	if it := c.member(k, parent, id); it != nil && c.shows(it) {
		return it
	}
	return nil
}

// segment stands for an item in a path.
func (it *item) segment() string {
	if it.kind().byName {
		return it.name()
	}
	return it.ID
}
