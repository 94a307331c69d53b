package hetzner

import (
	"encoding/json"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// tariff holds the net monthly prices of what has no type. Zero stands for a price that is not known.
type tariff struct {
	Currency      string  `json:"currency"`
	ImagePerGB    float64 `json:"image_per_gb"`
	VolumePerGB   float64 `json:"volume_per_gb"`
	BackupPercent float64 `json:"backup_percent"`
	// FloatingIPs and PrimaryIPs are keyed by family.
	FloatingIPs map[string]offers `json:"floating_ips"`
	PrimaryIPs  map[string]offers `json:"primary_ips"`
	// Answer is the live API's own price list, in a twin.
	Answer json.RawMessage `json:"answer,omitempty"`
}

// builtInTariff gives the prices of November 2026 [live].
func builtInTariff(locations []string) tariff {
	everywhere := func(hourly, monthly float64) offers {
		return offers{{In: locations, Hourly: hourly, Monthly: monthly}}
	}
	return tariff{
		Currency: "EUR", ImagePerGB: 0.0143, VolumePerGB: 0.0572, BackupPercent: 20,
		FloatingIPs: map[string]offers{ipv4: everywhere(0, 3), ipv6: everywhere(0, 1)},
		PrimaryIPs:  map[string]offers{ipv4: everywhere(0.0008, 0.5)},
	}
}

func pricing(c *call) (reply, error) {
	var live obj
	if json.Unmarshal(c.catalog().Tariff.Answer, &live) == nil {
		return ok(live)
	}
	t := builtIn.Tariff
	byFamily := func(families map[string]offers) []obj {
		return lists.Each(sortedKeys(families), func(family string) obj {
			terms := families[family][0]
			return obj{"type": family, "prices": lists.Each(terms.In, func(location string) obj {
				p := obj{"location": location, "price_monthly": euros(terms.Monthly)}
				if terms.Hourly > 0 {
					p["price_hourly"] = euros(terms.Hourly)
				}
				return p
			})}
		})
	}
	priced := func(b base, o offers) obj { return obj{"id": b.ID, "name": b.Name, "prices": o.prices(c)} }
	current := lists.Where(c.catalog().ServerTypes.rows, func(t *serverType) bool {
		return c.listed(t.meta(), t.Deprecation)
	})
	return ok(obj{"pricing": obj{
		"currency": t.Currency, "vat_rate": decimal(vatPercent) + ".000000",
		"image":         obj{"price_per_gb_month": euros(t.ImagePerGB)},
		"volume":        obj{"price_per_gb_month": euros(t.VolumePerGB)},
		"server_backup": obj{"percentage": euros(t.BackupPercent).Net},
		"floating_ip":   obj{"price_monthly": euros(t.FloatingIPs[ipv4][0].Monthly)},
		"floating_ips":  byFamily(t.FloatingIPs),
		"primary_ips":   byFamily(t.PrimaryIPs),
		"server_types":  lists.Each(current, func(t *serverType) obj { return priced(t.base, t.Offers) }),
		"load_balancer_types": lists.Each(c.catalog().BalancerTypes.rows, func(t *balancerType) obj {
			return priced(t.base, t.Offers)
		}),
	}})
}

func (o offers) monthly(location string) float64 { return valueOr(o.in(location), offer{}).Monthly }

// billed is an object of a kind that can cost money. All others are free.
type billed interface {
	// monthly is 0 for a price that is not known.
	monthly(c *call) (net float64, free bool)
}

func (c *call) setPrice(e *entry, item any) {
	paid, is := item.(billed)
	if e.Free = !is; e.Free {
		return
	}
	net, free := paid.monthly(c)
	if e.Free = free; !free && net > 0 && c.catalog().Tariff.Currency != "" {
		e.Price = &kernel.Price{Monthly: net, Currency: c.catalog().Tariff.Currency}
	}
}

func (s *server) monthly(c *call) (float64, bool) {
	net, percent := s.kind(c).Offers.monthly(s.Location), c.catalog().Tariff.BackupPercent
	switch {
	case !s.Backups:
		return net, false
	case percent == 0:
		return 0, false
	}
	return net * (100 + percent) / 100, false
}

// A backup is paid for with its server.
func (i *image) monthly(c *call) (float64, bool) {
	return i.size() * c.catalog().Tariff.ImagePerGB, i.Type == "backup"
}

func (v *volume) monthly(c *call) (float64, bool) {
	return float64(v.Size) * c.catalog().Tariff.VolumePerGB, false
}

// An IPv6 network is free, unless the price list says otherwise.
func (p *primaryIP) monthly(c *call) (float64, bool) {
	net := c.catalog().Tariff.PrimaryIPs[p.family()].monthly(p.Location)
	return net, net == 0 && p.family() == ipv6
}

func (f *floatingIP) monthly(c *call) (float64, bool) {
	return c.catalog().Tariff.FloatingIPs[f.family()].monthly(f.Home), false
}

func (b *balancer) monthly(c *call) (float64, bool) {
	return b.kind(c).Offers.monthly(b.Location), false
}

func (b *storageBox) monthly(c *call) (float64, bool) {
	return b.kind(c).Offers.monthly(b.Location), false
}
