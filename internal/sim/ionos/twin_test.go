package ionos

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
)

// source reads the rig, and passes its answers through pairs of a pattern and its replacement.
func (r *rig) source(pairs ...string) twin.Fetch {
	return func(_ context.Context, path string) ([]byte, int, error) {
		if strings.HasPrefix(path, "https://") { // The other APIs have tests of their own.
			return nil, twin.NoLogin, nil
		}
		got := r.do("GET", path, "")
		for i := 0; i < len(pairs); i += 2 {
			got.raw = regexp.MustCompile(pairs[i]).ReplaceAllString(got.raw, pairs[i+1])
		}
		return []byte(got.raw), got.status, nil
	}
}

// twinOf surveys a source. Capture and twin both go through their stored forms.
func (r *rig) twinOf(get twin.Fetch) (*rig, []string) {
	r.Helper()
	taken, err := Survey(r.Context(), twin.Source{Get: get, Knows: func(string) bool { return true }})
	var capture kernel.Capture
	if err := errors.Join(err, json.Unmarshal([]byte(kernel.JSON(taken)), &capture)); err != nil {
		r.Fatal(err)
	}
	copied := &rig{T: r.T}
	copied.start(r.sim.Options())
	notes, err := copied.sim.Load(kernel.ProjectID("test"), "ionos", &capture)
	if err == nil {
		copied.sim, err = copied.sim.Fork(r.sim.Options())
	}
	if err != nil {
		r.Fatal(err)
	}
	return copied, notes
}

func (r *rig) readsLike(source twin.Fetch, paths []string) {
	r.Helper()
	for _, path := range slices.Concat(paths, strings.Fields(`/datacenters /ipblocks /snapshots /pccs /k8s /um/users
		/um/groups /um/resources /backupunits /targetgroups /labels /images
		/templates /locations /contracts /k8s/versions`)) {
		var want, got any
		raw, _, _ := source(r.Context(), path+"?depth=5")
		if err := errors.Join(
			json.Unmarshal(raw, &want), json.Unmarshal([]byte(r.get(path+"?depth=5").raw), &got),
		); err != nil {
			r.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			r.Errorf("GET %s (-source +twin):\n%.3000s", path, diff)
		}
	}
}

func TestATwinAnswersAsItsSourceAndTakesWrites(t *testing.T) {
	withRig(t, kernel.Options{Seed: 1}, func(r *rig) {
		paths := r.tour()
		copied, notes := r.twinOf(r.source())
		if len(notes) != 1 || !strings.Contains(notes[0], "kubeconfig") || copied.sim.EventCount() > 0 {
			t.Errorf("loading gave the notes %q and %d events", notes, copied.sim.EventCount())
		}
		copied.readsLike(r.source(), paths)

		// With the same seed, the twin would pick just what its source did.
		copied.settle("DELETE", "/backupunits/"+idOf(paths[len(paths)-1]), "")
		dc := copied.datacenter("new")
		copied.make("/ipblocks", `"location":"de/fra","size":8`)
		copied.make(dc+"/lans", `"public":true,"ipv6CidrBlock":"AUTO"`)
		copied.settle("POST", dc+"/servers", compositeServer)
		var picked []string
		for _, o := range copied.view().Objects {
			if picked = append(picked, o.ID); o.Kind == "ipblock" || o.Name == "eth" {
				picked = append(picked, o.Addresses...)
			}
		}
		if slices.Sort(picked); len(slices.Compact(slices.Clone(picked))) < len(picked) {
			t.Errorf("a new id or address repeats a loaded one: %v", picked)
		}
		copied.settle(
			"DELETE",
			paths[slices.IndexFunc(paths, func(p string) bool { return strings.Contains(p, "/nodepools/") })], "",
		)
		copied.settle("DELETE", paths[0], "")
		copied.want(404, "GET", paths[5], "")
	})
}

