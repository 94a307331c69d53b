package products_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
)

// source reads the rig, and passes its answers through pairs of a pattern and its replacement.
func (r *rig) source(pairs ...string) twin.Fetch {
	turn := make(chan bool, 1) // Waiting for a mutex would stop the fake clock.
	return func(_ context.Context, path string) ([]byte, int, error) {
		turn <- true
		defer func() { <-turn }()
		switch host, isURL := strings.CutPrefix(path, "https:/"); {
		case strings.Contains(host, ".ionoscloud.com"):
			return nil, twin.NoLogin, nil
		case isURL:
			path = strings.TrimPrefix(host, "/api.ionos.com")
		default:
			path = ionos.Prefix + path
		}
		got := r.do("GET", path, "")
		for i := 0; i < len(pairs); i += 2 {
			got.raw = regexp.MustCompile(pairs[i]).ReplaceAllString(got.raw, pairs[i+1])
		}
		return []byte(got.raw), got.status, nil
	}
}

// twinOf surveys a source. Capture and twin both go through their stored forms.
func (r *rig) twinOf(get twin.Fetch) (copied *rig, notes []string) {
	r.Helper()
	taken, err := ionos.Survey(r.Context(), twin.Source{Get: get})
	var capture kernel.Capture
	if err := errors.Join(err, json.Unmarshal([]byte(kernel.JSON(taken)), &capture)); err != nil {
		r.Fatal(err)
	}
	copied = &rig{T: r.T, login: r.login, words: r.words}
	copied.start(r.sim.Options())
	if notes, err = copied.sim.Load(kernel.ProjectID("test"), "ionos", &capture); err == nil {
		copied.sim, err = copied.sim.Fork(r.sim.Options())
	}
	if err != nil {
		r.Fatal(err)
	}
	return copied, notes
}

func (r *rig) readsLike(source twin.Fetch, paths []string) {
	r.Helper()
	for _, path := range paths {
		var want map[string]any
		raw, _, _ := source(r.Context(), "https:/"+path)
		if err := json.Unmarshal(raw, &want); err != nil {
			r.Fatal(err)
		}
		if diff := cmp.Diff(want, map[string]any(r.get(path).Props)); diff != "" {
			r.Errorf("GET %s (-source +twin):\n%.2000s", path, diff)
		}
	}
}

func (r *rig) expectNotes(notes []string, wanted ...string) {
	r.Helper()
	if len(notes) != len(wanted) || slices.ContainsFunc(wanted, func(want string) bool {
		return !strings.Contains(strings.Join(notes, "\n"), want)
	}) {
		r.Errorf("the notes are\n%s\nand should be about %q", strings.Join(notes, "\n"), wanted)
	}
}

func TestATwinAnswersAsItsSourceAndTakesWrites(t *testing.T) {
	withRig(t, kernel.Options{Seed: 1}, func(r *rig) {
		paths := r.tour()
		copied, notes := r.twinOf(r.source())
		r.expectNotes(notes, `keys of kafka cluster "events"`)
		collections := lists.Each(paths, func(path string) string { return strings.TrimSuffix(path, "/"+idOf(path)) })
		copied.readsLike(r.source(), slices.Concat(paths, collections, []string{
			pg + "/backups", "/postgresql.de-fra.ionos.com/backups", "/mariadb.de-fra.ionos.com/backups",
			"/in-memory-db.de-fra.ionos.com/snapshots", "/in-memory-db.de-fra.ionos.com/v2/snapshots",
			"/databases/mongodb/templates", "/databases/postgresql/versions", "/s3.ionos.com/regions",
		}))
		// With the same seed, the twin would pick just what its source did.
		for range 40 {
			copied.begin(cdn, copied.varied(cdn, "static", fmt.Sprint("s", len(copied.seen))))
		}
		var picked []string
		for _, o := range copied.objects() {
			if o.Kind == "cdn_distribution" {
				picked = append(append(picked, o.ID), o.Addresses...)
			}
		}
		if slices.Sort(picked); len(slices.Compact(picked)) != 41*3 {
			t.Errorf("a new id or address repeats a loaded one: %v", picked)
		}
		copied.want(403, "DELETE", r.lan, "")
	})
}

