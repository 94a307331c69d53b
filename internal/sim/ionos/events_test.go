package ionos

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// causes makes a write, and compares its events but for the changes of settings. Ids and addresses are left out.
func (r *rig) causes(method, path, body, want string) {
	r.Helper()
	since, seq := r.sim.EventCount(), r.sim.Requests()+1
	r.settle(method, path, body)
	var got []string
	for _, e := range r.sim.Events(since) {
		if e.Cause.Request != seq || e.Cause.Target.ID == "" {
			r.Errorf("%s %s: %s has the cause %+v", method, path, e.Kind, e.Cause)
		}
		if strings.HasPrefix(string(e.Kind), "address") || strings.HasPrefix(string(e.Kind), "interface") {
			e.Detail = ""
		}
		if e.Kind != kernel.Changed {
			got = append(got, strings.TrimSpace(e.Name+" "+string(e.Kind)+" "+e.Detail))
		}
	}
	if got := strings.Join(got, "; "); got != want {
		r.Errorf("%s %s\n got: %s\nwant: %s", method, path, got, want)
	}
}

func TestEvents(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		dc := r.datacenter("dc")
		r.make(dc+"/lans", `"name":"public","public":true`)
		r.make(dc+"/lans", `"name":"private"`)
		server := r.make(dc+"/servers", `"name":"web","cores":2,"ram":1024`)
		r.causes("POST", server+"/nics", `{"properties":{"name":"out","lan":1}}`,
			"out created; web interface-gained; web address-gained; web ports-opened every port")
		out := r.get(server + "/nics").Children("items")[0].Str("id")
		r.causes("PATCH", server+"/nics/"+out, `{"firewallActive":true}`, "web ports-closed every port")
		r.causes("POST", server+"/nics/"+out+"/firewallrules",
			`{"properties":{"name":"ssh","protocol":"TCP","portRangeStart":22,"portRangeEnd":22}}`,
			"ssh created; web ports-opened tcp/22")
		in := r.make(server+"/nics", `"name":"in","lan":2,"ips":["10.0.0.2"]`)
		nlb := r.make(dc+"/networkloadbalancers", `"name":"nlb","listenerLan":1,"targetLan":2`)
		r.causes("POST", nlb+"/forwardingrules", `{"properties":{"name":"http",
			"listenerIp":"10.0.0.1","listenerPort":80,
			"algorithm":"RANDOM","protocol":"TCP","targets":[{"ip":"10.0.0.2","port":80,"weight":1}]}}`,
			"http created; nlb service-up port 80")
		r.causes("POST", server+"/labels", `{"properties":{"key":"a","value":"b"}}`, "")
		r.causes("POST", server+"/reboot", "", "web restarted")
		r.causes("PATCH", server, `{"cores":1}`, "web restarted")
		r.causes("POST", server+"/stop", "", "web stopped; nlb service-down port 80")
		r.causes(
			"POST", server+"/start", "", "web started; web address-lost; web address-gained; nlb service-up port 80",
		)
		r.causes("DELETE", in, "", "in deleted; web interface-lost; web address-lost; nlb service-down port 80")

		volume := r.make(dc+"/volumes", `"name":"data","size":1,"licenceType":"OTHER"`)
		snapshot := r.make(volume+"/create-snapshot", `"name":"copy","secAuthProtection":true`)
		r.causes("POST", volume+"/restore-snapshot", `{"properties":{"snapshotId":"`+idOf(snapshot)+`"}}`,
			"data rebuilt; data data-lost rebuilt")
		r.causes("PATCH", snapshot, `{"secAuthProtection":false}`, "copy protection-lifted")
		r.causes("DELETE", volume, "", "data data-lost deleted; data deleted")
	})
}

func TestQueuedWorkKeepsItsOwnCause(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		dc := r.datacenter("dc")
		since, first := r.sim.EventCount(), r.sim.Requests()+1
		r.want(202, "POST", dc+"/lans", `{"properties":{}}`)
		r.want(202, "POST", dc+"/lans", `{"properties":{}}`)
		time.Sleep(time.Hour)
		events := r.sim.Events(since)
		causes := lists.Each(events, func(e kernel.Event) uint64 { return e.Cause.Request })
		if !slices.Equal(causes, []uint64{first, first + 1}) || events[1].Cause.Target != events[1].Object {
			t.Errorf("the events are %+v", events)
		}
	})
}

// auditedWorld compares what is observed bit by bit with a look at a whole copy.
type auditedWorld struct {
	*world
	t     *testing.T
	known map[kernel.Ref]string
}

type audited struct {
	Cloud
	t *testing.T
}

func (a audited) NewWorld() kernel.World {
	return &auditedWorld{a.Cloud.NewWorld().(*world), a.t, map[kernel.Ref]string{}}
}

func remember(known map[kernel.Ref]string, seen []kernel.Observation) map[kernel.Ref]string {
	for _, o := range seen {
		if known[o.Of] = kernel.JSON(o.Facts); len(o.Facts) == 0 {
			delete(known, o.Of)
		}
	}
	return known
}

func (w *auditedWorld) ObserveTouched(env *kernel.Env) []kernel.Observation {
	seen, copied := w.world.ObserveTouched(env), &world{}
	if len(seen) == 0 {
		return nil
	}
	if err := json.Unmarshal([]byte(kernel.JSON(w.world)), copied); err != nil {
		w.t.Fatal(err)
	}
	if diff := cmp.Diff(
		remember(map[kernel.Ref]string{}, copied.ObserveAll(env)), remember(w.known, seen),
	); diff != "" {
		w.t.Fatalf("after %+v, a change went unobserved:\n%s", env.Cause(), diff)
	}
	return seen
}

func TestNoChangeOfTheTourGoesUnobserved(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		r.sim, _ = kernel.New(kernel.Options{}, audited{t: r.T}) // The options are valid.
		for _, path := range slices.Backward(r.tour()) {
			r.settle("DELETE", path, "")
		}
		if r.sim.EventCount() < 60 {
			t.Errorf("the tour gave only %d events", r.sim.EventCount())
		}
	})
}
