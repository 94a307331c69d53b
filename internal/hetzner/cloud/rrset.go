package cloud

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// RRSetKey names an RRSet. Zone is a name or an id.
type RRSetKey struct{ Zone, Name, Type string }

// ID is the RRSet's id within its zone.
func (k RRSetKey) ID() string { return k.Name + "/" + k.Type }

func (k RRSetKey) String() string { return k.Zone + "/" + k.ID() }

// RRSets returns the RRSets of a zone, for listing.
func (c *Client) RRSets(zone string) *Collection[schema.ZoneRRSet] {
	return within[schema.ZoneRRSet](c, "RRSet", "rrset", c.Zones.path+"/"+url.PathEscape(zone)+"/rrsets")
}

// rrset returns a collection of one RRSet, under the id 0. An RRSet exists exactly
// while it has records, so an absent one reads as empty.
func (c *Client) rrset(key RRSetKey) *Collection[schema.ZoneRRSet] {
	k := newCollection[schema.ZoneRRSet](c, "RRSet", "rrset", c.RRSets(key.Zone).path)
	k.only = nameInPath(key.Name) + "/" + url.PathEscape(key.Type)
	k.absent = &schema.ZoneRRSet{}
	k.owner = func(ctx context.Context) error {
		zone, err := c.Zones.read(ctx, c.Zones.path+"/"+url.PathEscape(key.Zone), "zone "+key.Zone)
		if err != nil {
			return converge.UnlessGone(err)
		}
		return c.Zones.settle(ctx, zone.ID)
	}
	return k
}

// nameInPath leaves a wildcard as it is, as Hetzner's own clients do. Nothing says that the API decodes %2A.
func nameInPath(name string) string { return strings.ReplaceAll(url.PathEscape(name), "%2A", "*") }

// FindRRSet reads an RRSet for a refresh.
func (c *Client) FindRRSet(ctx context.Context, key RRSetKey) (*schema.ZoneRRSet, error) {
	all := c.RRSets(key.Zone)
	stored, _ := c.nested.LoadOrStore("reader of "+all.path,
		converge.NewReader(c.api, converge.Source[string, *schema.ZoneRRSet]{
			One: func(ctx context.Context, id string) (*schema.ZoneRRSet, error) {
				name, kind, _ := strings.Cut(id, "/")
				return all.read(ctx, c.rrset(RRSetKey{key.Zone, name, kind}).at(0), "RRSet "+key.Zone+"/"+id)
			},
			Page: func(ctx context.Context, page int) ([]*schema.ZoneRRSet, int, error) {
				return all.page(ctx, nil, page)
			},
			Key: func(set *schema.ZoneRRSet) string { return set.ID },
		}))
	reader, _ := stored.(*converge.Reader[string, *schema.ZoneRRSet])
	set, err := reader.Find(ctx, key.ID())
	if missing(err) {
		return nil, fmt.Errorf("zone %s: %w", key.Zone, converge.ErrNotFound)
	}
	return set, err
}

// SameRecord compares two values of one type as the API may rewrite them.
func SameRecord(a, b string) bool {
	x, errX := netip.ParseAddr(a)
	y, errY := netip.ParseAddr(b)
	return a == b || errX == nil && errY == nil && x == y || WithoutSerial(a) == WithoutSerial(b)
}

// WithoutSerial zeroes the serial of an SOA value, which the API raises by itself.
func WithoutSerial(value string) string {
	const soaFields, serial = 7, 2
	parts := strings.Fields(value)
	if len(parts) != soaFields || strings.Contains(value, `"`) || !strings.HasSuffix(parts[0], ".") {
		return value
	}
	parts[serial] = "0"
	return strings.Join(parts, " ")
}

// Record returns an RRSet's record with a value, or nil.
func Record(set *schema.ZoneRRSet, value string) *schema.ZoneRRSetRecord {
	return first(set.Records, func(record schema.ZoneRRSetRecord) bool { return SameRecord(record.Value, value) })
}

func hasRecord(set *schema.ZoneRRSet, want schema.ZoneRRSetRecord) bool {
	record := Record(set, want.Value)
	return record != nil && record.Comment == want.Comment
}

// RRSet is an RRSet as wanted. A TTL of nil means the zone's.
type RRSet struct {
	RRSetKey
	TTL       *int64
	Labels    map[string]string
	Records   []schema.ZoneRRSetRecord
	Protected bool
}

