package hetzner

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/dnsrecord"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

// rrset is the records of one name and type. Its protection guards against any change [live].
type rrset struct {
	base
	Zone int64  `json:"zone"`
	Type string `json:"type"`
	// TTL is nil for the zone's [live].
	TTL     *int               `json:"ttl"`
	Records []dnsrecord.Record `json:"records"`
}

type rrsetBody struct {
	Name    string             `json:"name"`
	Type    string             `json:"type"`
	TTL     *int               `json:"ttl"`
	Labels  label.Set          `json:"labels"`
	Records []dnsrecord.Record `json:"records"`
}

var rrsets = kind[*rrset]{
	filters: map[string]func(*call, *rrset) string{"type": func(_ *call, s *rrset) string { return s.Type }},
}

const rrsetsPerPage = 100 // [spec]

var errNoRRSet = refuse.NotFound("RRSet not found")

func rrsetRoutes(r router) {
	const one = "zones/*/rrsets/*/*"
	r.on(http.MethodGet, "zones/*/rrsets", onObject(findPrimaryZone, listRRSets))
	r.on(http.MethodPost, "zones/*/rrsets", onObject(findPrimaryZone, createRRSet))
	r.on(http.MethodGet, one, onObject(findRRSet, func(_ *call, s *rrset, _ none) (reply, error) {
		return ok(obj{"rrset": s})
	}))
	r.on(http.MethodPut, one, onObject(findRRSet, func(_ *call, s *rrset, body naming) (reply, error) {
		s.relabel(body.Labels) // Nothing else changes [live].
		return ok(obj{"rrset": s})
	}))
	r.on(http.MethodDelete, one, startRRSetChange("delete_rrset"))
	for name, command := range map[string]string{ // [spec]
		"change_protection": "change_rrset_protection",
		"change_ttl":        "change_rrset_ttl",
		"set_records":       "set_rrset_records",
		"add_records":       "add_rrset_records",
		"remove_records":    "remove_rrset_records",
		"update_records":    "update_rrset_records",
	} {
		r.on(http.MethodPost, one+"/actions/"+name, startRRSetChange(command))
	}
}

func (z *zone) rrset(name, recordType string) *rrset {
	return lists.First(z.RRSets, func(s *rrset) bool { return s.Name == name && s.Type == recordType })
}

func findRRSet(c *call) (*rrset, error) {
	z, err := findPrimaryZone(c)
	if err != nil {
		return nil, err
	}
	if s := z.rrset(c.args[1], c.args[2]); s != nil {
		return s, nil
	}
	return nil, errNoRRSet
}

// isStandard holds for the two RRSets that every primary zone has.
func (s *rrset) isStandard() bool { return s.Name == "@" && (s.Type == "SOA" || s.Type == "NS") }

func (s *rrset) unguarded() error {
	if s.Protected {
		return refuse.Protected("RRSet(s) is/are change protected") // [live]
	}
	return nil
}

func (s *rrset) render(c *call) obj {
	return obj{
		"id": s.Name + "/" + s.Type, "name": s.Name, "type": s.Type, "ttl": s.TTL, "labels": s.Labels, "zone": s.Zone,
		"records": unordered(c, s.Records), "protection": obj{"change": s.Protected},
	}
}

func listRRSets(c *call, z *zone, _ none) (reply, error) {
	rows, err := rrsets.choose(c, z.RRSets)
	if err != nil {
		return failed(err)
	}
	return page(c, "rrsets", rows, rrsetsPerPage)
}

func (z *zone) draft(c *call, body rrsetBody) (*rrset, error) {
	if err := validate.OneOf("type", body.Type, dnsrecord.Types...); err != nil {
		return nil, err
	}
	if z.rrset(body.Name, body.Type) != nil {
		return nil, refuse.NotUnique("name", "RRSet(s) already exist(s)") // The SOA and NS too [live].
	}
	s := &rrset{
		base: c.newBase(body.Name, body.Labels), Zone: z.ID, Type: body.Type, TTL: body.TTL, Records: body.Records,
	}
	return s, cmp.Or(normalRecords(c, s.Type, s.Records), z.allows(s))
}

func createRRSet(c *call, z *zone, body rrsetBody) (reply, error) {
	s, err := z.draft(c, body)
	if err != nil {
		return failed(err)
	}
	z.RRSets = append(z.RRSets, s)
	return created(obj{"rrset": s, "action": c.start(z.task("create_rrset", &finishRRSet{z.ID, s.ID}))})
}

