package hetzner

import (
	"net/http"
	"slices"

	"github.com/settle/settle/internal/lists"
)

func catalogKind[T row](noun string, t *table[T]) kind[T] {
	return kind[T]{noun: noun, plural: noun + "s", table: func(*world) *table[T] { return t }, looseSort: noun != "iso"}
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
	serverTypes, isos := catalogKind("server_type", &catalog.ServerTypes), catalogKind("iso", &catalog.ISOs)
	r.on(http.MethodGet, "server_types", serverTypes.listWhere(func(c *call, t *serverType) bool {
		return !c.retired(t.Name, t.Deprecation) // [live]
	}))
	r.on(http.MethodGet, "isos", isos.listWhere(func(c *call, i *iso) bool {
		wanted := c.req.Query["architecture"]
		return len(wanted) == 0 || slices.Contains(wanted, i.Architecture) ||
			i.Architecture == "" && c.req.Query.Get("include_architecture_wildcard") == "true" // [spec]
	}))
	serverTypes.routes(r)
	isos.routes(r)
	catalogKind("location", &catalog.Locations).routes(r)
	catalogKind("load_balancer_type", &catalog.BalancerTypes).routes(r)
	catalogKind("storage_box_type", &catalog.StorageBoxTypes).routes(r)
	catalogKind("datacenter", &catalog.Datacenters).routes(r)
	for i, e := range r["datacenters"] {
		r["datacenters"][i].handle = whileDatacentersLast(e.handle)
	}
	r.on(http.MethodGet, "pricing", pricing)
}

func whileDatacentersLast(handle handler) handler {
	return func(c *call) (reply, error) {
		if c.env.Since(eraNoDatacenters) {
			return failed(removedEndpoint())
		}
		result, err := handle(c)
		if err == nil && len(c.args) == 0 {
			result.body["recommendation"] = catalog.Datacenters.rows[0].ID
		}
		return result, err
	}
}

// pricing gives the prices of November 2026 [live].
func pricing(c *call) (reply, error) {
	everywhere := func(family string, hourly *money, monthly float64) obj {
		return obj{"type": family, "prices": lists.Each(catalog.Locations.rows, func(l *location) obj {
			p := obj{"location": l.Name, "price_monthly": euros(monthly)}
			if hourly != nil {
				p["price_hourly"] = hourly
			}
			return p
		})}
	}
	priced := func(b base, o offers) obj { return obj{"id": b.ID, "name": b.Name, "prices": o.prices()} }
	current := lists.Where(catalog.ServerTypes.rows, func(t *serverType) bool { return !c.retired(t.Name, t.Deprecation) })
	return ok(obj{"pricing": obj{
		"currency": "EUR", "vat_rate": decimal(vatPercent) + ".000000",
		"image":               obj{"price_per_gb_month": euros(0.0143)},
		"volume":              obj{"price_per_gb_month": euros(0.0572)},
		"server_backup":       obj{"percentage": "20.0000000000"},
		"floating_ip":         obj{"price_monthly": euros(3)},
		"floating_ips":        []obj{everywhere(ipv4, nil, 3), everywhere(ipv6, nil, 1)},
		"primary_ips":         []obj{everywhere(ipv4, new(euros(0.0008)), 0.5)},
		"server_types":        lists.Each(current, func(t *serverType) obj { return priced(t.base, t.Offers) }),
		"load_balancer_types": lists.Each(catalog.BalancerTypes.rows, func(t *balancerType) obj { return priced(t.base, t.Offers) }),
	}})
}
