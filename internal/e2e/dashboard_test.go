//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/simtest"
)

func serverBody(name, networks string) string {
	return fmt.Sprintf(`{"name": %q, "server_type": "cx23", "image": "ubuntu-24.04", "location": "fsn1",
		"networks": [%s]}`, name, networks)
}

func idNamed(sim *simtest.Sim, kind, name string) string {
	return lists.First(sim.Objects(), func(o simtest.Object) bool { return o.Kind == kind && o.Name == name }).ID
}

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
	b.shows(`fetch("/_settle/faults").then((r) => r.json()).then((f) => (window.seen = f)) &&
		window.seen?.refuse === 0.05`)
	must(t, sim.SetFaults(simtest.Faults{Lag: 0.5}))
	b.shows(`[...document.querySelectorAll(".switch :checked")]
		.map((box) => box.closest(".switch").dataset.fault).join() === "lag"`)
	b.fitsAPhone("apply")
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
			post(t, sim, "/servers", serverBody(fmt.Sprint(network.Name, "-", i), network.ID))
		}
	}
	b.do(chromedp.Navigate(sim.URL))
	b.shows(visibleCards + `.length === 300 && document.documentElement.scrollWidth <= innerWidth`)
	b.photograph("300-servers")
	b.shows(`document.querySelector(".drawing").offsetHeight < 1200 && ` + visibleCards + `[10] === "pool-0-10"`)
	b.do(chromedp.SendKeys(chromedp.CSS("#filter"), "pool-2-42"))
	b.shows(visibleCards + `.join() === "pool-2-42"`)
}

func TestTheEmptyDashboardGivesCommandsThatFillIt(t *testing.T) {
	u := newUser(t)
	b := newBrowser(t)
	sim := simtest.New(t)
	b.do(chromedp.Navigate(sim.URL))
	b.photograph("empty")
	b.shows(`(navigator.clipboard.writeText = async (text) => (window.copied ??= []).push(text))`)
	b.shows(`[...document.querySelectorAll(".recipe button")].map((button) => button.click())`)
	b.fitsAPhone("empty")
	copied, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string]("window.copied"))
	if must(t, err); len(copied) != 3 {
		t.Fatalf("the buttons copied %q", copied)
	}
	u.start("sh", "-ec", copied[0]+copied[1]).exits(0)
	b.shows(visibleCards + `.includes("web") && !document.querySelector(".welcome")`)
	b.reads(".area h3", "^datacenter demo$")

	// The function stands for the programs on a user's PATH, and answers the question.
	u.installsFrom(t.TempDir())
	programs := fmt.Sprintf("settle() { echo yes | %q run -- %q \"$4\"; }\n", binary, u.engine.Path)
	must(t, os.CopyFS(filepath.Join(u.dir, "examples"), os.DirFS(filepath.Join(repository, "examples"))))
	u.start("sh", "-ec", programs+copied[2]).exits(0, "Apply complete")
	b.reads(".area h3", "^network ")
}

func TestDashboardShowsEachQueueAndWhatWaitsBehindWhat(t *testing.T) {
	newUser(t)
	b := newBrowser(t)
	sim := simtest.New(t, simtest.Speed(1))
	create := func(path, properties string) {
		send(t, http.MethodPost, sim.IonosEndpoint+path, sim.Token, `{"properties": {`+properties+`}}`)
	}
	names := []string{"student-1", "student-2", "student-3"}
	for _, name := range names {
		create("/datacenters", fmt.Sprintf(`"name": %q, "location": "de/fra"`, name))
	}
	sim.Advance(time.Hour)
	sim.Objects() // The data centers are finished before one stalls.
	must(t, sim.SetConditions(simtest.Conditions{Stalled: []string{"student-2"}}))
	for _, name := range names {
		create("/datacenters/"+idNamed(sim, "datacenter", name)+"/lans", `"name": "lab"`)
		create("/datacenters/"+idNamed(sim, "datacenter", name)+"/servers", `"name": "jump", "cores": 1, "ram": 1024`)
	}
	sim.Advance(time.Hour)
	b.do(chromedp.Navigate(sim.URL))
	b.reads(".lane:first-child",
		"^Queue of student-2 2 queued create LAN lab queued create server jump waits behind create LAN lab queued")
	b.reads(".lane", "^Queue of student-3 idle create server jump")
	b.reads(".events tr", "LAN lab in student-3 · created")
	b.photograph("queues")

	b.enters("#filter", "student-1")
	b.counts(".lane", 1)
	b.counts(".drawing > .area:not([hidden])", 1)
	b.shows(visibleCards + `.join() === "jump"`)

	b.enters("#filter", "")
	send(t, http.MethodDelete, sim.IonosEndpoint+"/datacenters/"+idNamed(sim, "datacenter", "student-3"), sim.Token, "")
	sim.Advance(time.Hour)
	b.reads(".lane", "^Queue of student-3 idle delete datacenter student-3 .* create server jump")
	b.fitsAPhone("queues")
}

