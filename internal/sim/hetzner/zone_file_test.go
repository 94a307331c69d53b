package hetzner

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
)

var zoneHead = strings.ReplaceAll(standardRecords, `\n`, "\n")

func loadZone(text string) (*zone, error) {
	env := &kernel.Env{Rand: rand.New(rand.NewPCG(1, 1)), Conditions: kernel.Conditions{Switches: map[string]bool{
		strictRewrite: false,
	}}}
	z := &zone{base: base{Name: "example.org"}, Mode: "primary", TTL: 3600}
	return z, z.load(&call{world: &world{}, env: env}, text, false)
}

func TestAZoneFileAsPeopleSaveIt(t *testing.T) {
	clean := "$ORIGIN example.org.\n$TTL 300\n" + zoneHead +
		"www IN A 192.0.2.1\nwww IN A 192.0.2.2\nt 60 IN TXT \"a;b\" \"c\"\n"
	messy := "\ufeff$origin Example.org.\n$TTL 5m\n" + zoneHead +
		"WWW.example.org. in a 192.0.2.1 ; first\n\t A 192.0.2.2\nt IN 60 TXT ( \"a;b\"\n \"c\" )"
	want, got := must(loadZone(clean)).file(), must(loadZone(strings.ReplaceAll(messy, "\n", "\r\n"))).file()
	if got != want || !strings.Contains(got, "$TTL\t300\n") ||
		!strings.Contains(got, "t\t60\tIN\tTXT\t\"a;b\" \"c\"\n") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

var badZoneLines = []string{
	"$ORIGIN example.net.", "$INCLUDE other.zone", "$TTL 5", "$GENERATE 1-6000 h$ A 192.0.2.1", "a CH A 192.0.2.1",
	"example.net. A 192.0.2.1", "a A nonsense", "a NAPTR 1 1 \"\" \"\" \"\" .", "@ CNAME example.net.", "a TXT \"open",
}

func TestBadZoneFiles(t *testing.T) {
	for _, line := range badZoneLines {
		if _, err := loadZone(zoneHead + line); err == nil {
			t.Errorf("%q was accepted", line)
		}
	}
}

// FuzzZoneFile holds that whatever is imported exports to a file that imports to the same zone.
func FuzzZoneFile(f *testing.F) {
	for _, line := range append(
		[]string{"a MX 10 mx", "*.b 60 TXT \"x\\\"y\"", "_s._tcp SRV 1 2 3 t.", "@ CAA 0 issue \"ca.example\""},
		badZoneLines...,
	) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, lines string) {
		z, err := loadZone(zoneHead + lines)
		if err != nil {
			return
		}
		if again, err := loadZone(z.file()); err != nil || again.file() != z.file() {
			t.Errorf("the export of %q does not come back: %v\n%s", lines, err, z.file())
		}
	})
}
