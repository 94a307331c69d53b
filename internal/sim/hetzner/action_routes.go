package hetzner

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

func actionRoutes(r router) {
	r.on(http.MethodGet, "actions", func(c *call) (reply, error) {
		if !c.req.Query.Has("id") && c.env.Since(eraActionsByID) {
			return failed(refuse.RemovedEndpoint())
		}
		return c.listActions(func(*action) bool { return true })
	})
	r.on(http.MethodGet, "actions/*", func(c *call) (reply, error) {
		a := c.action(idOrName(c.args[0]).id())
		if a == nil {
			return failed(refuse.New(http.StatusNotFound, "", "404 page not found\n")) // Plain text [live].
		}
		return ok(obj{"action": a})
	})
}

// actionRoutes adds the reading of a kind's actions. It goes before [kind.routes],
// whose read would take "actions" for an id.
func (k kind[T]) actionRoutes(r router) {
	ofKind := func(*call) func(*action) bool {
		return func(a *action) bool { return a.Resources[0].Type == k.noun }
	}
	// The list of a missing object is no 404 [live].
	ofObject := func(c *call) func(*action) bool {
		owner := k.ref(idOrName(c.args[0]).id())
		if item, err := k.find(c); err == nil {
			owner.ID = item.meta().ID
		}
		return func(a *action) bool { return a.Resources[0] == owner }
	}
	add := func(path string, scope func(*call) func(*action) bool) {
		r.on(http.MethodGet, path, func(c *call) (reply, error) { return c.listActions(scope(c)) })
		r.on(http.MethodGet, path+"/*", func(c *call) (reply, error) {
			a := c.action(idOrName(c.args[len(c.args)-1]).id())
			if a == nil || !scope(c)(a) {
				return failed(refuse.NotFound("action not found"))
			}
			return ok(obj{"action": a})
		})
	}
	add(k.plural+"/actions", ofKind)
	add(k.plural+"/*/actions", ofObject)
}

var actionOrders = map[string]func(a, b *action) int{
	"id":       func(a, b *action) int { return cmp.Compare(a.ID, b.ID) },
	"command":  func(a, b *action) int { return cmp.Compare(a.Command, b.Command) },
	"status":   func(a, b *action) int { return cmp.Compare(a.status(), b.status()) },
	"started":  func(a, b *action) int { return a.Accepted.Compare(b.Accepted) },
	"finished": func(a, b *action) int { return a.Ends.Compare(b.Ends) },
}

func (c *call) listActions(inScope func(*action) bool) (reply, error) {
	rows := c.Actions.All()
	if wanted := c.req.Query["id"]; len(wanted) > 0 {
		ids := lists.Each(wanted, func(text string) int64 { return idOrName(text).id() })
		if slices.Contains(ids, 0) {
			return failed(refuse.New(http.StatusNotAcceptable, "invalid_input", "invalid action id")) // [live]
		}
		slices.Sort(ids)
		rows = lists.Without(lists.Each(slices.Compact(ids), c.action), nil)
	}
	statuses := c.req.Query["status"]
	rows = lists.Where(rows, func(a *action) bool {
		return inScope(a) && (len(statuses) == 0 || slices.Contains(statuses, a.status()))
	})
	rows, err := sorted(c, rows, actionOrders, false)
	if err != nil {
		return failed(err)
	}
	return page(c, "actions", rows, maxPerPage)
}
