//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/settle/settle/internal/hcltext"
)

func TestHTMLReportInABrowser(t *testing.T) {
	u := newUser(t)
	b := newBrowser(t)
	u.write("bad/main.tf", providers+network("odd", markup)+`output "ok_never" { value = false }`,
		"good/main.tf", providers+server("web"))
	u.check("--html", "report.html", "bad", "good").exits(1)
	b.do(chromedp.Navigate("file://" + filepath.Join(u.dir, "report.html")))
	b.shows(fmt.Sprintf(`document.body.innerText.includes(%q) && `+noMarkupRan, markup))
	b.reads(".summary", `^Runs: 1 passed, 1 failed, .* Findings: 1\. .* failed \S+ bad .*ok_never.* passed \S+ good`)
	b.reads(".finding", "ok_never")
	b.shows(`document.querySelector(".timeline rect") && ` + visibleCards + `.includes("web")`)

	// One server is deleted when it is replaced, and one in the destroy.
	b.shows(`!document.querySelector(".summary tr:last-child a").click()`)
	b.reads(".run:last-child .requests", "DELETE /hcloud/v1/servers/.* POST /hcloud/v1/servers .* DELETE /hcloud/v1/")
	b.photograph("report")
	b.fitsAPhone("report")
}

func TestRehearsalInABrowser(t *testing.T) {
	u := newUser(t)
	b := newBrowser(t)
	volume := fmt.Sprintf(`resource "hcloud_volume" "data" {
		for_each = toset([%s])
		name     = "a-long-name-${md5(each.key)}"
		size     = 10
		location = "fsn1"
	}`, hcltext.Quote(markup))
	u.write("before/main.tf", providers+volume, "after/main.tf", providers+network("odd", markup))
	u.rehearse("--base", "before", "--html", "report.html", "after").exits(0)
	b.do(chromedp.Navigate("file://" + filepath.Join(u.dir, "report.html")))
	b.reads(".verdict.risky", "^applies, with risks$")
	b.reads(".effects tr", `^data-loss volume "a-long-name.* hcloud_volume.data\["<img src=x onerror=`)
	b.shows(noMarkupRan)
	b.photograph("rehearsal")
	b.fitsAPhone("rehearsal")
}