func TestDashboardSearchesTheWholeTrace(t *testing.T) {
	newUser(t)
	b := newBrowser(t)
	sim := simtest.New(t)
	post(t, sim, "/servers", serverBody("early", ""))
	must(t, sim.SetFaults(simtest.Faults{Lose: 1}))
	for i := range 7 {
		body := fmt.Sprintf(`{"name": "group-%d", "type": "spread"}`, i)
		if trySend(http.MethodPost, sim.HcloudEndpoint+"/placement_groups", sim.Token, body) == nil {
			t.Fatal("an answer arrived")
		}
	}
	for range 150 {
		send(t, http.MethodGet, sim.HcloudEndpoint+"/locations", sim.Token, "")
	}
	b.do(chromedp.Navigate(sim.URL))
	b.reads(".requests h2", "158 in all, 7 faulted; the latest 100 shown")
	b.counts(".requests tr.bad", 0)

	b.enters("#only", "faulted")
	b.counts(".requests tbody tr", 7)
	b.reads(".requests tr.bad", "201 lost POST /hcloud/v1/placement_groups lose.*: the cloud answered, but")
	b.photograph("faulted")

	b.enters("#only", "")
	for text, want := range map[string]int{"PLACEMENT_groups": 7, "early": 1, "locations": 150} {
		b.enters("#filter", text)
		b.counts(".requests tbody tr", want)
	}
}

func TestDashboardKeepsCardsOpenAndNamesKnown(t *testing.T) {
	newUser(t)
	b := newBrowser(t)
	sim := simtest.New(t)
	post(t, sim, "/networks", `{"name": "private", "ip_range": "10.0.0.0/16",
		"subnets": [{"type": "cloud", "network_zone": "eu-central", "ip_range": "10.0.1.0/24"}]}`)
	post(t, sim, "/servers", serverBody("web", ""))
	server := "/servers/" + idNamed(sim, "server", "web")
	b.do(chromedp.Navigate(sim.URL))
	b.do(chromedp.Focus(chromedp.CSS(`summary[title^="server web"]`)), chromedp.KeyEvent("\r"))
	b.counts(".outside .card[open]", 1)

	post(t, sim, server+"/actions/attach_to_network", `{"network": `+idNamed(sim, "network", "private")+`}`)
	b.counts(".area .area .card[open] summary:focus", 1)
	b.reads(".lane tr", "^attach to network private · server web")

	send(t, http.MethodDelete, sim.HcloudEndpoint+server, sim.Token, "")
	send(t, http.MethodDelete, sim.HcloudEndpoint+"/networks/"+idNamed(sim, "network", "private"), sim.Token, "")
	b.counts(".area", 0)
	b.reads(".lane", "^delete server web .* attach to network private · server web .* create server web")
}

func TestDashboardTellsAHangAStopAndARestart(t *testing.T) {
	newUser(t)
	b := newBrowser(t)
	// One address leads to each of these in turn.
	var current atomic.Pointer[http.HandlerFunc]
	serve := func(handler http.HandlerFunc) { current.Store(&handler) }
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		current.Load().ServeHTTP(w, r)
	}))
	defer front.Close()
	start := func(options ...simtest.Option) {
		target, err := url.Parse(simtest.New(t, options...).URL)
		must(t, err)
		serve(httputil.NewSingleHostReverseProxy(target).ServeHTTP)
	}
	start(simtest.Seed(1), simtest.Speed(1))
	b.do(chromedp.Navigate(front.URL))
	b.reads("header", "seed 1 · speed 1 live")

	hang := make(chan struct{})
	serve(func(http.ResponseWriter, *http.Request) { <-hang; panic(http.ErrAbortHandler) })
	func() {
		defer close(hang)
		b.reads(".stale #status", "does not answer")
	}()
	b.reads(".stale #status", "has stopped")

	start(simtest.Seed(2), simtest.Speed(5))
	b.reads("body:not(.stale) header", "seed 2 · speed 5 live")
}

func TestDashboardShowsManagedProductsAndBuckets(t *testing.T) {
	u := newUser(t)
	b := newBrowser(t)
	for recording, card := range map[string]string{
		"ionoscloud-services": `^books PostgreSQL cluster · available 192.168.9.10 .* PostgreSQL database`,
		"ionoscloud-buckets":  `^plain S3 bucket \d S3 object`,
	} {
		stored, err := os.ReadFile(filepath.Join(repository, "internal/takeover/testdata", recording, kernel.DataFile))
		must(t, err)
		u.write(filepath.Join(recording, kernel.DataFile), string(stored))
		b.do(chromedp.Navigate(u.settle("sim", "--listen", "127.0.0.1:0", "--data", recording).url()))
		b.reads(".card summary", card)
		b.fitsAPhone(recording)
	}
}
