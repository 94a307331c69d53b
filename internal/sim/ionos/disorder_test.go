package ionos

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// writesOn gives the tour's own writes, and those that update, detach and delete what it made.
func (r *rig) writesOn(paths []string) []reply {
	writes := lists.Where(r.seen, func(got reply) bool { return got.method != "GET" })
	for _, made := range slices.Clone(writes) {
		if id := made.Str("id"); strings.HasPrefix(made.sent, `{"id":`) {
			writes = append(writes, reply{method: "DELETE", path: made.path + "/" + id})
		}
	}
	for _, path := range paths {
		writes = append(writes,
			reply{method: "PATCH", path: path, sent: `{"name":"renamed"}`},
			reply{method: "PUT", path: path, sent: `{"properties":{"name":"replaced"}}`},
			reply{method: "DELETE", path: path + "?deleteVolumes=true"})
	}
	return writes
}

// TestRequestsInAnyOrder sends writes at random, with no waiting and with faults. Whatever is
// accepted, everything stays readable, all work ends, and no object is left half made.
func TestRequestsInAnyOrder(t *testing.T) {
	for seed := range uint64(4) {
		withRig(t, kernel.Options{Seed: seed, Strict: seed%2 == 1, RateLimit: kernel.RateLimitOff}, func(r *rig) {
			paths := r.tour()
			writes, random := r.writesOn(paths), rand.New(rand.NewPCG(seed, 0))
			if err := r.sim.SetFaults(kernel.Faults{Fail: 0.1, Lag: 0.2}); err != nil {
				r.Fatal(err)
			}
			for i := range 200 {
				write := writes[random.IntN(len(writes))]
				if write.method == "DELETE" && random.IntN(200) > i {
					continue // Let the objects live for a while.
				}
				read := paths[random.IntN(len(paths))]
				for _, got := range []reply{
					r.do(write.method, write.path, write.sent), r.do("GET", read+"?depth=3", ""),
				} {
					if got.status == 500 {
						r.Fatalf("seed %d: %s %s: %s", seed, got.method, got.path, got.raw)
					}
				}
				time.Sleep(time.Duration(random.IntN(8000)) * time.Millisecond)
			}
			time.Sleep(12 * time.Hour)
			view := r.view()
			known := lists.Each(view.Objects, func(o kernel.Object) kernel.Ref {
				return kernel.Ref{Kind: o.Kind, ID: o.ID}
			})
			for _, o := range view.Objects {
				busy := o.Kind != "backup_unit" &&
					slices.Contains([]string{"busy", "deploying", "updating", "destroying"}, o.Status)
				if busy || !lists.ContainsAll(known, o.Links) {
					r.Errorf("seed %d: %s %s is %s, with links to %v", seed, o.Kind, o.ID, o.Status, o.Links)
				}
			}
			if slices.ContainsFunc(view.Jobs, func(job kernel.Job) bool { return job.Finished.IsZero() }) {
				r.Errorf("seed %d: some work never ends", seed)
			}
		})
	}
}
