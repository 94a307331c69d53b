package hetzner

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

func TestTheTourHoldsInEveryMode(t *testing.T) {
	for name, options := range map[string]kernel.Options{
		"strict":      {Strict: true},
		"stored":      {DataDir: t.TempDir()},
		"instant":     {Speed: kernel.Instant},
		"spring 2026": {APIDate: day(2026, time.April, 1)},
	} {
		t.Run(name, func(t *testing.T) { simulate(t, options, tour) })
	}
}

// restarting is the API with its world stored and read back before every request.
type restarting struct {
	Cloud
	t *testing.T
	// stored collects the types of the effects that were under way.
	stored map[reflect.Type]bool
}

type restartingWorld struct {
	*world
	cloud restarting
}

func (r restarting) NewWorld() kernel.World { return &restartingWorld{&world{}, r} }

func (w *restartingWorld) Serve(env *kernel.Env, req *kernel.Request) kernel.Response {
	response := w.world.Serve(env, req)
	if !req.IsWrite() {
		return response
	}
	var queue struct{ Events []struct{ Effect event } }
	if err := json.Unmarshal(must(json.Marshal(&w.Queue)), &queue); err != nil {
		w.cloud.t.Fatal(err)
	}
	for _, pending := range queue.Events {
		w.cloud.stored[reflect.TypeOf(pending.Effect.effect)] = true
	}
	before := must(json.Marshal(w.world))
	w.world = &world{}
	if err := json.Unmarshal(before, w.world); err != nil {
		w.cloud.t.Fatal(err)
	}
	if after := must(json.Marshal(w.world)); string(after) != string(before) {
		w.cloud.t.Fatalf("the stored form is not stable after %s", req.Path)
	}
	return response
}

func TestSameSeedSameAnswersAcrossRestarts(t *testing.T) {
	transcript := func(cloud kernel.Cloud, seed uint64) (lines []string) {
		// With every action late, even the quick ones are stored while under way.
		simulateOn(t, cloud, kernel.Options{Seed: seed, Faults: kernel.Faults{Lag: 1, Stall: 0.5}}, func(p *project) {
			tour(p)
			lines = p.transcript
		})
		return lines
	}
	restarted := restarting{New("/v1"), t, map[reflect.Type]bool{}}
	plain := transcript(New("/v1"), 1)
	if diff := cmp.Diff(plain, transcript(restarted, 1)); diff != "" {
		t.Errorf("restarts changed the answers:\n%.2000s", diff)
	}
	if slices.Equal(plain, transcript(New("/v1"), 2)) {
		t.Error("another seed gave the same answers")
	}
	for name, sample := range effectTypes {
		// The tour makes no request while a guest halts.
		if name != "halt_guest" && !restarted.stored[reflect.TypeOf(sample)] {
			t.Errorf("the effect %s was never stored", name)
		}
	}
}

// chosen is a view without what the cloud picked.
func chosen(view kernel.View) []string {
	return slices.Sorted(slices.Values(lists.Each(view.Objects, func(o kernel.Object) string {
		return kernel.JSON([]any{o.Kind, o.Name, o.Status, o.Labels, o.Settings})
	})))
}

func TestAFailedActionHasNoEffect(t *testing.T) {
	var wanted []string
	simulate(t, kernel.Options{Seed: 1}, func(p *project) {
		build(p)
		wanted = chosen(p.view())
	})
	simulate(t, kernel.Options{Seed: 2}, func(p *project) {
		struck := 0
		p.around = func(request string, send func() answer) answer {
			before := p.view().Objects
			p.inject = kernel.Fail
			a := send()
			if len(p.sim.Trace(p.sim.Requests() - 1)[0].Faults) == 0 {
				if len(a.actionIDs()) > 0 && a.at("action.command") != "delete_server" {
					t.Errorf("%s cannot be made to fail", request)
				}
				return a
			}
			struck++
			p.rest()
			p.get("/actions/"+a.actionIDs()[0]).is("action.status", "error").is("action.error.code", "action_failed")
			if diff := cmp.Diff(before, p.view().Objects); diff != "" {
				t.Errorf("%s failed, yet changed the cloud:\n%s", request, diff)
			}
			return send()
		}
		build(p)
		if diff := cmp.Diff(wanted, chosen(p.view())); diff != "" {
			t.Errorf("the same requests led to other settings:\n%s", diff)
		}
		readAll(p)
		dismantle(p)
		if struck < 100 {
			t.Errorf("only %d requests were struck", struck)
		}
	})
}

func TestLagAndStall(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		p.add("v", `POST /volumes {"name":"v","size":10,"location":"fsn1"}`)
		p.inject = kernel.Lag
		p.await(p.begin(`POST /volumes/<v>/actions/resize {"size":20}`)).is("action.status", "success")
		p.get("/volumes/<v>").is("volume.size", "10")
		p.rest()
		p.get("/volumes/<v>").is("volume.size", "20")

		p.inject = kernel.Stall
		stalled := p.begin(`POST /volumes/<v>/actions/resize {"size":30}`)
		time.Sleep(30 * time.Second)
		p.get("/volumes/<v>/actions?status=running").is("actions.*.command", "resize_volume")
		p.await(stalled).is("action.status", "success")
	})
}

func TestTheViewShowsLinksAndJobsButNoSecret(t *testing.T) {
	simulate(t, kernel.Options{}, func(p *project) {
		build(p)
		p.begin("POST /servers/<servers>/actions/poweroff")
		p.begin("POST /servers/<servers>/actions/poweron")
		view := p.view()
		shown := kernel.JSON(view)
		for _, secret := range []string{"secret-word", boxPassword, "PRIVATE KEY", strings.Fields(publicKey(1))[1]} {
			if strings.Contains(shown, secret) {
				t.Errorf("the view shows %q", secret)
			}
		}
		known := lists.Each(view.Objects, func(o kernel.Object) kernel.Ref {
			return kernel.Ref{Kind: o.Kind, ID: o.ID}
		})
		for _, o := range view.Objects {
			if !lists.ContainsAll(known, o.Links) || o.Parent != nil && !slices.Contains(known, *o.Parent) {
				t.Errorf("%s %s points to nothing: %v %v", o.Kind, o.Name, o.Links, o.Parent)
			}
		}
		if data := lists.First(
			view.Objects, func(o kernel.Object) bool { return o.Name == "data" },
		); len(data.Links) != 1 || data.Settings["server"] != "web" {
			t.Errorf("the volume is shown as %v", data)
		}
		last := lists.Each(view.Jobs[len(view.Jobs)-3:], func(job kernel.Job) string { return job.Status })
		if !slices.Equal(last, []string{"done", "running", "queued"}) {
			t.Errorf("the last jobs are %v", last)
		}
	})
}