// SaveRRSet creates or updates an RRSet. A zone's SOA always exists, so a new one takes that over.
func (c *Client) SaveRRSet(ctx context.Context, want RRSet, isNew bool) (*schema.ZoneRRSet, error) {
	k, ttl := c.rrset(want.RRSetKey), fields{"ttl": want.TTL}
	protection := setting[schema.ZoneRRSet]("change_protection", fields{"change": want.Protected}, fields{
		"protection": fields{"change": want.Protected},
	})
	steps := []step[schema.ZoneRRSet]{
		when(!want.Protected, protection),
		put[schema.ZoneRRSet](fields{"labels": want.Labels}),
		setting[schema.ZoneRRSet]("change_ttl", ttl, ttl),
		action[schema.ZoneRRSet]{name: "set_records", body: fields{"records": want.Records}, mayDiffer: true,
			done: func(live *schema.ZoneRRSet) bool {
				return len(live.Records) == len(want.Records) &&
					!slices.ContainsFunc(want.Records, func(record schema.ZoneRRSetRecord) bool {
						return !hasRecord(live, record)
					})
			}},
		protection,
	}
	if !isNew || want.Type == "SOA" {
		live, err := k.edit(ctx, 0, steps...)
		return live, made(ctx, want.ID(), err)
	}
	live, err := k.add(ctx, 0, piece{want.ID(), want.String(), "records"}, action[schema.ZoneRRSet]{
		name: "create", at: route{http.MethodPost, k.path},
		body: fields{"name": want.Name, "type": want.Type, "records": want.Records, "labels": want.Labels}.
			with("ttl", want.TTL),
		done: func(live *schema.ZoneRRSet) bool { return len(live.Records) > 0 },
	})
	if err != nil {
		return nil, err
	}
	return k.ensure(ctx, live, steps...)
}

// DeleteRRSet deletes an RRSet, unless it is one that a zone cannot be without.
func (c *Client) DeleteRRSet(ctx context.Context, key RRSetKey) error {
	k := c.rrset(key)
	_, err := k.change(ctx, 0, action[schema.ZoneRRSet]{
		name: "delete",
		at:   route{http.MethodDelete, k.at(0)},
		done: func(live *schema.ZoneRRSet) bool { return len(live.Records) == 0 },
	})
	if key.Name == "@" && (key.Type == "SOA" || key.Type == "NS") &&
		refused(err, "invalid_input", "service_error", "unsupported_error") {
		converge.Warn(ctx, "An RRSet stays with its zone",
			fmt.Sprintf("The API does not delete %s, so it has only left the state. It goes when the zone does.", key))
		return nil
	}
	return err
}

// AddRecord adds one record to an RRSet, and the RRSet if need be.
func (c *Client) AddRecord(ctx context.Context, key RRSetKey, want schema.ZoneRRSetRecord) (*schema.ZoneRRSet, error) {
	id := key.String() + "/" + want.Value
	return c.rrset(key).add(ctx, 0, piece{id, id, "the record " + want.Value}, action[schema.ZoneRRSet]{
		name: "add_records", body: fields{"records": []schema.ZoneRRSetRecord{want}},
		done: func(live *schema.ZoneRRSet) bool { return Record(live, want.Value) != nil },
	})
}

// CommentRecord changes a record's comment.
func (c *Client) CommentRecord(
	ctx context.Context, key RRSetKey, want schema.ZoneRRSetRecord,
) (*schema.ZoneRRSet, error) {
	return c.rrset(key).edit(ctx, 0, action[schema.ZoneRRSet]{
		name: "update_records", mayDiffer: true,
		done: func(live *schema.ZoneRRSet) bool { return hasRecord(live, want) },
		body: bodyFrom[schema.ZoneRRSet](func(live *schema.ZoneRRSet) any {
			return fields{"records": []fields{{"value": storedValue(live, want.Value), "comment": want.Comment}}}
		}),
	})
}

// RemoveRecord removes one record, and the RRSet with its last one.
func (c *Client) RemoveRecord(ctx context.Context, key RRSetKey, value string) error {
	_, err := c.rrset(key).edit(ctx, 0, action[schema.ZoneRRSet]{
		name: "remove_records", done: func(live *schema.ZoneRRSet) bool { return Record(live, value) == nil },
		body: bodyFrom[schema.ZoneRRSet](func(live *schema.ZoneRRSet) any {
			return fields{"records": []fields{{"value": storedValue(live, value)}}}
		}),
	})
	return err
}

func storedValue(set *schema.ZoneRRSet, value string) string {
	if record := Record(set, value); record != nil {
		return record.Value
	}
	return value
}
