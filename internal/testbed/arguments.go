package testbed

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/sim/kernel"
)

// TestArguments takes each subject through its lifecycle and each variation. After every
// step the plan must be empty, an import must change nothing, and the simulator must
// hold what it holds when the same configuration is created afresh.
func (s *Samples) TestArguments(t *testing.T, options kernel.Options) {
	s.eachVariation(t, func(t *testing.T, address, support string, v variation) {
		Run(t, s.provider, options, func(b *Bed) {
			b.Converge(support)
			without, declared := b.Fork(options), support+s.blocks[address]
			b.Converge(declared)
			if len(v.steps) == 0 {
				b.testImport(address, declared).Apply(support).Succeeds()
				if s.lasting[address] {
					b.Converge(declared)
				} else {
					b.testDeletedByHand(address, declared, without)
				}
			}
			start, previous := b.Fork(options), declared
			for i, step := range v.steps {
				before, action := b.Fork(options), map[bool]string{true: "replace", false: "update"}[v.replaces]
				if !v.replaces && !v.unseen {
					// An update is the first thing that happens to many an imported object.
					b.Fork(options).testImport(address, previous).Apply(support + step).Succeeds()
				}
				b.Converge(support+step).Does(address, action)
				previous = support + step
				if !v.unseen && len(b.Differences(before)) == 0 {
					t.Errorf("step %d changes nothing in the simulator", i+1)
				}
				if v.replaces || i == len(v.steps)-1 {
					b.testImport(address, previous)
				}
				fresh := without.Fork(options)
				fresh.Converge(support + step)
				if differences := b.Differences(fresh); len(differences) > 0 && !v.sticks {
					t.Errorf("step %d gives another cloud than a new resource does: %q", i+1, differences)
				}
			}
			if !v.final {
				b.Converge(declared)
				if differences := b.Differences(start); len(differences) > 0 && !v.sticks {
					t.Errorf("removing the arguments does not undo them: %q", differences)
				}
			}
			b.Destroy()
		})
	})
}

func (b *Bed) testDeletedByHand(address, config string, without *Bed) {
	b.T.Helper()
	if differences := b.Differences(without); len(differences) > 0 {
		b.T.Errorf("the delete leaves traces: %q", differences)
	}
	// The delete of what is already gone counts as done.
	b.OtherUser().command(b.T.Context(), "", func(c *command) {
		c.delete(address)
	}).Succeeds()
	if b.Converge(config).Changes[address] == "" {
		b.T.Errorf("the plan does not notice that %s was deleted", address)
	}
}

// testImport returns a bed whose state has the resource from an import.
func (b *Bed) testImport(address, config string) *Bed {
	b.T.Helper()
	id, importable := b.importID(address)
	other := b.OtherUser()
	if !importable {
		return other
	}
	before := b.Fork(b.Sim.Options())
	other.Forget(address)
	other.Import(address, id).Succeeds()
	applied := other.Converge(config)
	if declared, _ := providers.Resource(typeOf(address)); len(declared.Resent) == 0 {
		applied.Sends(0, Writes)
	} else if differences := other.Differences(before); len(differences) > 0 {
		b.T.Errorf("sending the secrets again after an import changes the cloud: %q", differences)
	}
	if applied.Changes[address] != "" && applied.Changes[address] != "update" {
		b.T.Errorf("after an import the plan is to %s", applied.Changes[address])
	}
	return other
}

// TestCoverage fails for a resource with no subject, a data source with no sample,
// and an optional argument that no sample sets. Exempt lists "type.path" of those that cannot be.
func (s *Samples) TestCoverage(t *testing.T, exempt ...string) {
	p := newPlugin(t, s.provider)
	missing := map[string]bool{}
	for name, schema := range p.schemas.ResourceSchemas {
		missing[name] = true
		for _, path := range optional(name, schema.Block) {
			missing[path] = true
		}
	}
	for name := range p.schemas.DataSourceSchemas {
		missing["data."+name] = true
	}
	unknown := map[string]cty.Value{}
	for address := range s.blocks {
		if unknown[address] = cty.DynamicVal; strings.HasPrefix(address, "data.") {
			delete(missing, "data."+typeOf(address))
		}
	}
	for _, address := range s.Subjects() {
		versions := []string{s.blocks[address]}
		for _, v := range s.variations[address] {
			versions = append(versions, v.steps...)
		}
		for _, version := range versions {
			value, problems := hcldec.Decode(parse(t, version)[address].body,
				p.shape(p.schemas.ResourceSchemas[typeOf(address)]).spec, scope(unknown))
			if problems.HasErrors() {
				t.Fatal(problems)
			}
			markSet(missing, typeOf(address), value)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(missing)) {
		if !slices.ContainsFunc(exempt, func(block string) bool { return strings.HasPrefix(path+".", block+".") }) {
			t.Errorf("%s has no sample", path)
		}
	}
}

func optional(at string, block *tfprotov6.SchemaBlock) (paths []string) {
	for _, attr := range block.Attributes {
		if attr.Optional {
			paths = append(paths, at+"."+attr.Name)
		}
		if attr.NestedType != nil {
			paths = append(paths, optional(at+"."+attr.Name,
				&tfprotov6.SchemaBlock{Attributes: attr.NestedType.Attributes})...)
		}
	}
	for _, nested := range block.BlockTypes {
		if nested.TypeName != "timeouts" { // The same code for all, tested once.
			paths = append(append(paths, at+"."+nested.TypeName), optional(at+"."+nested.TypeName, nested.Block)...)
		}
	}
	return paths
}

func markSet(missing map[string]bool, at string, value cty.Value) {
	switch {
	case value.IsNull():
	case !value.IsKnown() || value.Type().IsPrimitiveType():
		delete(missing, at)
	case value.Type().IsObjectType():
		delete(missing, at)
		for name, field := range value.AsValueMap() {
			markSet(missing, at+"."+name, field)
		}
	default:
		for _, member := range value.AsValueSlice() {
			markSet(missing, at, member)
		}
	}
}
