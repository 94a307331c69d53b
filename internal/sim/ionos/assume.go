package ionos

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/buckets"
	"github.com/settle/settle/internal/sim/ionos/products"
	"github.com/settle/settle/internal/sim/kernel"
)

// assumable is where the objects of a kind live, and what they need besides a name.
type assumable struct {
	// within is the collection of the object that contains them, or empty at the root.
	within, segment string
	props           props
}

var assumables = map[string]assumable{
	"datacenter":    {"", "datacenters", props{"location": "de/fra"}},
	"ipblock":       {"", "ipblocks", props{"location": "de/fra", "size": 1.0}},
	"snapshot":      {"", "snapshots", props{"location": "de/fra", "size": 2.0, "licenceType": "LINUX"}},
	"cross_connect": {"", "pccs", nil},
	"backup_unit":   {"", "backupunits", props{"email": "assumed@example.com"}},
	"k8s_cluster":   {"", "k8s", nil},
	"target_group":  {"", "targetgroups", props{"algorithm": "ROUND_ROBIN", "protocol": "HTTP"}},
	"group":         {"", "um/groups", nil},
	"user": {"", "um/users", props{
		"firstname": "Assumed", "lastname": "User", "email": "assumed@example.com",
	}},
	"lan":            {"/datacenters", "lans", nil},
	"security_group": {"/datacenters", "securitygroups", nil},
	"server":         {"/datacenters", "servers", props{"cores": 1.0, "ram": 1024.0}},
	"volume":         {"/datacenters", "volumes", props{"size": 10.0, "type": "HDD", "licenceType": "LINUX"}},
}

// Lacks implements [kernel.Supplier]. Below a data center, it adds only to one that is assumed.
func (w *world) Lacks(env *kernel.Env, want kernel.Want) func() error {
	if buckets.Supplies(want.Kind) {
		return w.Storage.Lacks(env, want)
	}
	s, parent := scope{w, env}, root
	if products.Supplies(want.Kind) {
		return s.products().Lacks(want)
	}
	if ip := want.Traits["ip"]; want.Kind == "ipblock" && ip != "" && (cloudAPI{s}).Owns(ip) {
		return nil
	}
	place, known := assumables[want.Kind]
	if place.within != "" {
		parent = w.Entities.Get(place.within + "/" + want.Within)
	}
	if !known || parent == nil || parent != root && !env.IsAssumed(parent.ref()) || s.find("/images/"+want.ID) != nil {
		return nil
	}
	wanted := s.wantedProps(want)
	found := lists.First(s.below(parent, place.segment), func(e *entity) bool {
		if want.ID != "" {
			return e.ID == want.ID
		}
		named := func(name string) bool {
			return !wanted.Has(name) || strings.EqualFold(e.Props.Str(name), wanted.Str(name))
		}
		return named("name") && named("email") && named("location")
	})
	switch {
	case found == nil:
		return func() error { return s.supply(parent, want, place, wanted) }
	case found.Kind == "snapshot" && env.IsAssumed(found.ref()) && wanted.Has("location"):
		return func() error { found.Props["location"] = wanted["location"]; return nil } // It is where it is used.
	}
	return nil
}

func (s scope) wantedProps(want kernel.Want) props {
	wanted := props{}
	if dc := s.Entities.Get("/datacenters/" + want.Within); dc != nil && want.Kind == "snapshot" {
		wanted["location"] = dc.Props["location"]
	}
	for name, value := range map[string]string{
		"name": want.Name, "email": want.Traits["email"], "location": want.Traits["location"],
	} {
		if value != "" && slices.ContainsFunc(kinds[want.Kind].fields, func(f field) bool { return f.name == name }) {
			wanted[name] = cmp.Or(wanted.Str(name), value)
		}
	}
	if want.Kind == "lan" && want.ID == "" && strings.Contains(strings.ToLower(want.Name), "public") {
		wanted["public"] = true
	}
	return wanted
}

func (s scope) supply(parent *entity, want kernel.Want, place assumable, wanted props) error {
	k, p, id := kinds[want.Kind], place.props.With(wanted), want.ID
	if want.Kind != "user" && !p.Has("name") {
		p["name"] = "assumed"
	}
	if p.Has("location") {
		p["location"] = cmp.Or(wanted.Str("location"), want.LikelyLocation, p.Str("location"))
	}
	if location := p.Str("location"); location != "" && s.find("/locations/"+location) == nil {
		return errors.New("there is no location " + location)
	}
	if id == "" && k.id != nil {
		id = k.id(change{scope: s, entity: parent, sent: p})
	}
	e := s.insert(k.name, parent, parent.Path+"/"+place.segment, cmp.Or(id, s.newID()), p)
	made := change{scope: s, entity: e, next: p, sent: p}
	if k.accept != nil {
		k.accept(made)
	}
	if want.Kind == "snapshot" { // It has no volume to take after.
		fillDefaults(k.fields, p)
	} else {
		s.commit(made)
	}
	if ip := want.Traits["ip"]; want.Kind == "ipblock" && ip != "" {
		e.Props["ips"] = []any{ip}
	}
	return nil
}