type finishRRSet struct {
	Zone  int64 `json:"zone"`
	RRSet int64 `json:"rrset"`
}

func (e *finishRRSet) apply(c *call) error {
	return c.Zones.change(e.Zone, func(z *zone) { z.raiseSerial(c) })
}

func (e *finishRRSet) undo(c *call) {
	if z := c.Zones.get(e.Zone); z != nil {
		z.RRSets = lists.Where(z.RRSets, func(s *rrset) bool { return s.ID != e.RRSet })
	}
}

func startRRSetChange(command string) handler {
	return onObject(findPrimaryZone, func(c *call, z *zone, body struct {
		TTL     nullable[int]      `json:"ttl"`
		Records []dnsrecord.Record `json:"records"`
		Protect bool               `json:"change"`
	}) (reply, error) {
		e := &changeRRSet{command, z.ID, c.args[1], c.args[2], body.TTL.value, body.Records, body.Protect}
		err := validate.OneOf("type", e.Type, dnsrecord.Types...)
		switch command {
		case "change_rrset_ttl":
			if !body.TTL.present && c.env.Since(eraExplicitNull) {
				err = refuse.MissingField("ttl")
			}
		case "delete_rrset", "change_rrset_protection":
		default:
			err = cmp.Or(err, normalRecords(c, e.Type, e.Records))
		}
		if err != nil {
			return failed(err)
		}
		result, err := c.accept(z.task(command, e))
		if command == "update_rrset_records" {
			result.status = http.StatusOK // [spec]
		}
		return result, err
	})
}

type changeRRSet struct {
	Command string             `json:"command"`
	Zone    int64              `json:"zone"`
	Name    string             `json:"name"`
	Type    string             `json:"type"`
	TTL     *int               `json:"ttl,omitempty"`
	Records []dnsrecord.Record `json:"records,omitempty"`
	Protect bool               `json:"protect,omitempty"`
}

// outcome is the RRSet as the change leaves it. One with no records is deleted [live].
func (e *changeRRSet) outcome(z *zone) (*rrset, error) {
	old := z.rrset(e.Name, e.Type)
	if old == nil && e.Command != "add_rrset_records" { // Adding makes a missing RRSet [live].
		return nil, errNoRRSet
	}
	s := valueOr(old, rrset{base: base{Name: e.Name}, Zone: z.ID, Type: e.Type, TTL: e.TTL})
	if e.Command == "change_rrset_protection" {
		s.Protected = e.Protect
		return &s, nil
	}
	named := dnsrecord.Values(e.Records)
	others := lists.Where(s.Records, func(r dnsrecord.Record) bool { return !slices.Contains(named, r.Value) })
	var err error
	switch e.Command {
	case "delete_rrset":
		s.Records = nil
	case "change_rrset_ttl":
		s.TTL = e.TTL
	case "set_rrset_records":
		s.Records = e.Records
	case "add_rrset_records":
		if s.Records = slices.Concat(s.Records, e.Records); e.TTL != nil && *e.TTL != valueOr(s.TTL, 0) {
			err = refuse.InvalidField("Must be that of the existing RRSet.", "ttl") // [live]
		}
	default:
		if !lists.ContainsAll(dnsrecord.Values(s.Records), named) {
			err = refuse.NotFound("Record(s) not found") // [live]
		}
		if e.Command == "remove_rrset_records" {
			s.Records = others
		} else {
			s.Records = lists.Each(s.Records, func(r dnsrecord.Record) dnsrecord.Record {
				if i := slices.Index(named, r.Value); i >= 0 {
					return e.Records[i]
				}
				return r
			})
		}
	}
	return &s, cmp.Or(s.unguarded(), err, z.allows(&s))
}

func (e *changeRRSet) check(c *call) error {
	return c.Zones.try(e.Zone, func(z *zone) error {
		_, err := e.outcome(z)
		return err
	})
}

func (e *changeRRSet) apply(c *call) error {
	z := c.Zones.get(e.Zone)
	s, err := e.outcome(z)
	switch old := z.rrset(e.Name, e.Type); {
	case err != nil:
		return err
	case old == nil:
		s.base, z.RRSets = c.newBase(e.Name, nil), append(z.RRSets, s)
	case len(s.Records) == 0:
		z.RRSets = lists.Without(z.RRSets, old)
	default:
		*old = *s
	}
	z.raiseSerial(c)
	return nil
}
