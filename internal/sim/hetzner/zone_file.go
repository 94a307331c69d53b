package hetzner

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/dnsrecord"
)

// load fills an empty zone from a file, with the SOA and NS records if asked.
func (z *zone) load(c *call, text string, addStandard bool) error {
	sets, ttl, err := dnsrecord.ParseFile(text, z.Name, z.TTL)
	if err := cmp.Or(err, checkTTL(&ttl)); err != nil {
		return err
	}
	z.TTL = ttl
	return z.fill(c, lists.Each(sets, func(s dnsrecord.Set) rrsetBody {
		return rrsetBody{Name: s.Name, Type: s.Type, TTL: s.TTL, Records: s.Records}
	}), addStandard)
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
