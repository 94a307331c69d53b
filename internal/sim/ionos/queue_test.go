package ionos

import (
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

func TestEachDatacenterHasItsOwnQueue(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		a, b := r.datacenter("a"), r.datacenter("b")
		slow := r.want(202, "POST", a+"/servers", compositeServer)
		behind, elsewhere := r.want(202, "POST", a+"/lans", "{}"), r.want(202, "POST", b+"/lans", "{}")
		time.Sleep(10 * time.Second)
		got := []string{
			r.statusOf(slow), r.statusOf(behind), r.statusOf(elsewhere), r.get(a).Child("metadata").Str("state"),
		}
		if diff := cmp.Diff([]string{"RUNNING", "QUEUED", "DONE", "BUSY"}, got); diff != "" {
			r.Error(diff)
		}
	})
}

func TestAStalledQueueMovesWhenReleased(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		r.set(kernel.Conditions{Stalled: []string{"a"}})
		held := r.want(202, "POST", r.datacenter("a")+"/lans", "{}")
		r.make(r.datacenter("b")+"/lans", "")
		if status := r.statusOf(held); status != statusQueued {
			r.Fatalf("a stalled request is %s", status)
		}
		r.set(kernel.Conditions{})
		time.Sleep(time.Minute)
		if status := r.statusOf(held); status != statusDone {
			r.Fatalf("a released request is %s", status)
		}
	})
}

func TestFaults(t *testing.T) {
	var next kernel.Fault
	inject := func(req *kernel.Request) (fault kernel.Fault) {
		if req.IsWrite() {
			fault, next = next, kernel.NoFault
		}
		return fault
	}
	withRig(t, kernel.Options{Inject: inject}, func(r *rig) {
		dc := r.datacenter("a")
		next = kernel.Fail
		failed := r.want(202, "POST", dc+"/servers", compositeServer)
		time.Sleep(time.Minute)
		if status, objects := r.statusOf(failed), r.view().Objects; status != statusFailed || len(objects) != 1 {
			r.Errorf("a failed create is %s and leaves %v", status, objects)
		}
		next = kernel.Lag
		late := r.want(202, "POST", dc+"/lans", "{}")
		for r.statusOf(late) != statusDone {
			time.Sleep(time.Second)
		}
		r.want(404, "GET", late.at(), "")
		time.Sleep(mostLag)
		r.get(late.at())
	})
}

func TestTheLogFindsALostCreateAndHidesSecrets(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		dc := r.datacenter("a")
		since := url.QueryEscape(r.sim.Now().Format(time.DateTime))
		server := r.settle("POST", dc+"/servers", compositeServer)
		r.make(dc+"/lans", "")
		log := r.get(
			"/requests?depth=2&filter.method=post&filter.url=servers&filter.headers=rig&filter.createdAfter=" + since,
		)
		items := log.Children("items")
		if len(items) != 1 {
			r.Fatalf("found %d requests", len(items))
		}
		targets := items[0].Child("metadata").Child("requestStatus").Child("metadata").Children("targets")
		if len(targets) != 4 || targets[0].Child("target").Str("id") != server.Str("id") {
			r.Errorf("targets are %v", targets)
		}
		if all := log.raw + wire.Text(r.view()) + r.get(dc+"?depth=10").raw; strings.Contains(all, "Hunter2") {
			r.Error("a password can be read")
		}
	})
}

func TestRateLimit(t *testing.T) {
	withRig(t, kernel.Options{RateLimit: 3}, func(r *rig) {
		for range 3 {
			r.want(202, "POST", "/pccs", "{}")
		}
		refused := r.want(429, "POST", "/pccs", "{}").header
		if refused.Get("Retry-After") != "1" || refused.Get("X-RateLimit-Limit") != "120" ||
			refused.Get("X-RateLimit-Remaining") != "0" {
			r.Errorf("headers: %v", refused)
		}
		if made := r.get("/pccs").List("items"); len(made) != 3 {
			r.Errorf("%d objects exist", len(made))
		}
	})
}

func toured(t *testing.T, seed uint64) (answers []string, settings []map[string]string) {
	withRig(t, kernel.Options{Seed: seed, Strict: true}, func(r *rig) {
		r.tour()
		answers = lists.Each(r.seen, func(got reply) string { return got.raw })
		settings = lists.Each(r.view().Objects, func(o kernel.Object) map[string]string { return o.Settings })
	})
	return answers, settings
}

func TestSeeds(t *testing.T) {
	answers, settings := toured(t, 1)
	again, _ := toured(t, 1)
	others, otherSettings := toured(t, 2)
	if diff := cmp.Diff(answers, again); diff != "" {
		t.Errorf("one seed gives different answers: %s", diff)
	}
	if cmp.Equal(answers, others) {
		t.Error("two seeds give the same answers")
	}
	if diff := cmp.Diff(settings, otherSettings); diff != "" {
		t.Errorf("settings depend on the seed: %s", diff)
	}
}

func TestAStoredWorldGoesOn(t *testing.T) {
	options := kernel.Options{DataDir: t.TempDir()}
	withRig(t, options, func(r *rig) {
		dc := r.tour()[0]
		before := r.get(dc + "/servers?depth=5").raw
		pending := r.want(202, "POST", dc+"/lans", "{}")
		if err := r.sim.Close(); err != nil {
			r.Fatal(err)
		}
		r.start(options)
		time.Sleep(time.Minute)
		if diff := cmp.Diff(before, r.get(dc+"/servers?depth=5").raw); diff != "" || r.statusOf(pending) != statusDone {
			r.Errorf("after a restart the request is %s and servers differ by %q", r.statusOf(pending), diff)
		}
	})
}

// A cluster's maintenance window is drawn when its work ends, which only a read notices.
func TestWhatAReadSawSurvivesAKill(t *testing.T) {
	options, killed := kernel.Options{DataDir: t.TempDir()}, t.TempDir()
	withRig(t, options, func(r *rig) {
		pending := r.want(202, "POST", "/k8s", `{"properties":{"name":"a"}}`).at()
		r.get(pending)
		time.Sleep(time.Hour)
		before := r.get(pending).raw
		if err := errors.Join(os.CopyFS(killed, os.DirFS(options.DataDir)), r.sim.Close()); err != nil {
			r.Fatal(err)
		}
		r.start(kernel.Options{DataDir: killed})
		if after := r.get(pending).raw; after != before {
			r.Errorf("before the kill: %s\nafter it: %s", before, after)
		}
	})
}
