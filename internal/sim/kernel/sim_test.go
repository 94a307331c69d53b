package kernel

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestEffectsComeAtTheirScaledTimeAndOnlyInTheirProject(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim := start(t, Options{Speed: 2})
		ask(t, sim, "POST", "", "a", "")
		time.Sleep(4 * time.Second)
		wantCount(t, sim, "a", 0)
		must(t, sim.Advance(time.Second))
		wantCount(t, sim, "a", 1)
		wantCount(t, sim, " a ", 1)
		wantCount(t, sim, "b", 0)
	})
}

func TestTheSeedDecidesAnswersAndFaultsDoNot(t *testing.T) {
	draws := func(options Options) []string {
		options.Speed = Instant
		sim := start(t, options)
		var answers []string
		for range 20 {
			answers = append(answers, ask(t, sim, "POST", "/random", "a", ""))
		}
		return answers
	}
	clean, lossy := draws(Options{Seed: 1}), draws(Options{Seed: 1, Faults: Faults{Lose: 0.5}})
	if !slices.Equal(clean, draws(Options{Seed: 1})) ||
		slices.Equal(clean, draws(Options{Seed: 2})) || slices.Equal(clean, lossy) {
		t.Fatal("only the same seed and faults should give the same answers")
	}
	for i, answer := range lossy {
		if strings.HasPrefix(answer, "200") && answer != clean[i] {
			t.Errorf("answer %d is %s under faults, and else %s", i, answer, clean[i])
		}
	}
}

func TestFaultsHaveTheirEffectAndAreTraced(t *testing.T) {
	for fault, want := range map[Fault]struct {
		answer string
		count  int
	}{
		RefuseJSON: {"503", 0}, RefuseHTML: {"502 <html>", 0},
		LoseAnswer: {"504", 1}, LoseConn: {"closed", 1}, Fail: {"200", 0},
	} {
		sim := start(t, Options{Speed: Instant, Inject: func(r *Request) Fault {
			return map[bool]Fault{true: fault}[r.IsWrite()]
		}})
		if got := ask(t, sim, "POST", "", "secret-token", "secret-body"); !strings.HasPrefix(got, want.answer) {
			t.Errorf("%s answered %q", fault, got)
		}
		wantCount(t, sim, "secret-token", want.count)
		if trace := sim.Trace(0); !slices.Equal(trace[0].Faults, []Fault{fault}) ||
			strings.Contains(fmt.Sprint(trace), "secret") {
			t.Errorf("%s left the trace %v", fault, trace)
		}
	}
}

func TestBucketsEmptyAndRefill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim := start(t, Options{RateLimit: 2})
		wantCount(t, sim, "a", 0)
		wantCount(t, sim, "a", 0)
		if got := ask(t, sim, "GET", "", "a", ""); got != "429 " {
			t.Fatalf("the third request got %q", got)
		}
		time.Sleep(time.Second)
		wantCount(t, sim, "a", 0)
	})
}

func TestBodyLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for name, c := range map[string]struct{ body, want string }{
		"the largest": {strings.Repeat(" ", MaxBodyBytes), "200"},
		"too large": {
			strings.Repeat(" ", MaxBodyBytes+1), "413 the request body is larger than 1048576 bytes",
		},
		"the deepest":        {nested(MaxBodyDepth), "200"},
		"too deep":           {nested(MaxBodyDepth + 1), "400 the request body nests deeper than 32 levels"},
		"brackets in a text": {`"\"` + nested(100) + `"`, "200"},
	} {
		sim := start(t, Options{Speed: Instant})
		if got := ask(t, sim, "POST", "", "a", c.body); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		wantCount(t, sim, "a", strings.Count(c.want, "200"))
	}
}

func TestABugIsAnAnswer(t *testing.T) {
	sim := start(t, Options{Speed: Instant})
	if got := ask(t, sim, "GET", "/bug", "a", ""); got != "500 this is a bug in the simulator: oops" {
		t.Errorf("got %q", got)
	}
	wantCount(t, sim, "a", 0)
}

func TestTraceKeepsTheLatest(t *testing.T) {
	var tr trace
	for range 2 * TraceLimit {
		tr.add(Entry{})
	}
	if kept := tr.after(0); len(kept) < TraceLimit || len(kept) >= 2*TraceLimit ||
		kept[len(kept)-1].Seq != 2*TraceLimit {
		t.Errorf("%d entries are kept", len(kept))
	}
	if last := tr.after(2*TraceLimit - 1); len(last) != 1 || len(tr.after(3*TraceLimit)) != 0 {
		t.Errorf("after the last but one: %v", last)
	}
}

func TestTheClockNeverRunsBackwards(t *testing.T) {
	sim := start(t, Options{})
	for range 3 {
		before := sim.Now()
		must(t, sim.Advance(math.MaxInt64/3*2))
		if sim.Now().Before(before) {
			t.Fatalf("from %v to %v", before, sim.Now())
		}
	}
}
