package hetzner

import (
	"cmp"
	"net/http"
	"net/netip"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

type zone struct {
	base
	Mode      string       `json:"mode"`
	TTL       int          `json:"ttl"`
	Primaries []nameserver `json:"primaries,omitempty"`
	RRSets    []*rrset     `json:"rrsets,omitempty"`
	Checked   bool         `json:"checked,omitempty"`
}

type nameserver struct {
	Address   string `json:"address"`
	Port      int    `json:"port"`
	Key       string `json:"tsig_key,omitempty"`
	Algorithm string `json:"tsig_algorithm,omitempty"`
}

var zones = kind[*zone]{
	noun: "zone", plural: "zones", table: func(w *world) *table[*zone] { return &w.Zones },
	missing: "Zone not found", duplicate: "Zone already exists", guarded: "Zone has active deletion protection",
	checkName: checkZoneName, namedInPath: true,
	filters: map[string]func(*call, *zone) string{"mode": func(_ *call, z *zone) string { return z.Mode }},
}

var (
	assignedNameservers = map[string][]string{ // [live]
		"primary":   {"hydrogen.ns.hetzner.com.", "oxygen.ns.hetzner.com.", "helium.ns.hetzner.de."},
		"secondary": {"ns1.first-ns.de.", "robotns2.second-ns.de.", "robotns3.second-ns.com."},
	}
	// Measured for create_rrset [live], and taken for the rest [assumed].
	dnsTime     = span{3, 10}
	errZoneMode = refuse.Unprocessable( // [live]
		"incorrect_zone_mode", "operation is not supported in the mode of this Zone",
	)
)

func zoneRoutes(r router) {
	zones.actionRoutes(r)
	zones.routes(r)
	onCreate(r, zones, createZone)
	onUpdate(r, zones, func(c *call, z *zone, body naming) (reply, error) {
		return zones.update(c, z, naming{Labels: body.Labels}) // [spec]
	})
	onDelete(r, zones, deleteZone)
	onAction(r, zones, "change_protection", zones.protect)
	onAction(r, zones, "change_primary_nameservers", changePrimaries)
	onAction(r, zones, "change_ttl", changeZoneTTL)
	r.on(http.MethodPost, "zones/*/actions/import_zonefile", onObject(findPrimaryZone, importZoneFile))
	r.on(http.MethodGet, "zones/*/zonefile", onObject(findPrimaryZone, func(_ *call, z *zone, _ none) (reply, error) {
		return ok(obj{"zonefile": z.file()})
	}))
}

func findPrimaryZone(c *call) (*zone, error) {
	z, err := zones.find(c)
	if err == nil && z.Mode != "primary" {
		return nil, errZoneMode
	}
	return z, err
}

func checkZoneName(name string) error {
	suffix, official := publicsuffix.PublicSuffix(name)
	switch { // [live]
	case strings.HasSuffix(name, "."):
		return refuse.InvalidField("name has dot (.) suffix", "name")
	case !validate.IsHostName(name) || name != strings.ToLower(name):
		return refuse.InvalidField("name must be a lower-case domain name, in Punycode if need be", "name")
	case name == "example.com" || strings.HasSuffix(name, ".arpa"):
		return refuse.InvalidField("name is reserved", "name")
	case !official || strings.Count(name, ".") != strings.Count(suffix, ".")+1:
		return refuse.InvalidField("unsupported tld", "name")
	}
	return nil
}

func checkTTL(ttl *int) error { return validate.Between("ttl", valueOr(ttl, 60), 60, 1<<31-1) } // [spec]

func (z *zone) status(c *call) string {
	if c.busy(zones.ref(z.ID)) {
		return "updating" // [live]
	}
	return "ok"
}

func (z *zone) render(c *call) obj {
	count := 0
	for _, s := range z.RRSets {
		count += len(s.Records)
	}
	registrar := "unknown"
	if z.Checked {
		registrar = "other"
	}
	return z.with(obj{
		"mode": z.Mode, "ttl": z.TTL, "status": z.status(c), "record_count": count, "registrar": registrar,
		"protection": z.protection(),
		// A primary zone has an empty list [tests].
		"primary_nameservers": append([]nameserver{}, z.Primaries...),
		"authoritative_nameservers": obj{
			"assigned": assignedNameservers[z.Mode], "delegated": []string{},
			"delegation_last_check": nil, "delegation_status": "unknown",
		},
	})
}

func (z *zone) task(command string, e effect) task {
	return task{command: command, on: []ref{zones.ref(z.ID)}, takes: dnsTime, effect: e}
}

// normalPrimaries checks the addresses, which the simulator never contacts.
func normalPrimaries(primaries []nameserver) error {
	if len(primaries) == 0 {
		return refuse.MissingField("primary_nameservers") // [live]
	}
	for i, p := range primaries {
		if address, err := netip.ParseAddr(p.Address); err != nil || !address.IsGlobalUnicast() || address.IsPrivate() {
			return refuse.InvalidField("Must be a public IP address.", "primary_nameservers") // [spec]
		}
		if p.Port == 0 {
			primaries[i].Port = 53 // [spec]
		}
		if p.Key != "" || p.Algorithm != "" {
			if err := validate.OneOf(
				"tsig_algorithm", p.Algorithm, "hmac-md5", "hmac-sha1", "hmac-sha256",
			); err != nil {
				return err
			}
		}
	}
	return nil
}

type zoneBody struct {
	Name      string       `json:"name"`
	Labels    label.Set    `json:"labels"`
	Mode      string       `json:"mode"`
	TTL       *int         `json:"ttl"`
	Primaries []nameserver `json:"primary_nameservers"`
	RRSets    []rrsetBody  `json:"rrsets"`
	File      string       `json:"zonefile"`
}

func (b zoneBody) validate() error {
	switch {
	case b.Mode == "secondary" && (len(b.RRSets) > 0 || b.File != "") || b.Mode == "primary" && len(b.Primaries) > 0:
		return errZoneMode
	case len(b.RRSets) > 0 && b.File != "":
		return refuse.InvalidField("Only one may be given.", "rrsets", "zonefile") // [assumed]
	case b.Mode == "secondary":
		return cmp.Or(normalPrimaries(b.Primaries), checkTTL(b.TTL))
	}
	return cmp.Or(validate.OneOf("mode", b.Mode, "primary", "secondary"), checkTTL(b.TTL))
}

func createZone(c *call, body zoneBody) (reply, error) {
	if err := zones.admit(c, body.Name); err != nil {
		return failed(err)
	}
	z := &zone{ // [spec]
		base: c.newBase(body.Name, body.Labels), Mode: body.Mode,
		TTL: valueOr(body.TTL, 3600), Primaries: body.Primaries,
	}
	var err error
	if body.File != "" {
		err = z.load(c, body.File, true) // Unlike an import, it need not hold the SOA and NS records [tests].
	} else if z.Mode == "primary" {
		err = z.fill(c, body.RRSets, true)
	}
	if err != nil {
		return failed(err)
	}
	c.Zones.add(z)
	t := z.task("create_zone", &finishZone{z.ID})
	t.takes = span{4, 24} // [live]
	return created(obj{"zone": z, "action": c.start(t)})
}

type finishZone struct {
	ID int64 `json:"id"`
}

// The registrar is found out some time later [tests].
func (e *finishZone) apply(c *call) error {
	c.after(span{30, 120}, &changeZone{ID: e.ID, Checked: new(true)})
	return nil
}

func (e *finishZone) undo(c *call) { c.Zones.remove(e.ID) }

func (z *zone) unguarded() error {
	return cmp.Or(lists.Each(z.RRSets, (*rrset).unguarded)...)
}

// deleteZone frees the name before the action ends [live].
func deleteZone(c *call, z *zone) (reply, error) {
	if err := z.unguarded(); err != nil { // [tests]
		return failed(err)
	}
	a := c.start(z.task("delete_zone", nil))
	if !a.Doomed {
		c.Zones.remove(z.ID)
	}
	return created(obj{"action": a})
}

func changeZoneTTL(c *call, z *zone, body struct {
	TTL int `json:"ttl"`
}) (reply, error) {
	// A secondary zone took this in August 2026 [tests], and refused it in November [live].
	if z.Mode != "primary" && c.env.Since(eraNoSecondaryTTL) {
		return failed(errZoneMode)
	}
	if err := checkTTL(&body.TTL); err != nil {
		return failed(err)
	}
	return c.accept(z.task("change_zone_ttl", &changeZone{ID: z.ID, TTL: &body.TTL})) // [live]
}

func changePrimaries(c *call, z *zone, body struct {
	Primaries []nameserver `json:"primary_nameservers"`
}) (reply, error) {
	if z.Mode != "secondary" {
		return failed(errZoneMode)
	}
	if err := normalPrimaries(body.Primaries); err != nil {
		return failed(err)
	}
	return c.accept(z.task("change_primary_nameservers", &changeZone{ID: z.ID, Primaries: &body.Primaries}))
}

// importZoneFile replaces every RRSet [live], so a protected one blocks it [spec].
func importZoneFile(c *call, z *zone, body struct {
	File string `json:"zonefile"`
}) (reply, error) {
	draft := &zone{base: z.base, Mode: z.Mode, TTL: z.TTL}
	if err := cmp.Or(draft.load(c, body.File, false), z.unguarded()); err != nil {
		return failed(err)
	}
	return c.accept(z.task("import_zonefile", &changeZone{ID: z.ID, TTL: &draft.TTL, RRSets: &draft.RRSets}))
}

// changeZone sets the fields that are not nil.
type changeZone struct {
	ID        int64         `json:"id"`
	TTL       *int          `json:"ttl,omitempty"`
	Primaries *[]nameserver `json:"primaries,omitempty"`
	RRSets    *[]*rrset     `json:"rrsets,omitempty"`
	Checked   *bool         `json:"checked,omitempty"`
}

func (e *changeZone) apply(c *call) error {
	return c.Zones.change(e.ID, func(z *zone) {
		set(&z.TTL, e.TTL)
		set(&z.Primaries, e.Primaries)
		set(&z.RRSets, e.RRSets)
		set(&z.Checked, e.Checked)
		if e.Checked == nil {
			z.raiseSerial(c)
		}
	})
}
