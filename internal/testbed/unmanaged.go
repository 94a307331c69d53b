package testbed

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

// TestUnmanaged lets somebody else make each subject first. Ours is then created with each fault
// that loses an answer. It must either become a second object, or fail with an import block or
// what says has for its type. The unmanaged object must outlast our delete.
// Shared lists the types that only state a link, which two may agree on.
func (s *Samples) TestUnmanaged(t *testing.T, says map[string]string, shared ...string) {
	for _, address := range s.Subjects() {
		if slices.Contains(shared, typeOf(address)) {
			continue
		}
		t.Run(address, func(t *testing.T) {
			t.Parallel()
			Run(t, s.provider, kernel.Options{Seed: 4}, func(theirs *Bed) {
				support := s.support(t, s.blocks[address])
				theirs.Converge(support + s.blocks[address])
				time.Sleep(2 * time.Second) // The APIs date objects to the second.
				for _, fault := range []kernel.Fault{
					kernel.NoFault, kernel.LoseAnswer, kernel.LoseConn, kernel.RefuseHTML,
				} {
					ours := theirs.Fork(kernel.Options{
						Inject: Strike(fault, 1, func(r *kernel.Request) bool { return r.IsWrite() }),
					})
					ours.Forget(address)
					applied := ours.Apply(support + s.blocks[address])
					if held, _ := ours.Holds(address); held == (len(applied.Errors) > 0) {
						t.Fatalf("%q: in the state is %v, with the errors %q", fault, held, applied.Errors)
					}
					if text := strings.Join(applied.Errors, ""); text != "" &&
						!strings.Contains(text, cmp.Or(says[typeOf(address)], "import {")) {
						t.Errorf("%q: the error does not give the way out: %s", fault, text)
					}
					ours.Apply(support).Succeeds()
					if differences := ours.Differences(theirs); len(differences) > 0 {
						t.Errorf("%q: the other user's cloud has changed: %q", fault, differences)
					}
				}
			})
		})
	}
}

// Strike is a [kernel.Options.Inject] that faults the first requests that match, so many times.
func Strike(fault kernel.Fault, times int, matches func(*kernel.Request) bool) func(*kernel.Request) kernel.Fault {
	return func(request *kernel.Request) kernel.Fault {
		if times == 0 || !matches(request) {
			return kernel.NoFault
		}
		times--
		return fault
	}
}
