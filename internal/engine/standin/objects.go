package standin

import (
	"cmp"
	"context"
	"maps"
	"strconv"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/settle/settle/internal/engine/standin/given"
	"github.com/settle/settle/internal/engine/standin/madeup"
	"github.com/settle/settle/internal/engine/standin/plugin"
)

// addressArgument tells a stand-in which instance it is asked about, which the protocol does not.
const addressArgument = "settle_address"

// typeAddress stands for all the blocks of a type that have no [addressArgument].
func typeAddress(mode, typeName string) string { return mode + "." + typeName }

// provider makes up the values of every type in the schema.
func (s *Spec) provider(functions *functionRunner) plugin.Provider {
	p := plugin.Provider{
		Resources: map[string]plugin.Resource{}, Functions: functions.all(),
		DataSources: s.sources("data", s.Schema.DataSourceSchemas),
		Ephemerals:  s.sources("ephemeral", s.Schema.EphemeralResourceSchemas),
	}
	for name, schema := range s.Schema.ResourceSchemas {
		p.Resources[name] = plugin.Resource{Schema: schema, Plan: func(change plugin.Change) (plugin.Change, error) {
			// Values are known in the plan, so they must not follow from arguments, which may not be.
			// The first address stays their seed, so that they survive a move.
			address := addressOf(change.Value, typeAddress("resource", name))
			change.Private = []byte(cmp.Or(string(change.Private), string(address)))
			wish := s.wishFor(address, name)
			wish.Seed = string(change.Private)
			values := s.givenFor(address)
			if s.KeepsState {
				values = withStored(change.Prior, values)
			}
			change.Value = complete(schema.Block, change.Value, wish, values)
			return change, nil
		}}
	}
	return p
}

func (s *Spec) sources(mode string, schemas map[string]*tfjson.Schema) map[string]plugin.Source {
	sources := map[string]plugin.Source{}
	for name, schema := range schemas {
		sources[name] = plugin.Source{
			Schema: schema,
			Read: func(ctx context.Context, config cty.Value) (cty.Value, error) {
				address := addressOf(config, typeAddress(mode, name))
				wish, values := s.wishFor(address, name), s.givenFor(address)
				for _, argument := range []string{"url", "filename", "name", "key"} {
					wish.Context += " " + textOf(config, argument)
				}
				if len(values) == 0 {
					values = known(ctx, name, config)
				}
				return complete(schema.Block, config, wish, values), nil
			},
		}
	}
	return sources
}

// textOf is an argument, or "" if it is no known text.
func textOf(config cty.Value, name string) string {
	if !config.Type().HasAttribute(name) {
		return ""
	}
	if value := config.GetAttr(name); value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
		return value.AsString()
	}
	return ""
}

func addressOf(config cty.Value, fallback string) given.Target {
	return given.Target(cmp.Or(textOf(config, addressArgument), fallback))
}

func (s *Spec) wishFor(address given.Target, typeName string) madeup.Wish {
	return madeup.Wish{
		Seed:    string(address),
		Context: typeName + " " + address.Name(),
		Shape:   s.Shapes[address.Block()],
	}
}

// givenValue is one attribute's.
type givenValue struct {
	cty.Value
	whole bool
	// stored is set for a value from the state.
	stored bool
}

// givenFor collects the values for an instance. [Cast] has put the narrower targets last.
func (s *Spec) givenFor(address given.Target) map[string]givenValue {
	values := map[string]givenValue{}
	for _, entry := range s.Given {
		if entry.Target.Covers(address) {
			for name, value := range entry.Object.AsValueMap() {
				values[name] = givenValue{Value: value, whole: entry.Whole}
			}
		}
	}
	return values
}

// withStored puts an object from the state beneath the given values.
func withStored(prior cty.Value, given map[string]givenValue) map[string]givenValue {
	values := map[string]givenValue{}
	if !prior.IsNull() && prior.Type().IsObjectType() {
		for name, value := range prior.AsValueMap() {
			if !value.IsNull() {
				values[name] = givenValue{Value: value, whole: true, stored: true}
			}
		}
	}
	maps.Copy(values, given)
	return values
}

// meansTheSame reports whether an argument differs from a stored value only in its type.
func meansTheSame(argument, stored cty.Value) bool {
	converted, err := convert.Convert(stored, argument.Type())
	return err == nil && converted.RawEquals(argument)
}

// complete keeps a block's arguments, and fills in the rest of what is computed or read.
func complete(block *tfjson.SchemaBlock, config cty.Value, wish madeup.Wish, given map[string]givenValue) cty.Value {
	if config.IsNull() || !config.IsKnown() || config.LengthInt() == 0 {
		return config
	}
	values := config.AsValueMap()
	for name, attribute := range block.Attributes {
		t, field := plugin.AttributeType(attribute), wish.Field(name)
		value, isGiven := given[name]
		switch {
		case attribute.WriteOnly:
			values[name] = cty.NullVal(t)
		case value.stored && !values[name].IsNull() && meansTheSame(values[name], value.Value):
			values[name] = value.Value
		case !values[name].IsNull() || !attribute.Computed:
		case isGiven && value.whole:
			if converted, err := convert.Convert(value.Value, t); err == nil {
				values[name] = converted
			}
		case isGiven:
			values[name], _ = overlay(field.Value(t), value.Value, t) // Cast has checked that it fits.
		case field.Shape != nil || !attribute.Optional || name == "id":
			values[name] = field.Value(t)
		}
	}
	for name, nested := range block.NestedBlocks {
		values[name] = completeNested(nested, values[name], wish.Field(name), given[name].Value)
	}
	return cty.ObjectVal(values)
}

func completeNested(nested *tfjson.SchemaBlockType, blocks cty.Value, wish madeup.Wish, stored cty.Value) cty.Value {
	switch {
	case nested.NestingMode == tfjson.SchemaNestingModeSingle:
		return complete(nested.Block, blocks, wish, withStored(stored, nil))
	case nested.NestingMode != tfjson.SchemaNestingModeList,
		!blocks.IsKnown() || blocks.IsNull() || blocks.LengthInt() == 0:
		return blocks
	}
	items := blocks.AsValueSlice()
	for i, item := range items {
		var earlier map[string]givenValue
		if !stored.IsNull() && (stored.Type().IsTupleType() || stored.Type().IsListType()) && i < stored.LengthInt() {
			earlier = withStored(stored.Index(cty.NumberIntVal(int64(i))), nil)
		}
		items[i] = complete(nested.Block, item, wish.Element(strconv.Itoa(i)), earlier)
	}
	if blocks.Type().IsListType() {
		return cty.ListVal(items)
	}
	return cty.TupleVal(items)
}

// overlay lays a given value over a made-up one, so that an object need not be given whole.
func overlay(madeUp, value cty.Value, t cty.Type) (cty.Value, error) {
	if madeUp.Type().IsObjectType() && value.Type().IsObjectType() && !madeUp.IsNull() && !value.IsNull() {
		fields := map[string]cty.Value{}
		maps.Copy(fields, madeUp.AsValueMap())
		// A map that is only looped over has a made-up key, for which the given ones stand.
		delete(fields, madeup.AnyKey)
		for name, field := range value.AsValueMap() {
			if under, there := fields[name]; there {
				field, _ = overlay(under, field, cty.DynamicPseudoType) // Any value fits an open type.
			}
			fields[name] = field
		}
		value = cty.ObjectVal(fields)
	}
	return convert.Convert(value, t)
}
