//go:build unix

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/settle/settle/simtest"
)

const pollInterval = 50 * time.Millisecond

type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	var path string
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if found, err := exec.LookPath(name); err == nil {
			path = found
		}
	}
	if path == "" {
		t.Skip("there is no chromium on PATH")
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path),
		chromedp.WindowSize(1400, 900),
		chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	}
	for flag := range strings.FieldsSeq("headless hide-scrollbars disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync disable-dev-shm-usage") {
		options = append(options, chromedp.Flag(flag, true))
	}
	// Only loopback is needed, and that has no name.
	options = append(options, chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return browser{t, ctx}
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, actions...))
}

// shows waits for an expression to become true.
func (b browser) shows(expression string) {
	b.t.Helper()
	for ; ; time.Sleep(pollInterval) {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if err != nil {
			b.t.Fatalf("waiting for %s: %v", expression, err)
		}
		if holds {
			return
		}
	}
}

// photograph keeps the page in both schemes, if SETTLE_TEST_SCREENSHOTS names a directory.
func (b browser) photograph(name string) {
	b.t.Helper()
	for _, scheme := range []string{"dark", "light"} {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
		must(b.t, err)
		b.shows(
			fmt.Sprintf(`(parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128) === %t`,
				scheme == "dark"),
		)
		if dir := os.Getenv("SETTLE_TEST_SCREENSHOTS"); dir != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			must(b.t, err)
			must(b.t, os.WriteFile(filepath.Join(dir, name+"-"+scheme+".png"), picture, 0o644))
		}
	}
}

const (
	visibleCards = `[...document.querySelectorAll(".card:not([hidden]) b")].map((b) => b.textContent)`
	noMarkupRan  = `document.title.startsWith("Settle") && !document.querySelector("img")`
)

func TestDashboardFollowsAnApply(t *testing.T) {
	u := newUser(t)
	b := newBrowser(t)
	sim := u.cloud(simtest.Speed(1))
	b.do(chromedp.Navigate(sim.URL))
	b.shows(`document.body.innerText.includes("No project yet")`)

	u.copyIn("testdata/workloads/fleet")
	u.write("terraform.tfvars", "n = 4", "odd.tf", network("odd", markup))
	u.run("", "init").exits(0)
	apply := u.run("", "apply", "-auto-approve", "-parallelism=20")
	b.shows(`document.querySelector(".card.busy") && document.querySelector(".timeline .running")`)
	b.shows(`document.querySelector("meter").value < document.querySelector("meter").max`)

	// An opened card keeps its focus while the page changes around it.
	b.do(chromedp.Focus(chromedp.CSS(`summary[title^="firewall fleet"]`)), chromedp.KeyEvent("\r"))
	apply.until("it ended", func() bool {
		sim.Advance(pollInterval)
		return strings.Contains(apply.text(), "Apply complete")
	})
	b.shows(`document.querySelectorAll(".area .area .card.good").length === 4`)
	b.shows(`document.activeElement.parentElement.open && document.activeElement.title.startsWith("firewall")`)
	b.shows(fmt.Sprintf(`document.body.innerText.includes(%q) && `+noMarkupRan, markup))
	b.shows(`document.querySelector(".log:not(.events)").innerText.includes("/hcloud/v1/")`)
	b.photograph("apply")

	b.do(chromedp.Focus(chromedp.CSS(`[data-fault="refuse"] input`)), chromedp.KeyEvent(" "))
	b.shows(
		`fetch("/_settle/faults").then((r) => r.json()).then((f) => (window.seen = f)) && window.seen?.refuse === 0.05`)
	must(t, sim.SetFaults(simtest.Faults{Lag: 0.5}))
	b.shows(
		`[...document.querySelectorAll(".switch :checked")].map((box) => box.closest(".switch").dataset.fault).join() === "lag"`,
	)
}

func TestDashboardWithThreeHundredServers(t *testing.T) {
	u := newUser(t)
	b := newBrowser(t)
	sim := u.cloud()
	for pool := range 3 {
		post(t, sim, "/networks", fmt.Sprintf(`{"name": "pool-%d", "ip_range": "10.%[1]d.0.0/16",
		  "subnets": [{"type": "cloud", "network_zone": "eu-central", "ip_range": "10.%[1]d.1.0/24"}]}`, pool))
	}
	for _, network := range sim.Objects() {
		for i := 0; i < 100 && network.Kind == "network"; i++ {
			post(
				t,
				sim,
				"/servers",
				fmt.Sprintf(
					`{"name": "%s-%d", "server_type": "cx23", "image": "ubuntu-24.04", "location": "fsn1", "networks": [%s]}`,
					network.Name,
					i,
					network.ID,
				),
			)
		}
	}
	b.do(chromedp.Navigate(sim.URL))
	b.shows(visibleCards + `.length === 300 && document.documentElement.scrollWidth <= innerWidth`)
	b.photograph("300-servers")
	b.shows(`document.querySelector(".drawing").offsetHeight < 1200 && ` + visibleCards + `[10] === "pool-0-10"`)
	b.do(chromedp.SendKeys(chromedp.CSS("#filter"), "pool-2-42"))
	b.shows(visibleCards + `.join() === "pool-2-42"`)
}

func TestHTMLReportInABrowser(t *testing.T) {
	u := newUser(t)
	b := newBrowser(t)
	u.write("main.tf", providers+server("web")+network("odd", markup)+`output "ok_never" { value = false }`)
	u.check("--html", "report.html", ".").exits(1)
	b.do(chromedp.Navigate("file://" + filepath.Join(u.dir, "report.html")))
	b.shows(fmt.Sprintf(`document.body.innerText.includes(%q) && `+noMarkupRan, markup))
	b.shows(
		`document.querySelector(".finding").innerText.includes("ok_never") && document.querySelector(".timeline rect") && ` + visibleCards + `.includes("web")`,
	)
	b.photograph("report")
}
