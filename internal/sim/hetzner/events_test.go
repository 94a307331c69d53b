package hetzner

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// causes makes a write, and compares the events of named objects, leaving out those of the given kinds.
func (p *project) causes(request, want string, ignored ...kernel.EventKind) []kernel.Event {
	p.t.Helper()
	since, seq := p.sim.EventCount(), p.sim.Requests()+1
	p.do(request)
	var got []string
	events := p.sim.Events(since)
	for _, e := range events {
		if e.Cause.Request != seq || e.Cause.Target.ID == "0" || e.Time.Before(e.Cause.Time) {
			p.t.Errorf("%s: %s has the cause %+v", request, e.Kind, e.Cause)
		}
		if e.Name != "" && !slices.Contains(ignored, e.Kind) {
			got = append(got, strings.TrimSpace(e.Name+" "+string(e.Kind)+" "+e.Detail))
		}
	}
	if got := strings.Join(got, "; "); got != p.fill(want) {
		p.t.Errorf("%s\n got: %s\nwant: %s", request, got, p.fill(want))
	}
	return events
}

func TestEventsOfAServer(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		made := p.causes(newServer("web", `"public_net":{"enable_ipv6":false}`),
			"web created; web address-gained 198.18.0.1; web ports-opened every port; web started")
		p.names["s"] = made[0].Object.ID
		if ip := made[2]; ip.Object.Kind != "primary_ip" || ip.Cause.Target != made[0].Object || !made[1].Public {
			t.Errorf("the creation gave %+v", made)
		}
		p.add("n", newNetwork("n", "10.0.1.0/24"))
		const act = "POST /servers/<s>/actions/"
		p.causes(`PUT /servers/<s> {"labels":{"a":"b"}}`, "web changed labels")
		p.causes(act+"reboot", "web restarted")
		p.causes(act+"shutdown", "web stopped")
		p.causes(act+`change_type {"server_type":"cpx32"}`, "web changed server_type; web started")
		p.causes(act+`rebuild {"image":"debian-12"}`,
			"web stopped; web changed image; web rebuilt; web data-lost rebuilt; web started")
		p.causes(act+`attach_to_network {"network":<n>}`,
			"web interface-gained network 10.0.0.0/16; web address-gained 10.0.1.1", kernel.Changed)
		p.causes("DELETE /networks/<n>", "web interface-lost network 10.0.0.0/16; web address-lost 10.0.1.1; "+
			"10.0.1.0/24 deleted; n deleted", kernel.Changed)
		p.causes(act+`change_protection {"delete":true,"rebuild":true}`, "web changed protected")
		p.causes(act+`change_protection {"delete":false,"rebuild":false}`, "web protection-lifted", kernel.Changed)
		p.add("v", `POST /volumes {"name":"v","size":10,"server":<s>}`)
		p.causes("DELETE /servers/<s>", "web stopped; web address-lost 198.18.0.1; web ports-closed every port; "+
			"web data-lost deleted; web deleted; v changed server")
		p.causes("DELETE /volumes/<v>", "v data-lost deleted; v deleted")
	})
}

