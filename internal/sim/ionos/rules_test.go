package ionos

import (
	"strings"
	"testing"

	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

func TestRefusals(t *testing.T) {
	withRig(t, kernel.Options{RateLimit: kernel.RateLimitOff}, func(r *rig) {
		paths := r.tour()
		dc, block, server, nic, volume := paths[0], paths[1], paths[5], paths[6], paths[9]
		used := r.get(block).Child("properties").Strs("ips")[0]
		wrap := func(properties string) string { return `{"properties":{` + properties + `}}` }
		r.set(kernel.Conditions{Quotas: map[string]int{"ipblock": 1}})
		before := wire.Text(r.view().Objects)
		for _, c := range []struct {
			status                   int
			method, path, body, text string
		}{
			{422, "POST", "/datacenters", "{}", "'location' is required"},
			{422, "PATCH", dc, `{"location":"de/txl"}`, "not allowed in update"},
			{400, "PATCH", dc, `[`, "not a JSON object"},
			{422, "POST", dc + "/servers", strings.Replace(compositeServer, "1024", "1000", 1), "multiple of 256"},
			{
				422, "POST", dc + "/servers",
				strings.Replace(compositeServer, `"TCP"`, `"ANY","portRangeStart":1,"portRangeEnd":2`, 1),
				"protocol ANY",
			},
			{
				422, "POST", dc + "/servers",
				wrap(`"type":"CUBE","templateUuid":"` + cubeTemplates[0].id + `"`), "with its volume",
			},
			{422, "POST", server + "/suspend", "", "not available"},
			{422, "POST", server + "/nics", wrap(`"lan":1,"ips":["` + used + `"]`), "already in use"},
			{422, "PATCH", nic, `{"ips":["203.0.113.9"]}`, "not reserved"},
			{422, "PATCH", volume, `{"size":1}`, "only grow"},
			{422, "POST", dc + "/volumes", wrap(`"size":5,"imageAlias":"ubuntu:latest"`), "needs a password"},
			{422, "DELETE", block, "", "still in use"},
			{403, "DELETE", dc + "/lans/2", "", "delete-protected"},
			{422, "POST", "/ipblocks", wrap(`"location":"de/fra","size":1`), "limit exceeded"},
			{501, "POST", server + "/upgrade", "", "does not model"},
			{501, "GET", "/databases", "", "does not model"},
			{400, "GET", "/datacenters?depth=11", "", "depth"},
		} {
			if got := r.do(c.method, c.path, c.body); got.status != c.status || !strings.Contains(got.raw, c.text) {
				r.Errorf("%s %s %s: %d %s", c.method, c.path, c.body, got.status, got.raw)
			}
		}
		if wire.Text(r.view().Objects) != before {
			r.Error("a refused write had an effect")
		}
	})
}

func TestDepthAndPaging(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		dc := r.datacenter("a")
		server := r.settle("POST", dc+"/servers", compositeServer).at()
		for depth, want := range []struct{ nic, rule int }{{0, 0}, {3, 0}, {6, 0}, {6, 3}, {6, 5}} {
			var nic, rule props
			for _, nic = range r.get(
				server + "?depth=" + wire.Text(depth),
			).Child("entities").Child("nics").Children("items") {
				for _, rule = range nic.Child("entities").Child("firewallrules").Children("items") {
				}
			}
			if len(nic) != want.nic || len(rule) != want.rule {
				r.Errorf("at depth %d the NIC has %d keys and the rule %d", depth, len(nic), len(rule))
			}
		}
		r.make(dc+"/lans", `"name":"Second"`)
		if page := r.get(dc + "/lans?limit=1"); len(page.List("items")) != 1 || !page.Child("_links").Has("next") {
			r.Errorf("first page: %s", page.raw)
		}
		if found := r.get(dc + "/lans?filter.name=sec").Children("items"); len(found) != 1 ||
			found[0].Str("id") != "2" {
			r.Errorf("filtered: %v", found)
		}
	})
}

func TestWhatIsStoredIsNotTheEcho(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		nic := r.tour()[6]
		rule := r.settle("POST", nic+"/firewallrules", `{"properties":{"protocol":"TCP","sourceIp":"0.0.0.0/0"}}`)
		echo := rule.Child("properties")
		if echo.Str("sourceIp") != "0.0.0.0/0" || echo.Has("type") ||
			r.property(rule.at(), "sourceIp") != "0.0.0.0" || r.property(rule.at(), "type") != "INGRESS" {
			r.Errorf("echo %s, stored %s", rule.raw, r.get(rule.at()).raw)
		}
	})
}

func TestSwitchesFlipGuesses(t *testing.T) {
	for name, observe := range map[string]func(r *rig, dc string) any{
		hiddenUntilDone: func(r *rig, dc string) any {
			return r.do("GET", r.do("POST", dc+"/lans", "{}").at(), "").status
		},
		lanDeleteUnplugs: func(r *rig, dc string) any {
			r.settle("POST", dc+"/servers", compositeServer)
			return r.do("DELETE", dc+"/lans/1", "").status
		},
		lateRefusals: func(r *rig, dc string) any {
			return r.do("POST", dc+"/lans", `{"properties":{"pcc":"none"}}`).status
		},
		ssdIsPremium: func(r *rig, dc string) any {
			return r.property(r.make(dc+"/volumes", `"size":5,"type":"SSD","licenceType":"LINUX"`), "type")
		},
		terseLog: func(r *rig, _ string) any {
			return len(r.get("/requests?depth=1&filter.headers=rig").List("items"))
		},
		lowReadLimit: func(r *rig, dc string) any { return r.get(dc).header.Get("X-RateLimit-Burst") },
		backupUnitBusy: func(r *rig, _ string) any {
			return r.get(r.make("/backupunits", `"name":"a"`)).Child("metadata")["state"]
		},
		staleActive: func(r *rig, _ string) any {
			cluster := r.make("/k8s", `"name":"a"`)
			r.want(202, "PUT", cluster, `{"properties":{"name":"b"}}`)
			return r.get(cluster).Child("metadata")["state"]
		},
	} {
		var seen []any
		for _, on := range []bool{false, true} {
			withRig(t, kernel.Options{}, func(r *rig) {
				r.set(kernel.Conditions{Switches: map[string]bool{name: on}})
				seen = append(seen, observe(r, r.datacenter("a")))
			})
		}
		if seen[0] == seen[1] {
			t.Errorf("%s: %v either way", name, seen[0])
		}
	}
}

func TestTheContractShowsAQuotaOfZero(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		r.set(kernel.Conditions{Quotas: map[string]int{"nat_gateway": 0}})
		limits := r.get("/contracts").Children("items")[0].Child("properties").Child("resourceLimits")
		if limits["natGatewayLimitTotal"] != 0.0 || limits.Num("nlbLimitTotal") < 1000 {
			r.Errorf("the limits are %v", limits)
		}
	})
}
