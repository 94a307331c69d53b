// Package testbed tests providers against the simulator with no socket and no
// process, in fake time. A small engine of its own takes HCL through plan and
// apply, so that thousands of lifecycles, each with another fault, fit in a test run.
// Tests with the real engines are in internal/e2e.
package testbed

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/settle/settle/internal/check"
	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
)

// Token is the credential of the bed's project, in both clouds.
const Token = "testbed0testbed0testbed0testbed0testbed0testbed0testbed0testbed0"

// The in-memory transport opens no connection to this address.
const origin = "http://127.0.0.1"

// Bed is a simulated project, a provider and a state.
type Bed struct {
	T   testing.TB
	Sim *kernel.Sim
	// Env overrides the provider's environment, and Settings is the body of its block.
	Env      map[string]string
	Settings string
	// EngineArgs is the command line that the provider sees its engine run with.
	EngineArgs []string
	// Parallelism is how many resources are worked on at once. The default is that of settle run.
	Parallelism uint
	// Before, if set, is called ahead of each request that the provider sends.
	Before func(*http.Request)
	// Rewrite, if set, edits the body of each answer, for what the simulator would never say.
	Rewrite func(request *http.Request, body string) string
	// Alongside, if set, starts an apply's deletions that long after its other changes. It suits
	// resources that do not refer to each other, and no replacement.
	Alongside time.Duration

	plugin *plugin
	state  map[string]instance
	// target, if set, is the one resource that commands refresh and plan.
	target string
	late   []string
}

// The tests make much short-lived garbage, and memory is cheaper than time.
func init() { debug.SetGCPercent(800) }

// Run calls test with an empty project, in fake time.
func Run(t *testing.T, provider string, options kernel.Options, test func(*Bed)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		cloud, err := sim.New(options)
		if err != nil {
			t.Fatal(err)
		}
		b := &Bed{T: t, Sim: cloud, state: map[string]instance{}}
		b.plugin = newPlugin(t, provider)
		test(b)
	})
}

// Fork returns a copy of the bed whose simulator has other options. Beds of one
// family share a provider, so only one may run at a time.
func (b *Bed) Fork(options kernel.Options) *Bed {
	fork := *b
	var err error
	if fork.Sim, err = b.Sim.Fork(options); err != nil {
		b.T.Fatal(err)
	}
	fork.state = maps.Clone(b.state)
	return &fork
}

// OtherUser returns a bed with the same cloud and a copy of the state, for changes behind this one's back.
func (b *Bed) OtherUser() *Bed {
	other := *b
	other.state = maps.Clone(b.state)
	return &other
}

// Forget drops resources from the state.
func (b *Bed) Forget(addresses ...string) {
	for _, address := range addresses {
		delete(b.state, address)
	}
}

// Holds reports whether the state has a resource, and whether that is tainted.
func (b *Bed) Holds(address string) (held, tainted bool) {
	stored, held := b.state[address]
	return held, stored.tainted
}

// Outcome is what a plan or an apply reported.
type Outcome struct {
	// Changes maps addresses to "create", "update", "replace" or "delete".
	Changes          map[string]string
	Errors, Warnings []string
	// Requests is what the command sent.
	Requests []kernel.Entry

	t       testing.TB
	planned map[string]cty.Value
}

func (o Outcome) expect(what string, texts []string, pattern string) Outcome {
	o.t.Helper()
	if !regexp.MustCompile("(?is)"+pattern).MatchString(strings.Join(texts, "\n")) || len(texts) == 0 {
		o.t.Fatalf("no %s matches %q\nerrors: %q\nwarnings: %q\nchanges: %v", what, pattern, o.Errors, o.Warnings,
			o.Changes)
	}
	return o
}

// Fails requires an error that matches.
func (o Outcome) Fails(pattern string) Outcome {
	o.t.Helper()
	return o.expect("error", o.Errors, pattern)
}

// Warns requires a warning that matches.
func (o Outcome) Warns(pattern string) Outcome {
	o.t.Helper()
	return o.expect("warning", o.Warnings, pattern)
}

// Succeeds requires that there is no error.
func (o Outcome) Succeeds() Outcome {
	o.t.Helper()
	if len(o.Errors) > 0 {
		o.t.Fatalf("unexpected errors: %s", strings.Join(o.Errors, "\n"))
	}
	return o
}

// Does requires an action for a resource. "" is no change.
func (o Outcome) Does(address, action string) Outcome {
	o.t.Helper()
	if o.Succeeds(); o.Changes[address] != action {
		o.t.Fatalf("%s: the plan is %q, want %q", address, o.Changes[address], action)
	}
	return o
}

