package hetzner

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/settle/settle/internal/lists"
)

// loadCatalog gives the project the catalogue and the prices that its API showed.
func (l *loader) loadCatalog() {
	l.Catalog = &catalogue{AsOf: today}
	if l.env.Now.After(today) {
		l.Catalog.AsOf = l.env.Now
	}
	loadKind(l, locationKind, entryOf[location])
	loadKind(l, datacenterKind, l.datacenter)
	loadKind(l, serverTypeKind, l.serverType)
	loadKind(l, balancerTypeKind, l.balancerType)
	loadKind(l, storageBoxTypeKind, l.storageBoxType)
	loadKind(l, isoKind, entryOf[iso])
	l.loadSystemImages()
	l.loadPrices()
}

// entryOf is the builder of an entry that is stored as the API writes it.
func entryOf[E any, T interface {
	*E
	row
}](b base, entry E) (T, error) {
	*T(&entry).meta() = b
	return &entry, nil
}

// embedded returns the entry that an object's answer holds in full. If the catalogue lacks it, it is one
// that is no longer offered, and is added. Null gives nil.
func embedded[A any, T row](l *loader, k kind[T], raw json.RawMessage, build builder[A, T]) T {
	var common commonAnswer
	_ = json.Unmarshal(raw, &common) // What has no id is no entry.
	entries := k.table(l.world)
	if common.ID > 0 && !entries.has(common.ID) && loadOne(l, k, common, raw, build) {
		entries.get(common.ID).meta().Unlisted = len(l.capture.Lists["/"+k.plural]) > 0
	}
	return entries.get(common.ID)
}

// completeCatalog adds Settle's own entries: all of a list that was not read, and else the retired
// ones, which the API still finds by id.
func (l *loader) completeCatalog() {
	complete(l, locationKind, &builtIn.Locations, nil)
	complete(l, datacenterKind, &builtIn.Datacenters, nil)
	complete(l, serverTypeKind, &builtIn.ServerTypes, func(t *serverType) *deprecation { return t.Deprecation })
	complete(l, systemImageKind, &builtIn.Images, func(i *image) *deprecation { return i.Deprecation })
	complete(l, balancerTypeKind, &builtIn.BalancerTypes, nil)
	complete(l, storageBoxTypeKind, &builtIn.StorageBoxTypes, nil)
	complete(l, isoKind, &builtIn.ISOs, nil)
}

func complete[E any, T interface {
	*E
	row
}](l *loader, k kind[T], own *table[T], end func(T) *deprecation) {
	entries, wasRead := k.table(l.world), len(l.capture.Lists["/"+k.plural]) > 0
	for _, entry := range lists.Where(own.rows, func(entry T) bool {
		b := entry.meta()
		free := !entries.has(b.ID) && !entries.taken(b.Name) && (k.noun != images.noun || !l.Images.has(b.ID))
		return free && (!wasRead || end != nil && l.retired(b, end(entry)))
	}) {
		added := T(new(*entry))
		added.meta().Unlisted = wasRead
		entries.add(added)
	}
}

// placeAnswer names a location, directly or through a datacenter.
type placeAnswer struct {
	Location   json.RawMessage
	Datacenter struct{ Location json.RawMessage }
}

func (l *loader) locate(a placeAnswer) (string, error) {
	for _, raw := range []json.RawMessage{a.Location, a.Datacenter.Location} {
		if found := embedded(l, locationKind, raw, entryOf[location]); found != nil && found.Name != "" {
			return found.Name, nil
		}
	}
	return "", errors.New("its answer names no location")
}

func (l *loader) datacenter(b base, a struct {
	placeAnswer
	Description string
}) (*datacenter, error) {
	name, err := l.locate(a.placeAnswer)
	return &datacenter{base: b, Description: a.Description, Location: name}, err
}

// amount is a sum of money as the API writes it.
type amount struct{ Net json.Number }

func (a amount) net() float64 {
	net, _ := strconv.ParseFloat(a.Net.String(), 64) // What is no number is no price.
	return net
}

type priceAnswer struct {
	Location string
	Hourly   amount `json:"price_hourly"`
	Monthly  amount `json:"price_monthly"`
	Traffic  int64  `json:"included_traffic"`
	PerTB    amount `json:"price_per_tb_traffic"`
}

func offersOf(prices []priceAnswer) offers {
	return lists.Each(prices, func(p priceAnswer) *offer {
		return &offer{
			In: []string{p.Location}, Hourly: p.Hourly.net(), Monthly: p.Monthly.net(),
			TrafficGiB: p.Traffic >> 30, PerTB: p.PerTB.net(),
		}
	})
}

