package provider_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// These tests hold the provider to an API that is not quite the simulator's.

func TestOnlyANeededRouteCanFailARun(t *testing.T) {
	t.Parallel()
	needed := []string{
		// An object by its id.
		`/(hcloud|hetzner)/v1/[a-z_]+/\*\?`, `/hetzner/v1/storage_boxes/\*/[a-z]+/\*\?`,
		`/hcloud/v1/zones/[^/]+/rrsets/[^/]+/[^/]+\?`,
	}
	s := samples(t).Managed(t)
	testbed.TestBrokenRoutes(t, "hcloud", kernel.Options{Seed: 5}, needed, s.Whole(false), s.Whole(true))
}

func TestQuirks(t *testing.T) { samples(t).TestQuirks(t) }

func TestQuirksLeaveThePlanEmpty(t *testing.T) {
	t.Parallel()
	s := samples(t)
	testbed.Run(t, "hcloud", kernel.Options{Seed: 1, Faults: kernel.Faults{Quirk: 1}}, func(b *testbed.Bed) {
		for _, config := range []string{s.Whole(false), s.Whole(true)} {
			warnings := strings.Join(b.Converge(config).Warnings, "\n")
			if strings.Contains(warnings, "reads back different") || strings.Contains(warnings, "does not show") {
				t.Error(warnings)
			}
		}
	})
}

func TestARefreshReadsByIDWhenListsFail(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		b.Converge(fleet(5))
		b.Settled(fleet(5)).Sends(1, `GET .*/servers$`)
		for _, breakage := range kernel.Breakages {
			planned := b.Broken(api+"/servers?page&per_page", breakage).
				Settled(fleet(5)).Sends(5, `GET .*/servers/\d+$`)
			expect(b, "at most three tries", planned.Count(`GET .*/servers$`) <= 3, true)
		}
	})
}

func TestActionsAreFollowedByIDWhenBatchesFail(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		for _, breakage := range kernel.Breakages {
			applied := b.Broken(api+"/actions?id", breakage).Converge(fleet(3))
			batches := applied.Count(`GET .*/v1/actions$`)
			if batches > 3 || applied.Count(`GET .*/v1/actions/\d+`) == 0 {
				t.Errorf("%s: %d batches were tried, or no action was read by its id", breakage, batches)
			}
		}
	})
}

func TestWorkOfUnknownFateIsJudgedByItsObject(t *testing.T) {
	t.Parallel()
	config := lan + server("s", "backups = true") + attachment("s") + volume("v", "server_id = hcloud_server.s.id")
	run(t, func(b *testbed.Bed) {
		for _, breakage := range kernel.Breakages {
			blind := b.Fork(b.Sim.Options())
			broken := map[string]kernel.Breakage{api + "/actions": breakage, api + "/actions/*": breakage}
			if err := blind.Sim.SetConditions(kernel.Conditions{Broken: broken}); err != nil {
				t.Fatal(err)
			}
			blind.Converge(config).Sends(1, "POST .*/servers$").Sends(1, "POST .*/volumes$").Sends(1, "enable_backup")
			blind.Expect("hcloud_server.s.status", "running")
			blind.Destroy()
		}
	})
}

func TestALostAnswerNeedsNoListOfActions(t *testing.T) {
	t.Parallel()
	testbed.Run(t, "hcloud", strike(kernel.LoseAnswer, http.MethodPost, "/servers", 1), func(b *testbed.Bed) {
		b = b.Broken(api+"/*/actions", "403")
		b.Converge(server("s")).Sends(1, "POST .*/servers$")
		expect(b, "status", status(b), "running")
	})
}

func TestAPlanWithNoCatalogueStillChecksByName(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		b.Converge(server("s"))
		b = b.Broken(api+"/server_types?page&per_page", "504")
		b.Plan(server("s", `server_type = "cx22"`)).Fails(`server type "cx22" was not found`)
		b.Plan(server("s", `server_type = "cax11"`)).Does("hcloud_server.s", "replace")
	})
}

// rewriting changes the provider's requests, as an API that stores values in its own form would.
func rewriting(from, to string) func(*http.Request) {
	return func(request *http.Request) {
		body, _ := io.ReadAll(request.Body) // It is in memory.
		request.Body = io.NopCloser(strings.NewReader(strings.ReplaceAll(string(body), from, to)))
	}
}

func TestAValueThatTheAPIStoresDifferentlyTaintsNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ config, address, attribute, from, to string }{
		"sent with the object": {server("s", `labels = { a = "mine" }`), "hcloud_server.s", "labels", "mine", "theirs"},
		"sent in an action": {
			firewall("f", rule(`description = "mine"`)), "hcloud_firewall.f", "rule", "mine", "theirs",
		},
	} {
		t.Run(name, func(t *testing.T) {
			// So few quirks are none, but they let the bed take a difference as a warning.
			testbed.Run(t, "hcloud", kernel.Options{Faults: kernel.Faults{Quirk: 1e-9}}, func(b *testbed.Bed) {
				b.Before = rewriting(c.from, c.to)
				b.Apply(c.config).Succeeds().Warns(c.attribute + " is .*theirs.*, not .*mine")
				b.Apply(c.config).Does(c.address, "update").Warns(c.attribute + " is .*theirs")
			})
		})
	}
}

