package hetzner

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

// kind describes a collection, so that reading, listing, renaming and
// protecting are written once.
type kind[T row] struct {
	noun, plural string
	table        func(*world) *table[T]
	// missing, duplicate and guarded replace the usual error messages.
	missing, duplicate, guarded string
	checkName                   func(string) error
	// filters give an object's value for each query parameter besides name and label_selector.
	filters map[string]func(*call, T) string
	// looseSort ignores an unknown sort field instead of refusing it.
	looseSort bool
	// conflicts marks kinds whose overlapping changes are refused under strict rules.
	conflicts bool
	// namedInPath lets a path hold the name in place of the id.
	namedInPath bool
}

func (k kind[T]) ref(id int64) ref { return ref{id, k.noun} }

func (k kind[T]) byID(c *call, id int64) (T, error) {
	t := k.table(c.world)
	if !t.has(id) {
		return t.get(id), refuse.NotFound(cmp.Or(k.missing, spoken(k.noun)+" not found"))
	}
	return t.get(id), nil
}

func (k kind[T]) find(c *call) (T, error) {
	c.aimed = k.ref(idOrName(c.args[0]).id())
	if t := k.table(c.world); t.taken(c.args[0]) && k.namedInPath {
		c.aimed.ID = t.named(c.args[0]).meta().ID
	}
	return k.byID(c, c.aimed.ID)
}

// routes adds the list and the read.
func (k kind[T]) routes(r router) {
	r.on(http.MethodGet, k.plural, k.list)
	r.on(http.MethodGet, k.plural+"/*", onObject(k.find, func(_ *call, item T, _ none) (reply, error) {
		return ok(obj{k.noun: item})
	}))
}

func (k kind[T]) list(c *call) (reply, error) {
	t := k.table(c.world)
	rows := t.rows
	if name := c.req.Query.Get("name"); name != "" {
		rows = nil
		if t.taken(name) {
			rows = []T{t.byName[name]}
		}
	}
	rows, err := k.choose(c, rows)
	if err != nil {
		return failed(err)
	}
	return page(c, k.plural, rows, maxPerPage)
}

// choose applies the request's filters and order.
func (k kind[T]) choose(c *call, rows []T) ([]T, error) {
	if name := c.req.Query.Get("name"); name != "" {
		rows = lists.Where(rows, func(item T) bool { return item.meta().Name == name }) // Whole names only [live].
	}
	for parameter, value := range k.filters {
		if wanted := lists.Without(c.req.Query[parameter], ""); len(wanted) > 0 {
			rows = lists.Where(rows, func(item T) bool { return slices.Contains(wanted, value(c, item)) })
		}
	}
	if text := c.req.Query.Get("label_selector"); text != "" {
		s, err := label.Parse(text)
		if err != nil {
			return nil, err
		}
		rows = lists.Where(rows, func(item T) bool { return s.Matches(item.meta().Labels) })
	}
	orders := map[string]func(a, b T) int{
		"id":      func(a, b T) int { return cmp.Compare(a.meta().ID, b.meta().ID) },
		"name":    func(a, b T) int { return cmp.Compare(a.meta().Name, b.meta().Name) },
		"created": func(a, b T) int { return a.meta().Created.Compare(b.meta().Created) },
	}
	for parameter, value := range k.filters {
		orders[parameter] = func(a, b T) int { return cmp.Compare(value(c, a), value(c, b)) }
	}
	return sorted(c, rows, orders, k.looseSort)
}

func (k kind[T]) validName(name string) error {
	if k.checkName != nil {
		return k.checkName(name)
	}
	return validate.Length("name", name, 1, 128) // [spec]
}

func (k kind[T]) freeName(c *call, name string) error {
	if err := k.validName(name); err != nil {
		return err
	}
	if k.table(c.world).taken(name) {
		return refuse.NotUnique("name", cmp.Or(k.duplicate, "name is already used")) // [live]
	}
	return nil
}

// admit checks a new object's name and the project's quota.
func (k kind[T]) admit(c *call, name string) error {
	return cmp.Or(k.freeName(c, name), c.quota(k.noun, len(k.table(c.world).rows)))
}

// naming is the part of a PUT that all kinds share.
type naming struct {
	Name   *string   `json:"name"`
	Labels label.Set `json:"labels"`
}

// update renames and relabels. Labels are replaced whole, or kept if absent [spec].
func (k kind[T]) update(c *call, item T, body naming) (reply, error) {
	b := item.meta()
	if k.conflicts {
		if err := c.conflict(k.noun, b.ID); err != nil {
			return failed(err)
		}
	}
	if name := valueOr(body.Name, b.Name); name != b.Name {
		if err := k.freeName(c, name); err != nil {
			return failed(err)
		}
		k.table(c.world).rename(item, name)
	}
	b.relabel(body.Labels)
	return ok(obj{k.noun: item})
}

func (b *base) relabel(l label.Set) {
	if l != nil {
		b.Labels = l
	}
}

func onCreate[T row, B any](r router, k kind[T], handle func(*call, B) (reply, error)) {
	r.on(http.MethodPost, k.plural, withBody(handle))
}

func onUpdate[T row, B any](r router, k kind[T], handle func(*call, T, B) (reply, error)) {
	r.on(http.MethodPut, k.plural+"/*", onObject(k.find, handle))
}

// onDelete serves the deletion of an object that is not protected.
func onDelete[T row](r router, k kind[T], handle func(*call, T) (reply, error)) {
	r.on(http.MethodDelete, k.plural+"/*", onObject(k.find, func(c *call, item T, _ none) (reply, error) {
		if err := k.unprotected(item); err != nil {
			return failed(err)
		}
		return handle(c, item)
	}))
}

func onAction[T row, B any](r router, k kind[T], name string, handle func(*call, T, B) (reply, error)) {
	r.on(http.MethodPost, k.plural+"/*/actions/"+name, onObject(k.find, handle))
}
