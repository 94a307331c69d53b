package hetzner

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/miekg/dns"
)

// zoneFileRecords bounds the work that one file can cause.
const zoneFileRecords = 5000

var (
	originDirective = regexp.MustCompile(`(?im)^\$ORIGIN[ \t]+(\S+)`)
	ttlDirective    = regexp.MustCompile(`(?im)^\$TTL[ \t]+\S+`)
)

func badZoneFile(reason string) error { return invalidField(reason, "zonefile") }

// parseZoneFile reads BIND's format and drops the comments. A $TTL becomes the zone's [spec].
func parseZoneFile(text, name string, ttl int) ([]rrsetBody, int, error) {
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
	var sets []rrsetBody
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
		s := rrsetBody{Name: strings.TrimPrefix(owner, "."), Type: dns.Type(header.Rrtype).String()}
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
		sets[index[key]].Records = append(sets[index[key]].Records, record{Value: strings.TrimPrefix(rr.String(), header.String())})
	}
	if err := parser.Err(); err != nil {
		return nil, 0, badZoneFile(err.Error())
	}
	return sets, ttl, checkTTL(&ttl)
}

// load fills an empty zone from a file, with the SOA and NS records if asked.
func (z *zone) load(c *call, text string, addStandard bool) error {
	sets, ttl, err := parseZoneFile(text, z.Name, z.TTL)
	if err != nil {
		return err
	}
	z.TTL = ttl
	return z.fill(c, sets, addStandard)
}

func (z *zone) file() string {
	var out strings.Builder
	fmt.Fprintf(&out, "$ORIGIN\t%s.\n$TTL\t%d\n", z.Name, z.TTL)
	for _, s := range z.RRSets {
		out.WriteString("\n")
		ttl := ""
		if s.TTL != nil {
			ttl = text(*s.TTL) + "\t"
		}
		for _, r := range s.Records {
			fmt.Fprintf(&out, "%s\t%sIN\t%s\t%s", s.Name, ttl, s.Type, r.Value)
			if r.Comment != "" {
				out.WriteString(" ; " + strings.Join(strings.Fields(r.Comment), " "))
			}
			out.WriteString("\n")
		}
	}
	return out.String()
}
