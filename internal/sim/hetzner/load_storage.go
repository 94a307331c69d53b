package hetzner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/settle/settle/internal/sim/hetzner/dnsrecord"
)

func (l *loader) zone(b base, a struct {
	Mode, Registrar string
	TTL             int
	Primaries       []nameserver `json:"primary_nameservers"`
}) (*zone, error) {
	z := &zone{base: b, Mode: a.Mode, TTL: a.TTL, Primaries: a.Primaries, Checked: a.Registrar != "unknown"}
	for _, raw := range l.capture.Lists[fmt.Sprintf("/zones/%d/rrsets", z.ID)] {
		l.rrset(z, raw)
	}
	return z, nil
}

// rrset gives an RRSet the number that the simulator needs, which no answer shows.
func (l *loader) rrset(z *zone, raw json.RawMessage) {
	a := decode[struct {
		Name, Type string
		TTL        *int
		Labels     map[string]string
		Records    []dnsrecord.Record
		Protection struct{ Change bool }
	}](l, "RRSet", raw)
	name := fmt.Sprintf("RRSet %s/%s in zone %q", a.Name, a.Type, z.Name)
	if len(a.Records) == 0 {
		l.notes.Add("the twin lacks %s: it has no record", name)
		return
	}
	l.LastID++
	b := base{ID: l.LastID, Name: a.Name, Labels: l.labels(name, a.Labels), Protected: a.Protection.Change}
	s := &rrset{base: b, Zone: z.ID, Type: a.Type, TTL: a.TTL, Records: a.Records}
	z.RRSets = append(z.RRSets, s)
	l.overlay("rrset", s, s.meta(), raw)
}

func (l *loader) storageBox(common base, a struct {
	placeAnswer
	Status, Username string
	Type             json.RawMessage `json:"storage_box_type"`
	Access           access          `json:"access_settings"`
	Plan             *snapshotPlan   `json:"snapshot_plan"`
}) (*storageBox, error) {
	location, err := l.locate(a.placeAnswer)
	t := embedded(l, storageBoxTypeKind, a.Type, l.storageBoxType)
	if err != nil || t == nil {
		return nil, cmp.Or(err, errors.New("its answer names no type"))
	}
	b := &storageBox{
		base: common, Type: t.ID, Location: location, Ready: a.Status != "initializing",
		Username: cmp.Or(a.Username, "u"+decimal(common.ID)), Access: access{}.with(a.Access, boxAccess), Plan: a.Plan,
	}
	parts := fmt.Sprintf("/storage_boxes/%d/", b.ID)
	loadList(l, b.subaccounts(), l.capture.Lists[parts+"subaccounts"], b.loadSubaccount)
	loadList(l, b.snapshots(), l.capture.Lists[parts+"snapshots"], b.loadSnapshot)
	return b, nil
}

func (b *storageBox) loadSubaccount(common base, a struct {
	homeBody
	Description, Username string
	Access                access `json:"access_settings"`
}) (*subaccount, error) {
	_, number, _ := strings.Cut(a.Username, "-sub")
	b.LastSubaccount = max(b.LastSubaccount, int(idOrName(number).id()))
	return &subaccount{
		boxPart:  boxPart{common, b.ID, a.Description},
		Username: a.Username, Home: a.Home, Access: access{}.with(a.Access, subaccountAccess),
	}, nil
}

func (b *storageBox) loadSnapshot(common base, a struct {
	Description string
	Automatic   bool `json:"is_automatic"`
}) (*boxSnapshot, error) {
	return &boxSnapshot{boxPart{common, b.ID, a.Description}, a.Automatic}, nil
}
