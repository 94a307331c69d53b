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
	for flag := range strings.FieldsSeq(`headless hide-scrollbars disable-gpu disable-quic no-first-run
		disable-background-networking disable-component-update disable-sync disable-dev-shm-usage`) {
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

// reads waits for an element whose text matches a pattern. Runs of white space count as one space.
func (b browser) reads(selector, pattern string) {
	b.t.Helper()
	b.shows(fmt.Sprintf(`[...document.querySelectorAll(%q)].some((element) =>
		new RegExp(%q).test(element.innerText.replace(/\s+/g, " ").trim()))`, selector, pattern))
}

func (b browser) counts(selector string, want int) {
	b.t.Helper()
	b.shows(fmt.Sprintf(`document.querySelectorAll(%q).length === %d`, selector, want))
}

// enters gives a field or a menu a value, as the user would.
func (b browser) enters(selector, value string) {
	b.t.Helper()
	b.shows(fmt.Sprintf(`((field) => {
		field.value = %q;
		return ["input", "change"].every((kind) => field.dispatchEvent(new Event(kind)));
	})(document.querySelector(%q))`, value, selector))
}

// fitsAPhone opens all that can be opened, and wants nothing to stick out of a narrow window or scroll sideways.
func (b browser) fitsAPhone(name string) {
	b.t.Helper()
	const width = 375
	_, err := chromedp.Call(b.ctx, emulation.SetDeviceMetricsOverride,
		emulation.SetDeviceMetricsOverrideParams{Width: width, Height: 800, DeviceScaleFactor: 1})
	must(b.t, err)
	b.shows(fmt.Sprintf(`[...document.querySelectorAll("details")].every((d) => (d.open = true)) && innerWidth === %d`,
		width))
	b.photograph(name + "-phone")
	wide, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`[...document.querySelectorAll("html, .panel, .scroll")]
		.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.tagName + " " + e.className).join()`))
	if must(b.t, err); wide != "" {
		b.t.Errorf("too wide for %d px: %s", width, wide)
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
