package ionos

import (
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/products"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

const maxDepth = 10 // [spec]

var (
	readLimit       = kernel.Limit{Name: "reads", Size: 1500, PerSecond: 1500.0 / 60} // [live]
	strictReadLimit = kernel.Limit{Name: "reads", Size: 300, PerSecond: 600.0 / 60}   // [assumed]
	writeLimit      = kernel.Limit{Name: "writes", Size: 50, PerSecond: 120.0 / 60}   // [assumed]
)

// call is one HTTP request being answered.
type call struct {
	scope
	req   *kernel.Request
	depth int
}

// place is what a URL path names: a collection, one of its members, or something
// below an entity that is neither.
type place struct {
	owner    *entity
	relation relation
	id       string
	extra    string
}

func (p place) collection() string { return p.owner.Path + "/" + p.relation.segment }

// Serve implements [kernel.World].
func (w *world) Serve(env *kernel.Env, req *kernel.Request) kernel.Response {
	if products.Serves(req.Prefix) {
		return scope{w, env}.products().Serve(req)
	}
	if (Cloud{}).IsStore(req.Prefix) {
		return w.Storage.Serve(env, req, w.SecretKey)
	}
	if req.Access == kernel.AccessNone {
		return errUnauthorized.response()
	}
	c := call{scope: scope{w, env}, req: req}
	// Reads and writes each have a token bucket. [assumed]
	bucket, limit := &w.Reads, c.readLimit()
	if req.IsWrite() {
		bucket, limit = &w.Writes, writeLimit
	}
	level, allowed := bucket.Take(env, limit)
	response, no := kernel.Response{}, errRateLimit
	if allowed {
		response, no = c.dispatch()
	}
	if no != nil {
		response = no.response()
	}
	// The three rate headers; the limit counts a minute. [spec]
	response.Header.Set("X-RateLimit-Limit", strconv.Itoa(max(int(math.Round(level.PerSecond*60)), 1)))
	response.Header.Set("X-RateLimit-Burst", strconv.Itoa(level.Size))
	response.Header.Set("X-RateLimit-Remaining", strconv.Itoa(level.Remaining))
	if !allowed && !env.Strict(noRetryAfter) { // In seconds, and it may be missing. [sdk]
		response.Header.Set("Retry-After", strconv.Itoa(int(math.Ceil(level.Next.Sub(env.Now).Seconds()))))
	}
	if env.Instant() {
		w.Advance(env)
	}
	return response
}

func (s scope) readLimit() kernel.Limit {
	if s.Strict(lowReadLimit) {
		return strictReadLimit
	}
	return readLimit
}

func (c call) dispatch() (kernel.Response, *refusal) {
	var no *refusal
	if c.depth, no = c.intParam("depth", 0, 0, maxDepth); no != nil {
		return kernel.Response{}, no
	}
	path, err := url.PathUnescape(c.req.Path)
	if err != nil {
		return kernel.Response{}, errNotFound
	}
	parts := strings.Split(strings.Trim(path, "/"), "/")
	if c.req.IsWrite() {
		if c.req.Access != kernel.AccessFull {
			return kernel.Response{}, errForbidden
		}
		where, no := c.locate(parts)
		if no != nil {
			return kernel.Response{}, no
		}
		return c.write(where)
	}
	body, no := c.read(parts)
	return answer(http.StatusOK, body), no
}

func (c call) intParam(name string, fallback, least, most int) (int, *refusal) {
	if !c.req.Query.Has(name) {
		return fallback, nil
	}
	value, err := strconv.Atoi(c.req.Query.Get(name))
	if err != nil || value < least || value > most {
		return 0, &refusal{
			http.StatusBadRequest, "102",
			"The parameter '" + name + "' must be from " + wire.Text(least) + " to " + wire.Text(most),
		}
	}
	return value, nil
}

func (c call) read(parts []string) (any, *refusal) {
	if body, no, handled := c.readSpecial(parts); handled {
		return body, no
	}
	if ghost := c.Ghosts["/"+strings.Join(parts, "/")]; ghost != nil {
		return c.render(ghost, c.depth), nil
	}
	where, no := c.locate(parts)
	switch {
	case no != nil:
		return nil, no
	case where.extra != "":
		if extra := where.owner.kind().extras[where.extra]; extra != nil {
			return extra(c.scope, where.owner), nil
		}
		return nil, notModelled(c.req)
	case where.id == "":
		return c.list(where)
	}
	e, no := c.member(where)
	if no != nil {
		return nil, no
	}
	return c.render(e, c.depth), nil
}

// locate walks the tree along a path.
func (c call) locate(parts []string) (place, *refusal) {
	if parts[0] == "um" && len(parts) > 1 {
		parts = append([]string{"um/" + parts[1]}, parts[2:]...)
	} else if parts[0] == "locations" && len(parts) > 2 { // Their ids have two or three parts. [sdk]
		parts = []string{parts[0], strings.Join(parts[1:], "/")}
	}
	owner := root
	for {
		r, known := owner.kind().relation(parts[0])
		switch {
		case !known && len(parts) == 1 && owner != root:
			return place{owner: owner, extra: parts[0]}, nil
		case !known:
			return place{}, notModelled(c.req)
		case len(parts) == 1:
			return place{owner: owner, relation: r}, nil
		}
		where := place{owner: owner, relation: r, id: parts[1]}
		if len(parts) == 2 {
			return where, nil
		}
		var no *refusal
		if owner, no = c.member(where); no != nil {
			return place{}, no
		}
		parts = parts[2:]
	}
}

func (c call) member(where place) (*entity, *refusal) {
	if e := c.find(where.collection() + "/" + where.id); c.visible(e) {
		return e, nil
	}
	for _, e := range c.shown(where.owner, where.relation) {
		if e.ID == where.id {
			return e, nil
		}
	}
	if where.relation.kind == "s3_key" && c.Strict(goneKeyIsInvalid) { // [tests]
		return nil, refused("The access key cannot be found, please double-check the key id and try again.")
	}
	return nil, errNotFound
}

// shown lists the members of a collection that a client can see.
func (s scope) shown(owner *entity, r relation) []*entity {
	if r.list != nil {
		return lists.Where(r.list(s, owner), s.visible)
	}
	return lists.Where(s.below(owner, r.segment), s.visible)
}

func (c call) href(path string) string { return c.req.Origin + Prefix + path }