func TestOurOwnTestsRefuseADifference(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		b.Before = rewriting("mine", "theirs")
		b.Apply(firewall("f", `labels = { a = "mine" }`)).Fails("reads back different")
	})
}

func TestAFailingManagedCertificateIsOrderedOnce(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		began := time.Now()
		b.Apply(withName("managed_certificate", "c", nil, `domain_names = ["example.org"]`)).
			Fails("could not be issued.*dns_zone_not_found").Sends(1, testbed.Writes)
		expect(b, "a prompt end", time.Since(began) < 3*time.Minute, true)
		b.Destroy()
	})
}

// The specification gives both settings a default, which the API may apply to an update that leaves them out.
func TestACertificateSwapRestatesRedirectAndStickySessions(t *testing.T) {
	t.Parallel()
	config := func(content string) string {
		return certificate("c", content) + balancer("lb") + service(`protocol = "https"`, block("http",
			"certificates = [hcloud_uploaded_certificate.c.id]", "redirect_http = true", "sticky_sessions = true"))
	}
	run(t, func(b *testbed.Bed) {
		b.Converge(config("old.example.org"))
		var updates []string
		b.Before = func(request *http.Request) {
			if strings.HasSuffix(request.URL.Path, "update_service") {
				body, _ := request.GetBody() // It is in memory.
				content, _ := io.ReadAll(body)
				updates = append(updates, string(content))
			}
		}
		b.Converge(config("new.example.org"))
		expect(b, "updates", len(updates), 1)
		for _, setting := range []string{`"redirect_http":true`, `"sticky_sessions":true`} {
			expect(b, setting+" in "+updates[0], strings.Contains(updates[0], setting), true)
		}
	})
}

func TestAWildcardRecordIsAddressedAsHetznersClientsDo(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		wildcards := 0
		b.Before = func(request *http.Request) {
			wildcards += strings.Count(request.URL.EscapedPath(), "/*.dev/A")
			if strings.Contains(request.URL.EscapedPath(), "%") {
				t.Errorf("%s is escaped", request.URL.EscapedPath())
			}
		}
		b.Converge(resource("zone", "z", `name = "settle-tests.org"`, `mode = "primary"`) + resource("zone_rrset", "r",
			"zone = hcloud_zone.z.name", `name = "*.dev"`, `type = "A"`, `records = [{ value = "192.0.2.1" }]`))
		b.Destroy()
		expect(b, "the wildcard was in a path", wildcards > 0, true)
	})
}

func TestACatalogueEntryMayBeNamedByItsID(t *testing.T) {
	t.Parallel()
	const password = `password = "Sample-only-1234"`
	config := func(form string) string {
		place := fmt.Sprintf("location = data.hcloud_location.l.%s", form)
		return `data "hcloud_location" "l" { name = "hel1" }
			data "hcloud_server_type" "t" { name = "cx23" }
			data "hcloud_load_balancer_type" "t" { name = "lb11" }
			data "hcloud_storage_box_type" "t" { name = "bx11" }
			` + server("s", place, "server_type = data.hcloud_server_type.t."+form) +
			volume("v", place) + primaryIP("ip", place) +
			balancer("lb", place, "load_balancer_type = data.hcloud_load_balancer_type.t."+form) +
			resource("floating_ip", "f", `type = "ipv4"`, "home_"+place) +
			withName("storage_box", "b", nil, password, place,
				"storage_box_type = data.hcloud_storage_box_type.t."+form)
	}
	for _, forms := range [][2]string{{"id", "name"}, {"name", "id"}} {
		run(t, func(b *testbed.Bed) {
			b.Converge(config(forms[0]))
			b.Expect("hcloud_volume.v.location", b.Value("data.hcloud_location.l."+forms[0]))
			b.Settled(config(forms[1]))
		})
	}
}

func TestAPlanThatCannotCompareANameWithAnIDReplacesNothing(t *testing.T) {
	t.Parallel()
	run(t, func(b *testbed.Bed) {
		b.Converge(volume("v", `location = "fsn1"`))
		byID := volume("v", `location = "1"`)
		b = b.Broken(api+"/locations", "504")
		b.Before = func(request *http.Request) {
			request.URL.Path = strings.Replace(request.URL.Path, "/locations/1", "/locations", 1)
		}
		b.Plan(byID).Fails("Cannot compare a name with an id")
		b.Before = nil
		b.Settled(byID)
	})
}
