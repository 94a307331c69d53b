package dns

import (
	"context"
	"net/netip"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// RRSetResource declares hcloud_zone_rrset.
func RRSetResource() kit.Resource {
	return kit.Resource{
		Name:       "zone_rrset",
		Doc:        "All records of one name and type.",
		Schema:     rrsetSchema,
		Read:       readRRSet,
		Create:     saveRRSet,
		Update:     saveRRSet,
		Delete:     deleteRRSet,
		Plan:       planRRSet,
		Import:     importRRSet,
		ImportID:   tfkit.IDForm("$zone/$name/$type"),
		List:       listRRSets,
		Orphans:    rrsetOrphans,
		Export:     exportRRSet,
		Protection: "change_protection",
	}
}

var rrsetSchema = rrsetKeySchema.With(tfkit.Schema{
	"id": tfkit.String("`NAME/TYPE`."), "labels": kit.Labels,
	"ttl":               tfkit.Int("The TTL in seconds. Default: the zone's.").Optional().Check(isTTL),
	"change_protection": tfkit.Bool("Whether the API refuses to change or delete it.").Default(false),
	"records": tfkit.Set("Its records.",
		tfkit.Nested("", tfkit.Schema{"value": recordValue, "comment": recordComment})).Required().Items(1, 0),
})

var rrsetKeySchema = tfkit.Schema{
	"zone": tfkit.String("The zone's name or id.").Required().Replaces().RefersTo("hcloud_zone").Check(tfkit.NotBlank),
	"name": tfkit.String("The name within the zone, or `@`.").Required().Replaces().
		Check(tfkit.Matching(`^[^A-Z\s]*[^A-Z\s.]$`,
			"must be in lower case with no final dot; the zone's own name is @")),
	"type": tfkit.String("The record type, such as `A`.").Required().Replaces().
		Check(tfkit.OneOf("A", "AAAA", "CAA", "CNAME", "DS", "HINFO", "HTTPS", "MX", "NS", "PTR", "RP", "SOA", "SRV",
			"SVCB", "TLSA", "TXT")),
}

var (
	recordValue = tfkit.String("The value, as in a zone file.").
			Required().Same(cloud.SameRecord).Check(tfkit.NotBlank)
	recordComment = tfkit.String("A note.").Optional().Check(tfkit.Length(0, 255))
)

func rrsetKey(o tfkit.Object) cloud.RRSetKey {
	return cloud.RRSetKey{Zone: o.String("zone"), Name: o.String("name"), Type: o.String("type")}
}

func record(o tfkit.Object) schema.ZoneRRSetRecord {
	return schema.ZoneRRSetRecord{Value: o.String("value"), Comment: o.String("comment")}
}

func showRRSet(set *schema.ZoneRRSet) tfkit.Object {
	return tfkit.Object{
		"id":                set.ID,
		"name":              set.Name,
		"type":              set.Type,
		"ttl":               set.TTL,
		"labels":            set.Labels,
		"change_protection": set.Protection.Change,
		"records": lists.Each(set.Records, func(record schema.ZoneRRSetRecord) tfkit.Object {
			return tfkit.Object{"value": record.Value, "comment": kit.OrNull(record.Comment)}
		}),
	}
}

// shownRRSet zeroes an SOA's serial, as the official provider's state has it.
func shownRRSet(set *schema.ZoneRRSet, err error) (tfkit.Object, error) {
	if err != nil {
		return nil, err
	}
	shown := showRRSet(set)
	if set.Type == "SOA" && len(set.Records) == 1 {
		shown["records"] = []tfkit.Object{
			{"value": cloud.WithoutSerial(set.Records[0].Value), "comment": kit.OrNull(set.Records[0].Comment)},
		}
	}
	return shown, nil
}

func readRRSet(ctx context.Context, c *cloud.Client, state *tfkit.State) (tfkit.Object, error) {
	return shownRRSet(c.FindRRSet(ctx, rrsetKey(state.Object)))
}

func saveRRSet(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	want := cloud.RRSet{
		RRSetKey:  rrsetKey(change.Object),
		Labels:    change.StringMap("labels"),
		Protected: change.Bool("change_protection"),
		Records:   lists.Each(change.Objects("records"), record),
	}
	if change.Has("ttl") {
		want.TTL = new(change.Int("ttl"))
	}
	return shownRRSet(c.SaveRRSet(ctx, want, change.Creating()))
}

func deleteRRSet(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.DeleteRRSet(ctx, rrsetKey(state.Object))
}

func planRRSet(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if err := planZoneReference(ctx, c, change); err != nil {
		return err
	}
	if change.Changed("records", "type") {
		var seen schema.ZoneRRSet
		for _, entry := range lists.Each(change.Objects("records"), record) {
			if checkRecord(change, "records", entry.Value); entry.Value != "" &&
				cloud.Record(&seen, entry.Value) != nil {
				change.Fail("records", "A record is given twice", "%q can be in an RRSet only once.", entry.Value)
			}
			seen.Records = append(seen.Records, entry)
		}
		if change.String("type") == "CNAME" && len(seen.Records) > 1 {
			change.Fail("records", "Too many of records", "A CNAME has one record.")
		}
	}
	if change.Prior.Bool("change_protection") && change.Bool("change_protection") && change.Changed("records", "ttl") {
		change.Fail("change_protection", "The RRSet is protected",
			"The API refuses to change it, and Settle never lifts a protection. "+
				"Set change_protection = false with the change.")
	}
	return nil
}

// planZoneReference keeps what belongs to a zone that is only spelled differently.
func planZoneReference(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if change.Creating() || !change.Changed("zone") || !change.Known("zone") {
		return nil
	}
	zone, err := c.Zones.Resolve(ctx, change.Prior.String("zone"))
	if err == nil && cloud.Is(zone, change.String("zone")) {
		change.Keep("zone")
	}
	if converge.Gone(err) {
		return nil
	}
	return err
}

func checkRecord(change *tfkit.Change, at, value string) {
	kind := change.String("type")
	ip, err := netip.ParseAddr(value)
	switch {
	case value == "":
	case kind == "A" && (err != nil || !ip.Is4()), kind == "AAAA" && (err != nil || !ip.Is6()):
		change.Fail(at, "Invalid record value", "%q is not an address that an %s record can hold.", value, kind)
	case kind == "TXT" && !strings.HasPrefix(value, `"`):
		change.Fail(at, "Invalid record value",
			"A TXT value must be in double quotes. provider::hcloud::txt_record adds them, and splits a long one.")
	case kind == "CNAME" && change.String("name") == "@":
		change.Fail("name", "Invalid attribute combination", "A zone's own name cannot have a CNAME.")
	}
}

func importRRSet(_ context.Context, _ *cloud.Client, id string) (tfkit.Object, error) {
	return kit.ImportParts(id, "zone", "name", "type")
}

func listRRSets(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	return listInZones(ctx, c, func(set *schema.ZoneRRSet) []tfkit.Object { return []tfkit.Object{showRRSet(set)} })
}

// listInZones maps every RRSet of the primary zones. A secondary zone's records are not ours to manage.
func listInZones(
	ctx context.Context, c *cloud.Client, show func(*schema.ZoneRRSet) []tfkit.Object,
) ([]tfkit.Object, error) {
	return kit.ListWithin(ctx, c.Zones, func(zone *schema.Zone) ([]tfkit.Object, error) {
		if zone.Mode != "primary" {
			return nil, nil
		}
		found, err := kit.ListParts(ctx, c.RRSets(zone.Name), show)
		return lists.Each(found, func(o tfkit.Object) tfkit.Object {
			return o.With(tfkit.Object{"zone": zone.Name})
		}), err
	})
}

func rrsetOrphans(_ context.Context, _ *cloud.Client, planned tfkit.Object) ([]string, error) {
	return kit.Candidate(planned, rrsetKey(planned).String(), "zone", "name", "type")
}

// exportRRSet leaves out what comes with every zone.
func exportRRSet(ctx context.Context, c *cloud.Client, draft *tfkit.Draft) error {
	key := rrsetKey(draft.Object)
	draft.Name = key.Zone + " " + strings.ReplaceAll(key.Name, "*", "any") + " " + key.Type
	if key.Name != "@" || key.Type != "SOA" && key.Type != "NS" {
		return nil
	}
	all, err := c.Zones.Catalogue(ctx, nil)
	if err != nil {
		return err
	}
	zone, err := c.Zones.Pick(all, key.Zone)
	if err != nil {
		return err
	}
	values := lists.Each(draft.Objects("records"), func(entry tfkit.Object) string { return entry.String("value") })
	if key.Type == "SOA" || lists.SameMembers(values, zone.AuthoritativeNameservers.Assigned) {
		draft.LeftOut = "the SOA and NS records that come with a zone"
	}
	return nil
}
