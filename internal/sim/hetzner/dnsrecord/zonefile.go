package dnsrecord

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/miekg/dns"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

// zoneFileRecords bounds the work that one file can cause.
const zoneFileRecords = 5000

var (
	originDirective = regexp.MustCompile(`(?im)^\$ORIGIN[ \t]+(\S+)`)
	ttlDirective    = regexp.MustCompile(`(?im)^\$TTL[ \t]+\S+`)
)

func badZoneFile(reason string) error { return refuse.InvalidField(reason, "zonefile") }

// ParseFile reads BIND's format and drops the comments. A $TTL becomes the zone's [spec].
func ParseFile(text, name string, ttl int) ([]Set, int, error) {
	text, origin := strings.TrimPrefix(text, "\ufeff")+"\n", name+"."
	for _, m := range originDirective.FindAllStringSubmatch(text, -1) {
		if !strings.EqualFold(m[1], origin) {
			return nil, 0, badZoneFile("$ORIGIN must be " + origin) // [spec]
		}
	}
	if directive := ttlDirective.FindString(text); directive != "" {
		if probe, err := dns.NewRR(directive + "\nname. IN A 192.0.2.1"); err == nil && probe != nil {
			ttl = int(probe.Header().Ttl)
		}
	}
	parser := dns.NewZoneParser(strings.NewReader(text), origin, "")
	parser.SetDefaultTTL(uint32(ttl))
	var sets []Set
	index, count := map[string]int{}, 0
	for rr, more := parser.Next(); more; rr, more = parser.Next() {
		header := rr.Header()
		owner, inside := strings.CutSuffix("."+strings.ToLower(header.Name), "."+origin)
		if count++; count > zoneFileRecords {
			return nil, 0, badZoneFile(fmt.Sprintf("The simulator reads at most %d records.", zoneFileRecords))
		}
		if !inside || header.Class != dns.ClassINET {
			return nil, 0, badZoneFile(header.Name + " must be of class IN and within the zone") // [spec]
		}
		s := Set{Name: strings.TrimPrefix(owner, "."), Type: dns.Type(header.Rrtype).String()}
		if s.Name == "" {
			s.Name = "@"
		}
		if int(header.Ttl) != ttl {
			s.TTL = new(int(header.Ttl))
		}
		key := s.Name + "/" + s.Type
		if _, known := index[key]; !known {
			index[key], sets = len(sets), append(sets, s)
		}
		value := strings.TrimPrefix(rr.String(), header.String())
		sets[index[key]].Records = append(sets[index[key]].Records, Record{Value: value})
	}
	if err := parser.Err(); err != nil {
		return nil, 0, badZoneFile(err.Error())
	}
	return sets, ttl, nil
}
