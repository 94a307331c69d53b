package hetzner

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/dnsrecord"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

var (
	// An owner name is relative and in lower case [live].
	ownerName = lazyPattern(`^(@|(\*|[a-z0-9_-]{1,63})(\.[a-z0-9_-]{1,63})*)$`)
)

// normalRecords checks a request's records, and under strict rules rewrites IPv6 addresses [assumed].
func normalRecords(c *call, recordType string, records []dnsrecord.Record) error {
	if len(records) == 0 {
		return refuse.MissingField("records") // [live]
	}
	for i, r := range records {
		if !dnsrecord.FitsType(recordType, r.Value) {
			return refuse.InvalidField("Not a valid value for a record of type "+recordType+".", "records") // [live]
		}
		if err := validate.Length("comment", r.Comment, 0, 255); err != nil { // [live]
			return err
		}
		if address, err := netip.ParseAddr(r.Value); err == nil && recordType == "AAAA" && c.env.Strict(strictRewrite) {
			records[i].Value = address.String()
		}
	}
	return nil
}

// allows checks an RRSet as it would be, against the zone's others.
func (z *zone) allows(s *rrset) error {
	isAlias := s.Type == "CNAME"
	values := dnsrecord.Values(s.Records)
	switch {
	case len(s.Name) > 255 || !ownerName().MatchString(s.Name):
		return refuse.InvalidField("Must be a lower-case name with no final dot.", "name")
	case repeats(values):
		return refuse.InvalidField("Values must be unique.", "records") // [live]
	case isAlias && s.Name == "@" || s.Type == "SOA" && s.Name != "@":
		return refuse.InvalidField("This type is not allowed at this name.", "name") // [live]
	case (isAlias || s.Type == "SOA") && len(values) > 1:
		return refuse.InvalidField("This type has a single record.", "records") // [live]
	case s.isStandard() &&
		(len(values) == 0 || s.Type == "NS" && !lists.ContainsAll(values, assignedNameservers[z.Mode])):
		return refuse.Invalid("RRSet(s) cannot be deleted") // The SOA and Hetzner's NS records stay [live].
	case slices.ContainsFunc(z.RRSets, func(other *rrset) bool {
		return other.Name == s.Name && (other.Type == "CNAME") != isAlias
	}):
		return refuse.InvalidField("A CNAME cannot stand beside another type.", "type") // [live]
	}
	return checkTTL(s.TTL)
}

// fill gives a new primary zone its RRSets, with the SOA and NS records if asked [live].
func (z *zone) fill(c *call, wanted []rrsetBody, addStandard bool) error {
	for _, body := range wanted {
		s, err := z.draft(c, body)
		if err != nil {
			return err
		}
		z.RRSets = append(z.RRSets, s)
	}
	serial := c.env.Now.Format("20060102") + "00"
	soa := assignedNameservers[z.Mode][0] + " dns.hetzner.com. " + serial + " 86400 10800 3600000 3600"
	for _, standard := range []rrset{
		{Type: "SOA", Records: []dnsrecord.Record{{Value: soa}}},
		{Type: "NS", Records: lists.Each(assignedNameservers[z.Mode], func(name string) dnsrecord.Record {
			return dnsrecord.Record{Value: name}
		})},
	} {
		if z.rrset("@", standard.Type) != nil {
			continue
		}
		if !addStandard {
			return refuse.InvalidField( // [live]
				"The zone file must hold the SOA record and the assigned NS records.", "zonefile",
			)
		}
		standard.base, standard.Zone = c.newBase("@", nil), z.ID
		z.RRSets = slices.Insert(z.RRSets, 0, &standard)
	}
	return nil
}

// raiseSerial counts up in the form YYYYMMDDnn, whatever a client wrote [spec].
func (z *zone) raiseSerial(c *call) {
	if soa := z.rrset("@", "SOA"); soa != nil {
		if fields := strings.Fields(soa.Records[0].Value); len(fields) > 2 {
			serial, _ := strconv.ParseInt(fields[2], 10, 64) // Anything else restarts at today's.
			fields[2] = decimal(max(serial+1, idOrName(c.env.Now.Format("20060102")+"00").id()))
			soa.Records[0].Value = strings.Join(fields, " ")
		}
	}
}
