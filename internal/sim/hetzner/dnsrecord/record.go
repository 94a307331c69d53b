// Package dnsrecord reads DNS records and zone files as Hetzner's API does. It knows no zone of a project.
package dnsrecord

import (
	"regexp"
	"strings"
	"sync"

	"github.com/miekg/dns"

	"github.com/settle/settle/internal/lists"
)

// Record is one value of an RRSet.
type Record struct {
	Value   string `json:"value"`
	Comment string `json:"comment"`
}

// Values lists the records without their comments.
func Values(records []Record) []string {
	return lists.Each(records, func(r Record) string { return r.Value })
}

// Set is the records of one name and type.
type Set struct {
	Name, Type string
	// TTL is nil for the zone's.
	TTL     *int
	Records []Record
}

// Types are those that the API takes [spec].
var Types = []string{
	"A", "AAAA", "CAA", "CNAME", "DS", "HINFO", "HTTPS", "MX", "NS", "PTR", "RP", "SOA", "SRV", "SVCB", "TLSA", "TXT",
}

// A TXT value is a row of quoted strings of at most 255 characters [live]. It is slow to compile.
var quotedStrings = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^("(\\[0-9]{3}|\\.|[^"\\]){0,255}" *)+$`)
})

// FitsType reports whether a value is valid for a type of record.
func FitsType(recordType, value string) bool {
	if recordType == "TXT" {
		return quotedStrings().MatchString(value)
	}
	if strings.TrimSpace(value) == "" || strings.ContainsAny(value, "\r\n") {
		return false
	}
	_, err := dns.NewRR("name. 60 IN " + recordType + " " + value)
	return err == nil
}
