package hetzner

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
)

// The catalogue's figures are those of November 2026 [live]. Those of ARM types,
// of most images and of whatever is retired are less certain [assumed].
//
//go:embed catalog.json
var catalogJSON []byte

type catalogue struct {
	Locations       table[*location]       `json:"locations"`
	Datacenters     table[*datacenter]     `json:"datacenters"`
	ServerTypes     table[*serverType]     `json:"server_types"`
	Images          table[*image]          `json:"images"`
	ISOs            table[*iso]            `json:"isos"`
	BalancerTypes   table[*balancerType]   `json:"load_balancer_types"`
	StorageBoxTypes table[*storageBoxType] `json:"storage_box_types"`
	Tariff          tariff                 `json:"tariff"`
	// AsOf is the day that the catalogue dates from.
	AsOf time.Time `json:"as_of"`
}

// builtIn is shared by all projects but twins, and never changes.
var builtIn catalogue

func (w *world) catalog() *catalogue { return cmp.Or(w.Catalog, &builtIn) }

func init() {
	if err := json.Unmarshal(catalogJSON, &builtIn); err != nil {
		panic(err)
	}
	for _, system := range builtIn.Images.rows {
		system.Type, system.Ready, system.Labels = cmp.Or(system.Type, "system"), true, label.Set{}
	}
	builtIn.AsOf = today
	builtIn.Tariff = builtInTariff(lists.Each(builtIn.Locations.rows, func(l *location) string { return l.Name }))
}

type location struct {
	base
	Description string  `json:"description"`
	Country     string  `json:"country"`
	City        string  `json:"city"`
	Latitude    float64 `json:"latitude"`
	Longitude   float64 `json:"longitude"`
	Zone        string  `json:"network_zone"`
}

func (c *call) place(name string) *location { return c.catalog().Locations.byName[name] }

func (l *location) render(*call) obj {
	return obj{
		"id": l.ID, "name": l.Name, "description": l.Description, "country": l.Country, "city": l.City,
		"latitude": l.Latitude, "longitude": l.Longitude, "network_zone": l.Zone,
	}
}

// placed adds an object's location, and its datacenter while the API still had them.
func (c *call) placed(name string, fields obj) obj {
	fields["location"] = c.show(c.place(name))
	if !c.env.Since(eraNoDatacenterField) {
		here := lists.First(c.catalog().Datacenters.rows, func(d *datacenter) bool { return d.Location == name })
		fields["datacenter"] = renderIfAny(c, here)
	}
	return fields
}

// wantedPlace is the location that a request names, directly or by its datacenter.
func (c *call) wantedPlace(name, datacenter idOrName) idOrName {
	if name != "" || c.env.Since(eraNoDatacenterField) {
		return name
	}
	if d := c.catalog().Datacenters.lookup(datacenter); d != nil {
		return idOrName(d.Location)
	}
	return datacenter
}

type datacenter struct {
	base
	Description string `json:"description"`
	Location    string `json:"location"`
}

func (d *datacenter) render(c *call) obj {
	supported, available := []int64{}, []int64{}
	for _, t := range c.catalog().ServerTypes.rows {
		if t.orderable(c, d.Location) {
			supported = append(supported, t.ID)
			if t.inStock(c, d.Location) {
				available = append(available, t.ID)
			}
		}
	}
	return obj{
		"id": d.ID, "name": d.Name, "description": d.Description, "location": c.show(c.place(d.Location)),
		"server_types": obj{"supported": supported, "available": available, "available_for_migration": available},
	}
}

type iso struct {
	base
	Description  string `json:"description"`
	Architecture string `json:"architecture"`
}

func (i *iso) render(*call) obj {
	return obj{
		"id": i.ID, "name": i.Name, "description": i.Description, "type": "public",
		"architecture": orNull(i.Architecture), "deprecation": nil,
	}
}

type deprecation struct {
	Announced        time.Time `json:"announced"`
	UnavailableAfter time.Time `json:"unavailable_after"`
}

// announced returns the deprecation of the named entry if it is in force.
func (c *call) announced(name string, d *deprecation) *deprecation {
	if d == nil || !c.passed(d.Announced) || slices.Contains(c.env.Conditions.Offered, name) {
		return nil
	}
	return d
}

// retired reports whether an entry can no longer be ordered.
func (c *call) retired(entry *base, d *deprecation) bool {
	if entry.Unlisted {
		return !slices.Contains(c.env.Conditions.Offered, entry.Name)
	}
	return c.announced(entry.Name, d) != nil && c.passed(d.UnavailableAfter)
}

// listed reports whether a list shows an entry. A twin shows those that the live list had.
func (c *call) listed(entry *base, d *deprecation) bool {
	return c.Catalog != nil && !entry.Unlisted || !c.retired(entry, d)
}

// offer is a type's terms in some locations. Prices are net, in euros.
type offer struct {
	In          []string     `json:"in"`
	Hourly      float64      `json:"hourly"`
	Monthly     float64      `json:"monthly"`
	TrafficGiB  int64        `json:"traffic_gib"`
	PerTB       float64      `json:"per_tb"`
	SoldOut     bool         `json:"sold_out,omitempty"`
	Deprecation *deprecation `json:"deprecation"`
}

type offers []*offer

func (o offers) in(location string) *offer {
	return lists.First(o, func(candidate *offer) bool { return slices.Contains(candidate.In, location) })
}

func (o offers) includedTraffic(location string) int64 {
	return valueOr(o.in(location), offer{}).TrafficGiB << 30
}

type money struct {
	Net   string `json:"net"`
	Gross string `json:"gross"`
}

const vatPercent = 19 // [live]

func euros(net float64) money {
	return money{strconv.FormatFloat(net, 'f', 10, 64), strconv.FormatFloat(net*(100+vatPercent)/100, 'f', 10, 64)}
}

type price struct {
	Location string `json:"location"`
	Hourly   money  `json:"price_hourly"`
	Monthly  money  `json:"price_monthly"`
	Traffic  int64  `json:"included_traffic,omitzero"`
	PerTB    money  `json:"price_per_tb_traffic,omitzero"`
	SetupFee money  `json:"setup_fee,omitzero"`
}

func (o offers) prices(c *call) []price {
	prices := []price{}
	for _, l := range c.catalog().Locations.rows {
		terms := o.in(l.Name)
		if terms == nil || terms.Monthly == 0 {
			continue
		}
		p := price{Location: l.Name, Hourly: euros(terms.Hourly), Monthly: euros(terms.Monthly)}
		if terms.TrafficGiB > 0 {
			p.Traffic, p.PerTB = terms.TrafficGiB<<30, euros(terms.PerTB)
		}
		prices = append(prices, p)
	}
	return prices
}
