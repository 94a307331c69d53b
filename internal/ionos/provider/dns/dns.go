// Package dns declares zones, records and reverse records of IONOS Cloud DNS.
package dns

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

// Resources declares them all.
func Resources() []kit.Resource { return product.Resources(zones, records, reverseRecords) }

// Sources declares their data sources.
func Sources() []kit.DataSource {
	return []kit.DataSource{
		zones.Source(product.Search{Noun: "DNS Zone", Partial: true}),
		records.Source(product.Search{Noun: "DNS Record", Partial: true}),
		reverseRecords.Source(product.Search{Noun: "DNS Reverse Record", By: []string{"name", "ip"}, Partial: true}),
		product.Listing{
			Name: "dns_reverse_records", Doc: "Lists reverse records.", Service: managed.DNS,
			Path: "/reverserecords", Attribute: "reverse_records", Item: reverseRecords.Fields,
			Arguments: tfkit.Schema{
				"name":          tfkit.String("Keeps those of this name.").Optional(),
				"partial_match": kit.PartialMatch,
				"ips":           tfkit.List("Keeps those of these addresses.", kit.AnyText).Optional(),
			},
			Keep: isAskedFor,
		}.Source(),
	}
}

var zones = &product.Kind{
	Name:    "dns_zone",
	Doc:     "A zone of IONOS Cloud DNS, which is apart from the DNS of IONOS's web hosting.",
	Service: managed.DNS,
	Path:    "/zones",
	API:     managed.Collection{Noun: "DNS zone", Unique: true, OwnID: true, Update: managed.PutProperties},
	Fields: kit.Fields{
		"name":        product.Needed("The domain.").Same(sameName).Once().As("zoneName"),
		"description": kit.Text("What it is for."),
		"enabled":     product.Switch("Whether it is served.").Usually(true),
		"nameservers": kit.Output(tfkit.List("The servers to delegate it to.", kit.AnyText).Unordered()).
			As("metadata.nameservers"),
	},
	Holds: "all its records",
}

var records = &product.Kind{
	Name:     "dns_record",
	Doc:      "A record in a zone.",
	Service:  managed.DNS,
	Parent:   zones,
	ParentID: "zone_id",
	Path:     "/records",
	API:      managed.Collection{Noun: "DNS record", OwnID: true, Update: managed.PutProperties, Batched: true},
	Fields: kit.Fields{
		"name":     product.Needed("The name within the zone, or the empty string for its top.").Same(sameLabel).Once(),
		"type":     product.Word("The type, such as `A` or `MX`.").Required(),
		"content":  product.Needed("The value.").Same(tfkit.SameIP),
		"ttl":      kit.Prop(tfkit.Int("For how many seconds it may be cached.").OptionalComputed()).Usually(3600),
		"priority": kit.Prop(tfkit.Int("The priority of an MX, SRV or URI record.").Optional()),
		"enabled":  product.Switch("Whether it is served.").Usually(true),
		"fqdn":     product.Shown("The whole name.", "metadata.fqdn"),
	},
	Amend:   amendRecord,
	Respell: respellRecord,
	Export:  exportRecord,
	BuiltIn: func(record cloud.Props) bool {
		return record["type"] == "SOA" || record["type"] == "NS" && sameLabel(record.String("name"), "")
	},
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, "."), strings.TrimSuffix(b, "."))
}

func sameLabel(a, b string) bool {
	return strings.EqualFold(strings.TrimPrefix(a, "@"), strings.TrimPrefix(b, "@"))
}

func isOfType(record tfkit.Object, types ...string) bool {
	return slices.Contains(types, strings.ToUpper(kit.TextAt(record, "type")))
}

func hasPriority(record tfkit.Object) bool { return isOfType(record, "MX", "SRV", "URI") }

func amendRecord(change *tfkit.Change, p cloud.Props) error {
	if p["type"] = strings.ToUpper(change.String("type")); hasPriority(change.Object) {
		p["priority"] = change.Int("priority") // Also 0, since the API needs one.
	}
	return nil
}

// respellRecord keeps what the API ignores or rewrites, depending on the record's type.
func respellRecord(read, known tfkit.Object) tfkit.Object {
	kept := tfkit.Object{}
	if !hasPriority(read) && known.Known("priority") {
		kept["priority"] = known.Get("priority")
	}
	live, own := kit.TextAt(read, "content"), known.String("content")
	if isOfType(read, "TXT") && strings.Trim(live, `"`) == strings.Trim(own, `"`) ||
		isOfType(read, "CNAME", "ALIAS", "MX", "NS", "SRV") && sameName(live, own) {
		kept["content"] = own
	}
	return kept
}

func exportRecord(_ context.Context, _ product.Place, draft *tfkit.Draft) error {
	draft.Name = cmp.Or(draft.String("fqdn"), draft.Name) + " " + draft.String("type")
	return nil
}

var reverseRecords = &product.Kind{
	Name:    "dns_reverse_record",
	Doc:     "The name that one of the contract's public addresses resolves to.",
	Service: managed.DNS,
	Path:    "/reverserecords",
	API: managed.Collection{
		Noun: "reverse record", Unique: true, OwnID: true, Stateless: true, Update: managed.PutProperties,
	},
	Key: "ip",
	Fields: kit.Fields{
		"name":        product.Needed("The host name.").Same(sameName),
		"ip":          product.Needed("The address.").Same(tfkit.SameIP),
		"description": kit.Text("What it is for."),
	},
}

func isAskedFor(config, record tfkit.Object) bool {
	named := product.Equal("name")
	if config.Bool("partial_match") {
		named = product.Containing("name")
	}
	isIts := func(ip string) bool { return tfkit.SameIP(ip, kit.TextAt(record, "ip")) }
	return named(config, record) && (!config.Has("ips") || slices.ContainsFunc(config.Strings("ips"), isIts))
}