// Count counts the requests whose method and path match.
func (o Outcome) Count(pattern string) (count int) {
	matcher := regexp.MustCompile(pattern)
	for _, request := range o.Requests {
		if matcher.MatchString(request.Method + " " + request.Path) {
			count++
		}
	}
	return count
}

// Writes matches every request that may change something.
const Writes = `^(POST|PUT|PATCH|DELETE) `

// Sends requires a number of matching requests.
func (o Outcome) Sends(count int, pattern string) Outcome {
	o.t.Helper()
	if got := o.Count(pattern); got != count {
		o.t.Fatalf("%d requests match %q, want %d", got, pattern, count)
	}
	return o
}

// Plan refreshes and plans, and keeps nothing.
func (b *Bed) Plan(config string) Outcome {
	return b.OtherUser().run(context.Background(), config, false)
}

// Apply refreshes, plans and applies.
func (b *Bed) Apply(config string) Outcome { return b.ApplyUntil(context.Background(), config) }

// ApplyUntil is [Bed.Apply], interrupted when ctx ends.
func (b *Bed) ApplyUntil(ctx context.Context, config string) Outcome { return b.run(ctx, config, true) }

// Converge requires that one apply succeeds and that the next plan is empty.
func (b *Bed) Converge(config string) Outcome {
	b.T.Helper()
	applied := b.Apply(config).Succeeds()
	b.Settled(config)
	return applied
}

// Settled requires an empty plan.
func (b *Bed) Settled(config string) Outcome {
	b.T.Helper()
	planned := b.Plan(config).Succeeds()
	if len(planned.Changes) > 0 {
		b.T.Fatalf("the plan is not empty: %s", b.describe(planned))
	}
	return planned
}

// Destroy requires that a destroy succeeds and leaves nothing.
func (b *Bed) Destroy() Outcome {
	b.T.Helper()
	destroyed := b.Apply("").Succeeds()
	if left := kernel.Objects(b.Sim.Projects()); len(left) > 0 {
		b.T.Fatalf("left after the destroy: %+v", left)
	}
	return destroyed
}

// Differences lists how the bed's cloud differs from another's, but for what the cloud picks.
func (b *Bed) Differences(other *Bed) []string {
	return check.Differences(b.Sim.Projects(), other.Sim.Projects())
}

// Objects returns the simulator's objects of a kind.
func (b *Bed) Objects(kind string) (objects []kernel.Object) {
	for _, object := range kernel.Objects(b.Sim.Projects()) {
		if object.Kind == kind {
			objects = append(objects, object)
		}
	}
	return objects
}

// Value evaluates an expression over the state, as text. A collection is JSON.
func (b *Bed) Value(expression string) string {
	b.T.Helper()
	values := map[string]cty.Value{}
	for address, stored := range b.state {
		values[address] = stored.value
	}
	return evaluate(b.T, expression, values)
}

// Planned evaluates an expression over the plan. What is not known yet is "unknown".
func (o Outcome) Planned(expression string) string {
	o.t.Helper()
	return evaluate(o.t, expression, o.planned)
}

// Expect requires the value of an expression over the state.
func (b *Bed) Expect(expression, want string) {
	b.T.Helper()
	if got := b.Value(expression); got != want {
		b.T.Fatalf("%s = %s, want %s", expression, got, want)
	}
}

func evaluate(t testing.TB, expression string, values map[string]cty.Value) string {
	t.Helper()
	parsed, problems := hclsyntax.ParseExpression([]byte(expression), "expression", hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	value, problems := parsed.Value(scope(values))
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	return show(value)
}

func show(value cty.Value) string {
	if !value.IsWhollyKnown() {
		return "unknown"
	}
	if text, err := convert.Convert(value, cty.String); err == nil && !text.IsNull() {
		return text.AsString()
	}
	encoded, _ := ctyjson.Marshal(value, value.Type()) // Known values always marshal.
	return string(encoded)
}

// Call sends a request by hand, requires a success and returns the answer.
func (b *Bed) Call(method, path, body string) (answer map[string]any) {
	b.T.Helper()
	request, err := http.NewRequest(method, origin+path, strings.NewReader(body))
	if err != nil {
		b.T.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := b.Sim.RoundTrip(request)
	if err != nil {
		b.T.Fatal(err)
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body) // It is in memory.
	if response.StatusCode >= http.StatusBadRequest || len(content) > 0 && json.Unmarshal(content, &answer) != nil {
		b.T.Fatalf("%s %s: %d %s", method, path, response.StatusCode, content)
	}
	return answer
}