func TestEventsOfFirewallsAndLoadBalancers(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		rule := func(port, source string) string {
			return `{"direction":"in","protocol":"tcp","port":"` + port + `","source_ips":["` + source + `"]}`
		}
		const selector = `{"type":"label_selector","label_selector":{"selector":"web"}}`
		p.add("s", newServer("web"))
		p.add("f", `POST /firewalls {"name":"f","rules":[`+rule("22", "0.0.0.0/0")+`],"apply_to":[`+selector+`]}`)
		p.add("b", `POST /load_balancers {"name":"b","load_balancer_type":"lb11","location":"fsn1",
			"services":[{"protocol":"http"}],"targets":[`+selector+`]}`)
		p.causes(`PUT /servers/<s> {"labels":{"web":""}}`, "web selected load balancer <b>; b service-up port 80; "+
			"web ports-closed tcp/1-21, tcp/23-65535, udp/1-65535; web selected firewall <f>", kernel.Changed)
		p.causes(`POST /firewalls/<f>/actions/set_rules {"rules":[`+rule("20-25", "::/0")+`,`+rule(
			"80", "10.0.0.0/8",
		)+`]}`,
			"web ports-opened tcp/20-21, tcp/23-25; f changed rules")
		p.causes("POST /servers/<s>/actions/poweroff", "web stopped; b service-down port 80")
		p.causes("POST /servers/<s>/actions/poweron", "web started; b service-up port 80")
		p.causes("POST /load_balancers/<b>/actions/remove_target "+selector,
			"web deselected load balancer <b>; b changed targets; b service-down port 80")
		p.causes(`POST /firewalls/<f>/actions/remove_from_resources {"remove_from":[`+selector+`]}`,
			"f changed label_selectors; web ports-opened every port; web deselected firewall <f>")
	})
}

// auditedWorld compares what is observed bit by bit with a look at a whole copy.
type auditedWorld struct {
	*world
	t     testing.TB
	known map[kernel.Ref]string
}

type audited struct {
	Cloud
	t testing.TB
}

func (a audited) NewWorld() kernel.World {
	return &auditedWorld{&world{}, a.t, map[kernel.Ref]string{}}
}

func remember(known map[kernel.Ref]string, seen []kernel.Observation) map[kernel.Ref]string {
	for _, o := range seen {
		known[o.Of] = kernel.JSON(lists.Each(o.Facts, func(f kernel.Facts) kernel.Facts { f.Wipes = 0; return f }))
		if len(o.Facts) == 0 {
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
	if err := json.Unmarshal(must(json.Marshal(w.world)), copied); err != nil {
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
	simulateOn(t, audited{New("/v1"), t}, kernel.Options{}, func(p *project) {
		tour(p)
		events, known := p.sim.Events(0), map[kernel.Ref]bool{}
		for _, e := range events {
			known[e.Object] = true
		}
		for _, e := range events {
			if !known[e.Cause.Target] {
				t.Errorf("%s of %v is put down to %+v", e.Kind, e.Object, e.Cause)
			}
		}
		if shown := kernel.JSON(events); strings.Contains(shown, "secret-word") ||
			strings.Contains(shown, boxPassword) {
			t.Error("an event shows a secret")
		}
	})
}

func TestAWriteObservesNoMoreInALargerProject(t *testing.T) {
	observed := func(size int) (count int) {
		simulateOn(t, counting{New("/v1"), &count}, kernel.Options{Speed: kernel.Instant}, func(p *project) {
			const selector = `{"type":"label_selector","label_selector":{"selector":"web"}}`
			p.unchecked = true
			p.add("n", newNetwork("n", "10.0.1.0/24"))
			p.begin(`POST /firewalls {"name":"f","apply_to":[` + selector + `]}`)
			p.begin(
				`POST /load_balancers {"name":"b","load_balancer_type":"lb11",
					"location":"fsn1","targets":[` + selector + `]}`,
			)
			for i := range size {
				count = 0
				p.begin(newServer("s"+text(i), `"labels":{"web":""},"networks":[<n>]`)).save("s", "server.id")
			}
			p.begin("DELETE /servers/<s>")
		})
		return count
	}
	if few, many := observed(2), observed(30); few != many || few == 0 {
		t.Errorf("one server more took %d observations beside 1, and %d beside 29", few, many)
	}
}

type counting struct {
	Cloud
	count *int
}

type countingWorld struct {
	*world
	count *int
}

func (c counting) NewWorld() kernel.World { return countingWorld{&world{}, c.count} }

func (w countingWorld) ObserveTouched(env *kernel.Env) []kernel.Observation {
	seen := w.world.ObserveTouched(env)
	*w.count += len(seen)
	return seen
}