func TestATwinTakesOverWhatTheSimulatorDoesNotKnow(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		paths := r.tour()
		source := r.source(
			`gb/lhr`, "aq/pol", `INTEL_SKYLAKE`, "RISC_V", `owner@example`, "admin@example", `10\.7\.`, "10.99.",
			`"vmState"`, `"turbo":true,"vmState"`, `"HDD"`, `"TAPE"`,
			`1\.31\.3`, "1.99.1", `"AVAILABLE"`, `"PONDERING"`)
		copied, notes := r.twinOf(source)
		copied.readsLike(source, paths)
		for _, want := range []string{`server "web" was PONDERING`, `the field "turbo" of a server`} {
			if !strings.Contains(strings.Join(notes, "\n"), want) {
				t.Errorf("%q is not among the notes %q", want, notes)
			}
		}
		lan, server := paths[4], paths[5]
		copied.settle("PATCH", server, `{"name":"renamed","cpuFamily":"RISC_V","turbo":true}`)
		if got := copied.get(server); got.Child("metadata").Str("state") != "AVAILABLE" ||
			!got.Child("properties").Is("turbo") {
			t.Errorf("after a write, the server reads %s", got.raw)
		}
		copied.settle("PATCH", lan, `{"name":"renamed"}`)
		if block := copied.property(lan, "ipv4CidrBlock"); block != "10.99.4.0/23" {
			t.Errorf("a new name moved the LAN to %s", block)
		}
		dc := copied.make("/datacenters", `"location":"aq/pol"`)
		if family := copied.property(
			copied.make(dc+"/servers", `"cores":1,"ram":1024`), "cpuFamily",
		); family != "RISC_V" {
			t.Errorf("a new server has the family %s", family)
		}
		copied.make(dc+"/volumes", `"size":1,"type":"TAPE","licenceType":"OTHER"`)
		copied.want(422, "POST", dc+"/volumes", `{"properties":{"size":1,"type":"VINYL","licenceType":"OTHER"}}`)
	})
}

func TestASurveyNamesWhatItCannotReadAndKeepsNoSecret(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		paths := r.tour()
		key := r.property(
			lists.First(paths, func(p string) bool { return strings.Contains(p, "/s3keys/") }), "secretKey",
		)
		capture, err := Survey(r.Context(), twin.Source{Get: r.source(`"userData":null`, `"userData":"c2VjcmV0"`)})
		if kept := kernel.JSON(capture); err != nil || strings.Contains(kept, key) ||
			strings.Contains(kept, "c2VjcmV0") {
			t.Errorf("the capture holds a secret, or failed: %v", err)
		}
		for _, path := range []string{
			"/um/users", "/ipblocks", "/images", "/locations", "/datacenters/*/volumes", "/datacenters/*/lans",
		} {
			r.set(kernel.Conditions{Broken: map[string]kernel.Breakage{Prefix + path: "403"}})
			copied, notes := r.twinOf(r.source())
			if !strings.Contains(notes[0], idOf(path)+" could not be read (403") {
				t.Errorf("without %s, the notes are %q", path, notes)
			}
			copied.get("/datacenters?depth=6")
			copied.view()
		}
		_ = r.sim.SetAccess(kernel.ProjectID("test"), kernel.AccessNone)
		if _, err := Survey(r.Context(), twin.Source{Get: r.source()}); !errors.Is(err, twin.ErrUnauthorized) {
			t.Errorf("a wrong token gave %v", err)
		}
	})
}

func TestASurveyReadsEveryPage(t *testing.T) {
	withRig(t, kernel.Options{Speed: kernel.Instant}, func(r *rig) {
		for range 101 {
			r.want(202, "POST", "/ipblocks", `{"properties":{"location":"de/fra","size":1}}`)
		}
		copied, _ := r.twinOf(r.source())
		if objects := copied.view().Objects; len(objects) != 101 || !objects[0].Unpriced() {
			t.Errorf("the twin has %d blocks, of which the first is %+v", len(objects), objects[0])
		}
	})
}
