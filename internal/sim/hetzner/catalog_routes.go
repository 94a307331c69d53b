package hetzner

import (
	"net/http"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

var (
	locationKind     = catalogKind("location", func(c *catalogue) *table[*location] { return &c.Locations })
	datacenterKind   = catalogKind("datacenter", func(c *catalogue) *table[*datacenter] { return &c.Datacenters })
	serverTypeKind   = catalogKind("server_type", func(c *catalogue) *table[*serverType] { return &c.ServerTypes })
	systemImageKind  = catalogKind("image", func(c *catalogue) *table[*image] { return &c.Images })
	isoKind          = catalogKind("iso", func(c *catalogue) *table[*iso] { return &c.ISOs })
	balancerTypeKind = catalogKind("load_balancer_type", func(c *catalogue) *table[*balancerType] {
		return &c.BalancerTypes
	})
	storageBoxTypeKind = catalogKind("storage_box_type", func(c *catalogue) *table[*storageBoxType] {
		return &c.StorageBoxTypes
	})
)

func catalogKind[T row](noun string, of func(*catalogue) *table[T]) kind[T] {
	return kind[T]{
		noun: noun, plural: noun + "s", looseSort: noun != "iso",
		table: func(w *world) *table[T] { return of(w.catalog()) },
	}
}

// catalogRoutes adds the list, which lacks what a twin's API no longer offered, and the read.
func (k kind[T]) catalogRoutes(r router) {
	r.on(http.MethodGet, k.plural, k.listWhere(func(_ *call, entry T) bool { return !entry.meta().Unlisted }))
	k.routes(r)
}

// listWhere serves a list of which a request sees only a part.
func (k kind[T]) listWhere(visible func(*call, T) bool) handler {
	return func(c *call) (reply, error) {
		rows, err := k.choose(c, lists.Where(k.table(c.world).rows, func(item T) bool { return visible(c, item) }))
		if err != nil {
			return failed(err)
		}
		return page(c, k.plural, rows, maxPerPage)
	}
}

func catalogRoutes(r router) {
	r.on(http.MethodGet, "server_types", serverTypeKind.listWhere(func(c *call, t *serverType) bool {
		return c.listed(t.meta(), t.Deprecation) // [live]
	}))
	r.on(http.MethodGet, "isos", isoKind.listWhere(func(c *call, i *iso) bool {
		if i.Unlisted {
			return false
		}
		wanted := c.req.Query["architecture"]
		return len(wanted) == 0 || slices.Contains(wanted, i.Architecture) ||
			i.Architecture == "" && c.req.Query.Get("include_architecture_wildcard") == "true" // [spec]
	}))
	serverTypeKind.routes(r)
	isoKind.routes(r)
	locationKind.catalogRoutes(r)
	balancerTypeKind.catalogRoutes(r)
	storageBoxTypeKind.catalogRoutes(r)
	datacenterKind.catalogRoutes(r)
	for i, e := range r["datacenters"] {
		r["datacenters"][i].handle = whileDatacentersLast(e.handle)
	}
	r.on(http.MethodGet, "pricing", pricing)
}

func whileDatacentersLast(handle handler) handler {
	return func(c *call) (reply, error) {
		if c.env.Since(eraNoDatacenters) {
			return failed(refuse.RemovedEndpoint())
		}
		result, err := handle(c)
		if err == nil && len(c.args) == 0 && len(c.catalog().Datacenters.rows) > 0 {
			result.body["recommendation"] = c.catalog().Datacenters.rows[0].ID
		}
		return result, err
	}
}
