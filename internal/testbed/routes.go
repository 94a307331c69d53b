package testbed

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
)

// TestBrokenRoutes applies configurations in turn and then destroys, with each GET route that
// a step uses broken in turn. Unless the route is needed, the step must give what it gives
// with the route whole, and must soon stop asking. A route is a path with * for each id, and
// the names of its parameters: "/hcloud/v1/servers?page&per_page". Needed holds patterns for
// whole routes. Unless SETTLE_TEST_FULL is set, a route breaks in one step, and in one way.
func TestBrokenRoutes(t *testing.T, provider string, options kernel.Options, needed []string, configs ...string) {
	isNeeded := regexp.MustCompile("^(" + strings.Join(needed, "|") + ")$").MatchString
	Run(t, provider, options, func(b *Bed) {
		seen := map[string]bool{}
		for step, config := range append(slices.Clip(configs), "") {
			start := b.Fork(options)
			for _, route := range routes(b.Converge(config).Requests) {
				if isNeeded(route) || seen[route] && !full {
					continue
				}
				breakages := kernel.Breakages
				if seen[route] = true; !full {
					breakages = breakages[len(seen)%len(breakages):][:1]
				}
				for _, breakage := range breakages {
					if problem := start.Broken(route, breakage).goesWithout(config, b); problem != "" {
						t.Errorf("step %d, %s at GET %s: %s", step+1, breakage, route, problem)
					}
				}
			}
		}
		if len(seen) == 0 {
			t.Error("no route was broken")
		}
	})
}

// Broken returns a copy of the bed in which one GET route is broken.
func (b *Bed) Broken(route string, breakage kernel.Breakage) *Bed {
	fork := b.Fork(b.Sim.Options())
	conditions := fork.Sim.Conditions()
	conditions.Broken = map[string]kernel.Breakage{route: breakage}
	if err := fork.Sim.SetConditions(conditions); err != nil {
		b.T.Fatal(err)
	}
	return fork
}

// goesWithout returns what is wrong with an apply that has to do without a route.
func (b *Bed) goesWithout(config string, clean *Bed) string {
	// Each of ten resources at work may try three times, in the plan and again in the apply.
	const mostTries = 60
	applied, tries := b.Apply(config), 0
	for _, request := range applied.Requests {
		if slices.Contains(request.Faults, kernel.Broken) {
			tries++
		}
	}
	if len(applied.Errors) > 0 {
		return applied.Errors[0]
	}
	if tries > mostTries {
		return fmt.Sprintf("the route was tried %d times", tries)
	}
	return b.departsFrom(clean, config)
}

var idSegment = regexp.MustCompile(`^([0-9]+|[0-9a-f-]{20,})$`)

// routes lists the GET routes among requests.
func routes(requests []kernel.Entry) []string {
	found := map[string]bool{}
	for _, request := range requests {
		segments := strings.Split(request.Path, "/")
		for i, segment := range segments {
			if idSegment.MatchString(segment) {
				segments[i] = "*"
			}
		}
		query, _ := url.ParseQuery(request.Query) // The trace may have cut it short.
		if request.Method == http.MethodGet {
			found[strings.Join(segments, "/")+"?"+strings.Join(slices.Sorted(maps.Keys(query)), "&")] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}