func TestATwinTakesOverWhatTheSimulatorDoesNotKnow(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		cluster, registry, zone := r.usual(maria), r.usual(registries), r.usual(dns+"/zones")
		source := r.source(
			`"mariadbVersion":"10.11"`, `"mariadbVersion":"11.4","turbo":true`, `\.ionos\.example`, ".ionos.com",
			`"Running"`, `"Pondering"`, `"name":"18"`, `"name":"19"`,
			`("nameservers".*?)"AVAILABLE"`, `$1"PROVISIONING"`)
		copied, notes := r.twinOf(source)
		r.expectNotes(notes, `"turbo" of a mariadb cluster`, `"images" was Pondering`, `"orchard.example" was at work`)
		copied.readsLike(source, []string{cluster, registry, "/databases/postgresql/versions"})
		copied.expect(copied.get(zone), "metadata.state", "AVAILABLE")

		copied.write("PATCH", cluster, wrap(`"cores":2,"mariadbVersion":"11.4","turbo":true`))
		copied.write("DELETE", registry, "")
		wait()
		copied.expect(copied.get(cluster), "properties.cores", "2", "properties.turbo", "true")
		copied.expect(copied.get(copied.usual(registries)), "properties.hostname", "images.cr.de-fra.ionos.com")
	})
}

func TestAProductThatCannotBeReadStopsNoSurvey(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		r.usual(maria)
		zone, source := r.usual(dns+"/zones"), r.source()
		copied, notes := r.twinOf(func(ctx context.Context, url string) ([]byte, int, error) {
			switch {
			case strings.Contains(url, "//mariadb."):
				return nil, 401, nil
			case strings.Contains(url, "//vpn.us-"):
				return nil, 0, errors.New("no route")
			case strings.Contains(url, "//kafka."):
				return []byte(`{"messages":[{"errorCode":"paas-feature-1"}]}`), 403, nil
			case strings.Contains(url, "//cdn."):
				return []byte("<html>"), 200, nil
			case strings.Contains(url, "/records"):
				return nil, 500, nil
			}
			return source(ctx, url)
		})
		r.expectNotes(notes,
			"MariaDB could not be read (401", "VPN could not be read in us/ewr, us/las, us/mci (no answer",
			"CDN could not be read (the answer is not", "DNS could not be read (500 Internal Server Error for /zones/")
		copied.get(zone)
		copied.want(403, "POST", kafka, wrap(bodies[kafka]))
	})
}

func TestASurveyReadsEveryPageAndKeepsNoSecret(t *testing.T) {
	withRig(t, kernel.Options{Speed: kernel.Instant}, func(r *rig) {
		records := r.usual(dns+"/zones") + "/records"
		for i := range 101 {
			r.begin(records, fmt.Sprintf(`"name":"n%d","type":"TXT","content":"a"`, i))
			r.begin(registries, r.varied(registries, "images", fmt.Sprint("images", i)))
		}
		r.usual(keys)
		source := r.source(`"secretKey":""`, `"secretKey":"`+password+`"`)
		if copied, _ := r.twinOf(source); len(copied.objects()) != len(r.objects()) {
			t.Errorf("the twin has %d of %d objects", len(copied.objects()), len(r.objects()))
		}
		if capture, err := ionos.Survey(t.Context(), twin.Source{Get: source}); err != nil ||
			strings.Contains(kernel.JSON(capture), password) {
			t.Errorf("the capture holds a secret, or failed: %v", err)
		}
	})
}

func TestATwinHasOneClusterForTwoAPIs(t *testing.T) {
	withRig(t, kernel.Options{}, func(r *rig) {
		cluster := r.usual(pgV2)
		copied, _ := r.twinOf(r.source())
		copied.put(cluster, r.varied(pgV2, `"cores":1`, `"cores":2`))
		wait()
		copied.expect(copied.get(pg+"/"+idOf(cluster)), "properties.cores", "2")
		got := lists.Each(copied.sim.Events(0), func(e kernel.Event) string { return string(e.Kind) + " " + e.Detail })
		if !slices.Equal(got, []string{"changed cores, credentials", "restarted "}) {
			t.Errorf("the events are %q", got)
		}
	})
}
