package rehearse

import (
	"fmt"
	"strings"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
)

func TestAHundredLikeServersTakeOneLine(t *testing.T) {
	report := &Report{Applies: true, Converges: true, Changes: []Change{{}}}
	for i := range 100 {
		report.Effects = append(report.Effects, Effect{
			Kind:    Downtime,
			Object:  fmt.Sprintf("server %q", fmt.Sprint("web-", i)),
			Address: fmt.Sprintf("hcloud_server.web[%d]", i),
			Seconds: new(float64(i)),
			Detail:  "is off",
			noun:    "server",
			gist:    "is off",
		})
	}
	const want = `  downtime        server "web-0" and 99 more like it: is off for about 99 s (hcloud_server.web)` +
		"\n"
	if text := report.Text(); !strings.HasSuffix(text, "\n\n"+want) {
		t.Errorf("got:\n%s", text)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "<img src=x> | [a](https://example.com) @all\n# `b`"
	report := &Report{
		Errors:  []Error{{Message: name}},
		Effects: []Effect{{Kind: DataLoss, Object: name, Address: name}},
	}
	var page strings.Builder
	if err := report.WriteHTML(&page); err != nil || strings.Contains(page.String(), "<img") {
		t.Errorf("%v:\n%s", err, &page)
	}
	for _, markup := range []string{"<img", "> | ", "[a](", "https://", "@all", "\n# ", " `b"} {
		if text := report.Markdown(); strings.Contains(text, markup) {
			t.Errorf("%q is markup in:\n%s", markup, text)
		}
	}
}

func TestWhatHasNoPriceIsNeverZero(t *testing.T) {
	unpriced := Moment{Projects: []kernel.Project{{Clouds: map[string]kernel.View{
		"ionos": {Objects: []kernel.Object{{Kind: "server", Name: "a"}, {Kind: "lan", Free: true}}},
	}}}}
	const want = `Monthly cost: not known. There is no price for server "a".`
	if cost := costOf(Moment{}, unpriced); cost.After != nil || cost.words() != want {
		t.Errorf("got %q", cost.words())
	}
}
