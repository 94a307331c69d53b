// Package pure holds Settle's own versions of the providers that only compute, so that
// they need no registry. They have the official schemas, and their results are real.
package pure

import (
	"context"
	"maps"
	"slices"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine/standin/plugin"
)

// Scale turns a wait into the simulator's time.
type Scale func(time.Duration) time.Duration

// Provider returns the provider that has this source, if it is a pure one.
func Provider(source string, scale Scale) (provider plugin.Provider, isPure bool) {
	for name, build := range map[string]func() plugin.Provider{
		"random": randomProvider, "null": nullProvider, "tls": tlsProvider, "cloudinit": cloudinitProvider,
		"time": func() plugin.Provider { return timeProvider(scale) },
	} {
		if source == "hashicorp/"+name || source == "opentofu/"+name {
			return build(), true
		}
	}
	return plugin.Provider{}, false
}

// computation is a type whose results follow from its arguments, once.
type computation struct {
	version    uint64
	attributes attributes
	// blocks are lists of blocks, by name.
	blocks map[string]attributes
	// compute returns the results. Of an update, it gets the earlier ones among its arguments.
	compute func(context.Context, object) (results, error)
	// destroy, if set, runs for a delete.
	destroy func(context.Context, object) error
}

func (c computation) schema() *tfjson.Schema {
	block := c.attributes.block()
	block.NestedBlocks = map[string]*tfjson.SchemaBlockType{}
	for name, nested := range c.blocks {
		block.NestedBlocks[name] = &tfjson.SchemaBlockType{
			NestingMode: tfjson.SchemaNestingModeList,
			Block:       nested.block(),
		}
	}
	return &tfjson.Schema{Version: c.version, Block: block}
}

// withDefaults is a configuration with the defaults filled in.
func (c computation) withDefaults(config cty.Value) object {
	values := c.attributes.withDefaults(config)
	for name, nested := range c.blocks {
		if blocks := values[name]; blocks.IsKnown() && blocks.LengthInt() > 0 {
			var filled []cty.Value
			for _, block := range blocks.Elements() {
				filled = append(filled, cty.ObjectVal(nested.withDefaults(block)))
			}
			values[name] = cty.ListVal(filled)
		}
	}
	return values
}

func (c computation) plan(change plugin.Change) (plugin.Change, error) {
	planned, changed := c.withDefaults(change.Value), change.Prior.IsNull()
	var open []string
	for _, name := range slices.Sorted(maps.Keys(planned)) {
		switch attribute := c.attributes[name]; {
		case planned[name].IsNull() && attribute.Computed:
			open = append(open, name)
		case !change.Prior.IsNull() && !planned[name].RawEquals(change.Prior.GetAttr(name)):
			if changed = true; !attribute.inPlace {
				change.Replace = append(change.Replace, name)
			}
		}
	}
	for _, name := range open {
		if change.Prior.IsNull() || len(change.Replace) > 0 || changed && c.attributes[name].inPlace {
			planned[name] = cty.UnknownVal(planned[name].Type())
		} else {
			planned[name] = change.Prior.GetAttr(name)
		}
	}
	change.Value = cty.ObjectVal(planned)
	return change, nil
}

func (c computation) apply(ctx context.Context, prior, planned cty.Value) (cty.Value, error) {
	switch {
	case planned.IsNull() && c.destroy != nil:
		return planned, c.destroy(ctx, prior.AsValueMap())
	case planned.IsWhollyKnown():
		return planned, nil
	}
	return c.complete(ctx, object(cty.UnknownAsNull(planned).AsValueMap()))
}

// complete gives each attribute that is null its result.
func (c computation) complete(ctx context.Context, values object) (cty.Value, error) {
	computed, err := c.compute(ctx, values)
	if err != nil {
		return cty.NilVal, err
	}
	for name, result := range computed {
		if value, inSchema := values[name]; inSchema && value.IsNull() {
			values[name] = valueOf(result)
		}
	}
	return cty.ObjectVal(values), nil
}

func (c computation) resource() plugin.Resource {
	return plugin.Resource{Schema: c.schema(), Plan: c.plan, Apply: c.apply}
}

// source is the same as a data source or an ephemeral resource, less some attributes.
func (c computation) source(without ...string) plugin.Source {
	c.version, c.attributes = 0, maps.Clone(c.attributes)
	for _, name := range without {
		delete(c.attributes, name)
	}
	return plugin.Source{Schema: c.schema(), Read: func(ctx context.Context, config cty.Value) (cty.Value, error) {
		return c.complete(ctx, c.withDefaults(config))
	}}
}