// serverType is offered where it has a price, unless it lists its locations.
func (l *loader) serverType(b base, a struct {
	serverType
	Prices    []priceAnswer
	Locations []struct {
		Name        string
		Available   *bool
		Recommended bool
		Deprecation *deprecation
	}
}) (*serverType, error) {
	t, priced := a.serverType, offersOf(a.Prices)
	if t.base, t.Offers = b, nil; len(a.Locations) == 0 {
		t.Offers = priced
	}
	for _, here := range a.Locations {
		terms := valueOr(priced.in(here.Name), offer{In: []string{here.Name}})
		terms.Deprecation, terms.SoldOut = here.Deprecation, !valueOr(here.Available, true)
		if t.Offers = append(t.Offers, &terms); here.Recommended {
			t.Recommended = append(t.Recommended, here.Name)
		}
	}
	return &t, nil
}

func (l *loader) balancerType(b base, a struct {
	balancerType
	Prices []priceAnswer
}) (*balancerType, error) {
	a.base, a.Offers = b, offersOf(a.Prices)
	return &a.balancerType, nil
}

func (l *loader) storageBoxType(b base, a struct {
	storageBoxType
	Prices []priceAnswer
}) (*storageBoxType, error) {
	a.base, a.Offers = b, offersOf(a.Prices)
	return &a.storageBoxType, nil
}

type imageAnswer struct {
	Type, Status, Description, Architecture string

	Flavor      string  `json:"os_flavor"`
	Version     string  `json:"os_version"`
	DiskSize    float64 `json:"disk_size"`
	Size        float64 `json:"image_size"`
	RapidDeploy bool    `json:"rapid_deploy"`
	Deprecation *deprecation
	Deprecated  string
	BoundTo     int64 `json:"bound_to"`
	Source      struct {
		ID   int64
		Name string
	} `json:"created_from"`
}

func imageOf(b base, a imageAnswer) (*image, error) {
	if since, err := time.Parse(time.RFC3339, a.Deprecated); err == nil && a.Deprecation == nil {
		a.Deprecation = &deprecation{Announced: since, UnavailableAfter: since.AddDate(100, 0, 0)} // No end is known.
	}
	return &image{
		base: b, Type: a.Type, Ready: a.Status == "available", Description: a.Description, Flavor: a.Flavor,
		Version: a.Version, Architecture: a.Architecture, DiskSize: int(a.DiskSize), Size: a.Size,
		RapidDeploy: a.RapidDeploy, Deprecation: a.Deprecation,
		Source: cmp.Or(a.BoundTo, a.Source.ID), SourceName: a.Source.Name,
	}, nil
}

// ownImage takes snapshots and backups. Images of any other type go to the catalogue.
func (l *loader) ownImage(b base, a imageAnswer) (*image, error) {
	if i, _ := imageOf(b, a); i.isOwn() {
		return i, nil
	}
	return nil, nil
}

func (l *loader) loadSystemImages() {
	loadKind(l, systemImageKind, func(b base, a imageAnswer) (*image, error) {
		if i, _ := imageOf(b, a); !i.isOwn() {
			return i, nil
		}
		return nil, nil
	})
}

func (l *loader) loadPrices() {
	type byFamily []struct {
		Type   string
		Prices []priceAnswer
	}
	type perGB struct {
		Monthly amount `json:"price_per_gb_month"`
	}
	raw := l.capture.Answers["/pricing"]
	if raw == nil {
		return
	}
	a := decode[struct {
		Pricing struct {
			Currency      string
			Image, Volume perGB
			Backup        struct{ Percentage json.Number } `json:"server_backup"`
			FloatingIPs   byFamily                         `json:"floating_ips"`
			PrimaryIPs    byFamily                         `json:"primary_ips"`
		}
	}](l, "price list", raw).Pricing
	index := func(families byFamily) map[string]offers {
		indexed := map[string]offers{}
		for _, family := range families {
			indexed[family.Type] = slices.Concat(indexed[family.Type], offersOf(family.Prices))
		}
		return indexed
	}
	l.Catalog.Tariff = tariff{
		Currency: a.Currency, ImagePerGB: a.Image.Monthly.net(), VolumePerGB: a.Volume.Monthly.net(),
		BackupPercent: amount{a.Backup.Percentage}.net(),
		FloatingIPs:   index(a.FloatingIPs), PrimaryIPs: index(a.PrimaryIPs), Answer: raw,
	}
}
