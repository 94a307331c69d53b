package standin

import (
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/standin/given"
	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/engine/standin/usage"
)

// Adopt prepares a state that real providers wrote. Without its [addressArgument], each
// object of a stand-in would be planned as updated. The engine drops it from all others.
func Adopt(state *engine.State) ([]byte, error) {
	return state.Amended(func(instance engine.Instance) map[string]any {
		if _, served := engine.ProviderOf(instance.Source); served {
			return nil
		}
		return map[string]any{addressArgument: instance.Address}
	})
}

func (c *Cast) indexStored() {
	c.stored = map[string][]engine.Instance{}
	for _, state := range c.script.Stored {
		for _, instance := range slices.Concat(state.Instances, state.Data) {
			block := given.Target(instance.Address).Block()
			c.stored[block] = append(c.stored[block], instance)
		}
	}
}

// keepStored has a data source answer what it answered last, and reports whether the state has the site.
// A resource gets its earlier values from the engine.
func (c *Cast) keepStored(site *usage.Site, spec *Spec) bool {
	for _, instance := range c.stored[site.Address] {
		if site.Mode() != "data" {
			break
		}
		values := map[string]cty.Value{}
		for name, value := range instance.Values {
			if encoded, err := json.Marshal(value); err == nil && value != nil {
				values[name] = plugin.ReadStored(encoded, cty.DynamicPseudoType)
			}
		}
		spec.Given = append(spec.Given, Values{given.Target(instance.Address), typedValue{cty.ObjectVal(values)}, true})
	}
	return len(c.stored[site.Address]) > 0
}

// castStored keeps the objects of earlier commands readable, also where the configuration has dropped their type.
func (c *Cast) castStored() {
	for _, state := range c.script.Stored {
		for mode, instances := range map[string][]engine.Instance{"resource": state.Instances, "data": state.Data} {
			for _, instance := range instances {
				spec := c.Specs[instance.Source]
				if spec == nil || spec.Schema == nil {
					continue
				}
				isNew := schemasOf(spec.Schema, mode)[instance.Type] == nil
				schema, isReal := c.schemaOf(instance.Source, mode, instance.Type)
				schema.Version = max(schema.Version, instance.SchemaVersion)
				if isNew && !isReal {
					for name := range instance.Values {
						allow(schema.Block, name)
					}
				}
			}
		}
	}
}

// IsStored reports whether a state has anything of a provider.
func (c *Cast) IsStored(source string) bool {
	return slices.ContainsFunc(c.script.Stored, func(state *engine.State) bool {
		return slices.ContainsFunc(state.Instances,
			func(instance engine.Instance) bool { return instance.Source == source })
	})
}
