package testbed

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/tfkit"
)

// instance is a resource in the state.
type instance struct {
	value   cty.Value
	private []byte
	tainted bool
	needs   []string
}

// command is one plan or apply. Like the real engines it works on resources at the
// same time, in the order of their references, and checks that plans are kept.
// Unlike them it finishes all deletions before anything else, unless [Bed.Alongside] is set.
type command struct {
	*Bed
	ctx      context.Context
	config   configuration
	applying bool

	mu      sync.Mutex
	outcome Outcome
	// deletionNotes holds the private state that each deletion was planned with.
	deletionNotes map[string][]byte
}

func (b *Bed) run(ctx context.Context, source string, apply bool) Outcome {
	b.T.Helper()
	return b.command(ctx, source, func(c *command) {
		c.walk(slices.Collect(maps.Keys(b.state)), nil, c.refresh)
		if !c.failed() {
			c.planAll()
		}
		if apply && !c.failed() && c.configure() {
			c.applyAll()
		}
	})
}

func (b *Bed) command(ctx context.Context, source string, work func(*command)) Outcome {
	b.T.Helper()
	c := &command{
		Bed:     b,
		ctx:     ctx,
		config:  parse(b.T, source),
		outcome: Outcome{t: b.T, Changes: map[string]string{}, planned: map[string]cty.Value{}},
	}
	c.deletionNotes = map[string][]byte{}
	before := b.Sim.Requests()
	if c.configure() {
		work(c)
	}
	c.outcome.Requests = b.Sim.Trace(before)
	return c.outcome
}

// Import puts an object in the state.
func (b *Bed) Import(address, id string) Outcome {
	return b.importBy(address, &tfprotov6.ImportResourceStateRequest{TypeName: typeOf(address), ID: id})
}

func (b *Bed) importBy(address string, request *tfprotov6.ImportResourceStateRequest) Outcome {
	return b.command(context.Background(), "", func(c *command) {
		resp := must(c.plugin.ImportResourceState(c.ctx, request))
		if c.report(address, resp.Diagnostics) {
			imported := resp.ImportedResources[0]
			c.store(address, instance{value: decode(imported.State, c.valueType(address)), private: imported.Private})
			if c.refresh(address); c.stored(address).value.IsNull() {
				c.fail(address, "the imported object does not exist")
			}
		}
	})
}

func (c *command) configure() bool {
	c.plugin.bed = c.Bed
	value := c.literal(c.plugin.schemas.Provider, c.Settings)
	return c.report("provider",
		must(c.plugin.ConfigureProvider(c.ctx, &tfprotov6.ConfigureProviderRequest{Config: encode(value)})).Diagnostics)
}

func (c *command) locked(work func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	work()
}

func (c *command) fail(address, message string) bool {
	c.locked(func() { c.outcome.Errors = append(c.outcome.Errors, address+": "+message) })
	return false
}

func (c *command) failed() bool { return len(c.outcome.Errors) > 0 }

// report keeps diagnostics, and tells whether they are free of errors.
func (c *command) report(address string, diagnostics []*tfprotov6.Diagnostic) bool {
	ok := true
	for _, d := range diagnostics {
		text := d.Summary + ": " + d.Detail
		if d.Attribute != nil {
			text += " (at " + d.Attribute.String() + ")"
		}
		// Only another API than the simulator's own may answer with what was not planned.
		surprise := d.Summary == tfkit.ReadsBackDifferent && c.Sim.Options().Faults.Quirk == 0
		if d.Severity == tfprotov6.DiagnosticSeverityError || surprise {
			ok = c.fail(address, text)
		} else {
			c.locked(func() { c.outcome.Warnings = append(c.outcome.Warnings, address+": "+text) })
		}
	}
	return ok
}

func (c *command) schema(address string) *tfprotov6.Schema {
	if strings.HasPrefix(address, "data.") {
		return c.plugin.schemas.DataSourceSchemas[typeOf(address)]
	}
	return c.plugin.schemas.ResourceSchemas[typeOf(address)]
}

func (c *command) valueType(address string) cty.Type { return c.plugin.shape(c.schema(address)).typ }

func (c *command) stored(address string) (stored instance) {
	stored.value = cty.NullVal(c.valueType(address))
	c.locked(func() {
		if found, held := c.state[address]; held {
			stored = found
		}
	})
	return stored
}

func (c *command) store(address string, stored instance) {
	c.locked(func() {
		if c.state[address] = stored; stored.value.IsNull() {
			delete(c.state, address)
		}
	})
}

// walk visits addresses at the same time, each after those that it waits for have succeeded.
func (c *command) walk(addresses []string, waitsFor func(address, other string) bool, visit func(string) bool) {
	parallelism := cmp.Or(c.Parallelism, engine.RaisedParallelism)
	slices.Sort(addresses)
	slots, done, succeeded := make(chan struct{}, parallelism), make([]chan struct{}, len(addresses)),
		make([]bool, len(addresses))
	for i := range done {
		done[i] = make(chan struct{})
	}
	var running sync.WaitGroup
	for i, address := range addresses {
		running.Go(func() {
			defer close(done[i])
			for j, other := range addresses {
				if waitsFor != nil && waitsFor(address, other) {
					if <-done[j]; !succeeded[j] {
						return
					}
				}
			}
			c.stagger(address)
			slots <- struct{}{}
			defer func() { <-slots }()
			if c.ctx.Err() != nil {
				c.fail(address, "not started after the interrupt")
				return
			}
			succeeded[i] = visit(address)
		})
	}
	running.Wait()
}

func (c *command) refresh(address string) bool {
	if c.skips(address) {
		return true
	}
	stored := c.stored(address)
	if strings.HasPrefix(address, "data.") {
		c.locked(func() { delete(c.state, address) })
		return true
	}
	resp := must(c.plugin.ReadResource(c.ctx,
		&tfprotov6.ReadResourceRequest{
			TypeName: typeOf(address), CurrentState: encode(stored.value), Private: stored.private,
		}))
	if !c.report(address, resp.Diagnostics) {
		return false
	}
	stored.value, stored.private = decode(resp.NewState, stored.value.Type()), resp.Private
	c.store(address, stored)
	return true
}

func (c *command) skips(address string) bool { return c.target != "" && c.target != address }

func (c *command) needs(address, other string) bool {
	return slices.Contains(c.config[address].needs, other)
}

// evaluate decodes a declaration, given the values of what it refers to.
func (c *command) evaluate(address string, valueOf func(string) cty.Value) (cty.Value, bool) {
	values := map[string]cty.Value{}
	for _, other := range c.config[address].needs {
		if _, declared := c.config[other]; declared {
			values[other] = valueOf(other)
		}
	}
	value, problems := hcldec.Decode(c.config[address].body, c.plugin.shape(c.schema(address)).spec, scope(values))
	return value, !problems.HasErrors() || c.fail(address, problems.Error())
}

// describe words the changes of a plan, for a failed test.
func (b *Bed) describe(plan Outcome) (text string) {
	for address, action := range plan.Changes {
		text += fmt.Sprintf("\n%s %s", action, address)
		if stored, held := b.state[address]; held && action != "delete" && action != "create" {
			for name, value := range plan.planned[address].AsValueMap() {
				if was := stored.value.GetAttr(name); !was.RawEquals(value) {
					text += fmt.Sprintf("\n  %s: %s before the refresh, planned %s", name, show(was), show(value))
				}
			}
		}
	}
	return text
}
