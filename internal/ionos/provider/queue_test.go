package provider_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// seat is one student's 15 resources.
func seat(n int) string {
	in := fmt.Sprintf("datacenter_id = @datacenter.s%d.id;", n)
	at := func(kind, label string) string { return fmt.Sprintf("%s.s%d%s", kind, n, label) }
	config := declare(at("datacenter", ""), fmt.Sprintf(`name = "seat-%d"; location = "de/fra"`,
		n)) + declare(at("ipblock", ""), `location = "de/fra"; size = 3`)
	for _, label := range []string{"a", "b", "c", "d", "e"} {
		config += declare(at("lan", label), in)
	}
	for _, label := range []string{"a", "b", "c", "d"} {
		config += declare(at("cube_server", label),
			strings.NewReplacer(inDC, in, "lan.lan", at("lan", label)).Replace(cube)+`volume { disk_type = "DAS" }`)
		config += declare(at("nic", label),
			in+"server_id = @"+at("cube_server", label)+".id; lan = @"+at("lan", "e")+".id")
	}
	return config
}

func TestThirtyStudentsMeetNoRateLimit_707(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		if b.Sim.Options().Strict && os.Getenv("SETTLE_TEST_FULL") == "" {
			b.T.Skip("set SETTLE_TEST_FULL")
		}
		var config string
		for n := range 30 {
			config += seat(n)
		}
		applied := b.Apply(config).Succeeds()
		planned := b.Settled(config)
		// A seat needs one read, of its whole data center.
		if len(planned.Requests) > 30+15 {
			b.T.Errorf("the plan took %d requests", len(planned.Requests))
		}
		for _, outcome := range []testbed.Outcome{applied, planned, b.Destroy()} {
			for _, request := range outcome.Requests {
				if request.Status == http.StatusTooManyRequests {
					b.T.Fatalf("%s %s got a 429", request.Method, request.Path)
				}
			}
		}
		// The order of the calls and the jitter of pauses move the count by a few percent.
		most := 1290
		if b.Sim.Options().Strict {
			most = 1900
		}
		if applied.Sends(450, testbed.Writes); len(applied.Requests) > most {
			b.T.Errorf("450 resources took %d requests, want at most %d", len(applied.Requests), most)
		}
	})
}

func stalledConfig() string {
	return datacenter + declare("datacenter.other", `name = "other"; location = "de/fra"`) + declare("lan.other",
		"datacenter_id = @datacenter.other.id") +
		declare("server.web", small+fromImage+disk+`timeouts { create = "10m" }`)
}

func TestAStalledQueueIsExplainedAndHoldsUpNoOther_707(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(datacenter)
		stall(b, "dc")
		byHand(b, "POST", dcPath+"/lans", "{}")
		b.Apply(stalledConfig()).Fails(`timed out after (9m\d+s|10m0s) waiting for request ` +
			`[0-9a-f-]{36} \(POST /datacenters/\S+/servers/\S+\), which is still QUEUED. ` +
			`Ahead of it in the queue of \S+: 1, starting with \S+ \(POST /lans, QUEUED\)`)
		b.Expect("ionoscloud_lan.other.id", "1")
		b.Expect("ionoscloud_server.web.id", wantObjects(b, "server", 1)[0].ID)
		stall(b)
		b.Converge(stalledConfig())
		wantObjects(b, "server", 1)
		wantObjects(b, "volume", 1)
		b.Destroy()
	})
}

func TestTheNextRunResumesARequestAndSendsNoSecond_707(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(datacenter)
		stall(b, "dc")
		ctx, cancel := context.WithCancel(context.Background())
		time.AfterFunc(5*time.Minute, cancel)
		b.ApplyUntil(ctx, stalledConfig()).Warns("still QUEUED")
		stall(b)
		b.Converge(stalledConfig()).Sends(0, testbed.Writes)
		b.Expect("ionoscloud_server.web.inline_volume_ids[0]", wantObjects(b, "volume", 1)[0].ID)

		stall(b, "dc")
		renamed := datacenter + declare("server.web",
			strings.Replace(small, "web", "renamed", 1)+fromImage+disk+`timeouts { update = "5m" }`)
		b.Apply(renamed).Fails("PATCH.*still QUEUED. Nothing is ahead of it")
		stall(b)
		b.Converge(renamed).Sends(0, testbed.Writes)
		b.Destroy()
	})
}

func TestOnlyTheUsersTimeoutEndsAWait_449(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(network)
		stall(b, "dc")
		time.AfterFunc(3*time.Hour, func() { stall(b) })
		b.Converge(network+declare("cube_server.c", cube+`volume { disk_type = "DAS" }; timeouts { create = "4h" }`)).
			Sends(1, testbed.Writes)
	})
}

func TestAFailedRequestIsTriedAgainAFewTimes_702_532(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		b.Converge(datacenter)
		config := datacenter + declare("vcpu_server.web", small+fromImage+disk)
		passing := faulted(b, "/servers", kernel.Fail, 2)
		passing.Converge(config).Sends(3, testbed.Writes)
		wantObjects(passing, "server", 1)

		lasting := faulted(b, "/servers", kernel.Fail, 100)
		lasting.Apply(config).Fails(`request [0-9a-f-]{36} .* is FAILED: \[VDC-5-0\].*attempt 4 of 4`).
			Sends(4, testbed.Writes)
		if held, _ := lasting.Holds("ionoscloud_vcpu_server.web"); held {
			b.T.Error("a server that was never made is in the state")
		}
		lasting.Destroy()
	})
}

func TestEqualCreatesWithLostAnswersEachGetTheirOwnObject(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		const block = `location = "de/fra"; size = 1`
		unmanaged := byHand(b, "POST", "/ipblocks", `{"properties":{"location":"de/fra","size":1}}`)["id"]
		b = faulted(b, "/ipblocks", kernel.LoseAnswer, 2)
		b.Converge(declare("ipblock.a", block)+declare("ipblock.b", block)+declare("ipblock.c", block)).
			Sends(3, testbed.Writes)
		b.Apply("").Succeeds()
		if left := wantObjects(b, "ipblock", 1)[0].ID; left != unmanaged {
			b.T.Errorf("the block that is left is %s, not the unmanaged one", left)
		}
	})
}

func TestALinkWhoseWaitMeetsAnOutageIsInTheState(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		base := network + declare("ipblock.b", `location = "de/fra"; size = 1`) + declare("server.web", small) +
			declare("nic.n", onWeb+"lan = @lan.lan.id; ips = @ipblock.b.ips")
		failover := declare("ipfailover.f", inDC+"lan_id = @lan.lan.id; nicuuid = @nic.n.id; ip = @ipblock.b.ips[0]")
		b.Converge(base)
		b.Before = func(request *http.Request) {
			if strings.HasSuffix(request.URL.Path, "/status") {
				setFaults(b, kernel.Faults{Refuse: 1})
			}
		}
		b.Apply(base + failover).Fails("has been failing")
		b.Before = nil
		setFaults(b, kernel.Faults{})
		b.Converge(base + failover)
		b.Destroy()
	})
}

func setFaults(b *testbed.Bed, faults kernel.Faults) {
	if err := b.Sim.SetFaults(faults); err != nil {
		b.T.Error(err)
	}
}
