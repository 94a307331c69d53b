package products

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

var nameServers = []string{"ns-ic.ui-dns.com", "ns-ic.ui-dns.de", "ns-ic.ui-dns.org", "ns-ic.ui-dns.biz"} // [docs]

func dnsAPI() api {
	style := polled("state", "", "PROVISIONING")
	style.created = http.StatusAccepted // [docs]
	return api{
		title: "DNS", base: "/dns.*.ionos.com", regions: frankfurt, style: style,
		kinds: []kind{dnsZone(), dnsRecord(), dnsReverseRecord()},
		routes: map[string]route{"GET /records": func(c call, _ ...*item) (kernel.Response, *refusal) {
			return c.list(kinds["dns_record"], c.all("dns_record"))
		}},
	}
}

func dnsZone() kind {
	return kind{
		name: "dns_zone", apiType: "zone", segment: "zones", named: "zoneName", methods: replaced, put: putCreates,
		takes: time.Second, holdsData: true, serves: isEnabled,
		filters: map[string]string{"filter.zoneName": "properties.zoneName", "filter.state": "metadata.state"},
		fields: []field{ // [sdk]
			domain("zoneName").with(required | fixed), text("description").or(""), flag("enabled").or(true),
		},
		check: unique("zoneName"), // [assumed]
		accept: func(c change) {
			if !c.creating() {
				return
			}
			c.Meta["nameservers"] = wire.List(nameServers...)
			for _, server := range nameServers { // It has an SOA record too [docs], but the API has no such type. [sdk]
				c.spawn("dns_record", c.item, props{
					"name": "", "type": "NS", "content": server, "ttl": 3600.0, "priority": 0.0, "enabled": true,
				})
			}
		},
	}
}

func dnsRecord() kind {
	name := normalised("name", "a name within the zone", func(sent string) (string, bool) { // Lower case. [assumed]
		return strings.ToLower(sent), !strings.ContainsAny(sent, " \t\r\n")
	})
	return kind{
		name: "dns_record", apiType: "record", segment: "records", parent: "dns_zone", methods: replaced,
		put: putCreates, takes: time.Second, free: true,
		filters: map[string]string{
			"filter.zoneId": "metadata.zoneId", "filter.name": "properties.name", "filter.state": "metadata.state",
			"filter.type": "properties.type",
		},
		fields: []field{ // [sdk]
			name.with(required | fixed), title("content"), number("priority", 0, 65535), flag("enabled").or(true),
			choice("type",
				"A", "AAAA", "CNAME", "ALIAS", "MX", "NS", "SRV", "TXT", "CAA", "SSHFP", "TLSA", "SMIMEA", "DS",
				"HTTPS",
				"SVCB", "OPENPGPKEY", "CERT", "URI", "RP", "LOC",
			).must(),
			number("ttl", 60, 86400).or(3600.0), // [docs]
		},
		check: checkRecord, flaw: flawInRecord, serves: isEnabled,
		pointsTo: func(record *item) []string {
			if slices.Contains([]string{"A", "AAAA"}, record.Props.Str("type")) {
				return []string{record.Props.Str("content")}
			}
			return nil
		},
		loaded: func(l *loader, record *item) {
			server := strings.TrimSuffix(record.Props.Str("content"), ".")
			record.BuiltIn = record.Props.Str("type") == "SOA" ||
				isApex(record) && slices.Contains(l.parentOf(record).Meta.Strs("nameservers"), server)
		},
		decorate: func(c call, record *item, answer props) {
			zone, metadata := c.parentOf(record), answer.Child("metadata")
			metadata["zoneId"], metadata["fqdn"] = zone.ID, zone.name()
			if !isApex(record) {
				metadata["fqdn"] = record.name() + "." + zone.name()
			}
		},
	}
}

func isEnabled(it *item) bool  { return it.Props.Is("enabled") }
func isApex(record *item) bool { return record.name() == "" || record.name() == "@" }

func checkRecord(c change) *refusal {
	recordType, content := c.next.Str("type"), c.next.Str("content")
	if !slices.Contains([]string{"MX", "SRV", "URI"}, recordType) {
		c.next["priority"] = 0.0 // [live]
	} else if !c.next.Has("priority") { // [sdk]
		return invalid("priority", "A record of type %s needs a priority", recordType)
	}
	if ip, err := netip.ParseAddr(content); err == nil && recordType == "AAAA" { // [assumed]
		c.next["content"] = ip.String()
	}
	if recordType == "TXT" && !strings.HasPrefix(content, `"`) && c.Strict(otherSpellings) { // [assumed]
		c.next["content"] = `"` + content + `"`
	}
	return unique("name", "type", "content")(c) // [assumed]
}

// flawInRecord finds bad data, which is accepted and ends as FAILED. [sdk]
func flawInRecord(record *item) string {
	ip, _ := netip.ParseAddr(record.Props.Str("content")) // The zero value is of neither version.
	if recordType := record.Props.Str("type"); recordType == "A" && !ip.Is4() || recordType == "AAAA" && !ip.Is6() {
		return "The content is no address of that type"
	}
	return ""
}

func dnsReverseRecord() kind {
	return kind{
		name: "dns_reverse_record", apiType: "reverserecord", segment: "reverserecords", methods: replaced,
		put: putCreates, stateless: true, free: true, filters: map[string]string{"filter.recordIp": "properties.ip"},
		exactFilters: true,                                                                             // [assumed]
		fields:       []field{domain("name").must(), address("ip").must(), text("description").or("")}, // [sdk]
		check: func(c change) *refusal {
			if c.changes("ip") && !c.Cloud.Owns(c.next.Str("ip")) { // [sdk]
				return invalid("ip", "The address %s does not belong to the contract", c.next.Str("ip"))
			}
			return unique("ip")(c) // [assumed]
		},
	}
}

// inZone reports whether a name lies in one of the contract's zones.
func (s *Store) inZone(name string) bool {
	return slices.ContainsFunc(s.all("dns_zone"), func(zone *item) bool {
		return strings.HasSuffix("."+name, "."+zone.name())
	})
}
