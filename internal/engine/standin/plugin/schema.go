package plugin

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/lists"
)

// TypeOf is the type that an engine gives the values of a block.
func TypeOf(block *tfjson.SchemaBlock) cty.Type {
	types := attributeTypes(block.Attributes)
	for name, nested := range block.NestedBlocks {
		types[name] = nest(nested.NestingMode, TypeOf(nested.Block))
		// Blocks whose attributes have open types may differ from each other, so they form a tuple or an object.
		if types[name].IsCollectionType() && types[name].HasDynamicTypes() {
			types[name] = cty.DynamicPseudoType
		}
	}
	return cty.Object(types)
}

// AttributeType is an attribute's type, whether it is plain or nested.
func AttributeType(attribute *tfjson.SchemaAttribute) cty.Type {
	if nested := attribute.AttributeNestedType; nested != nil {
		return nest(nested.NestingMode, cty.Object(attributeTypes(nested.Attributes)))
	}
	return attribute.AttributeType
}

func attributeTypes(attributes map[string]*tfjson.SchemaAttribute) map[string]cty.Type {
	types := map[string]cty.Type{}
	for name, attribute := range attributes {
		types[name] = AttributeType(attribute)
	}
	return types
}

func nest(mode tfjson.SchemaNestingMode, object cty.Type) cty.Type {
	switch mode {
	case tfjson.SchemaNestingModeList:
		return cty.List(object)
	case tfjson.SchemaNestingModeSet:
		return cty.Set(object)
	case tfjson.SchemaNestingModeMap:
		return cty.Map(object)
	default:
		return object
	}
}

// nestingModes are the protocol's numbers, which blocks and nested attributes share.
var nestingModes = map[tfjson.SchemaNestingMode]tfprotov6.SchemaNestedBlockNestingMode{
	tfjson.SchemaNestingModeSingle: tfprotov6.SchemaNestedBlockNestingModeSingle,
	tfjson.SchemaNestingModeList:   tfprotov6.SchemaNestedBlockNestingModeList,
	tfjson.SchemaNestingModeSet:    tfprotov6.SchemaNestedBlockNestingModeSet,
	tfjson.SchemaNestingModeMap:    tfprotov6.SchemaNestedBlockNestingModeMap,
	tfjson.SchemaNestingModeGroup:  tfprotov6.SchemaNestedBlockNestingModeGroup,
}

func wireSchema(schema *tfjson.Schema) *tfprotov6.Schema {
	return &tfprotov6.Schema{Version: int64(schema.Version), Block: wireBlock(schema.Block)}
}

func wireBlock(block *tfjson.SchemaBlock) *tfprotov6.SchemaBlock {
	wire := &tfprotov6.SchemaBlock{Attributes: wireAttributes(block.Attributes)}
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		nested := block.NestedBlocks[name]
		wire.BlockTypes = append(wire.BlockTypes, &tfprotov6.SchemaNestedBlock{
			TypeName: name, Block: wireBlock(nested.Block), Nesting: nestingModes[nested.NestingMode],
			MinItems: int64(nested.MinItems), MaxItems: int64(nested.MaxItems),
		})
	}
	return wire
}

func wireAttributes(attributes map[string]*tfjson.SchemaAttribute) []*tfprotov6.SchemaAttribute {
	return lists.Each(slices.Sorted(maps.Keys(attributes)), func(name string) *tfprotov6.SchemaAttribute {
		a := attributes[name]
		wire := &tfprotov6.SchemaAttribute{
			Name: name, Required: a.Required, Optional: a.Optional, Computed: a.Computed,
			Sensitive: a.Sensitive, WriteOnly: a.WriteOnly,
		}
		if nested := a.AttributeNestedType; nested != nil {
			wire.NestedType = &tfprotov6.SchemaObject{
				Attributes: wireAttributes(nested.Attributes),
				Nesting:    tfprotov6.SchemaObjectNestingMode(nestingModes[nested.NestingMode]),
			}
		} else {
			wire.Type = wireType(a.AttributeType)
		}
		return wire
	})
}

func wireFunction(signature *tfjson.FunctionSignature) *tfprotov6.Function {
	parameter := func(p *tfjson.FunctionParameter) *tfprotov6.FunctionParameter {
		return &tfprotov6.FunctionParameter{Name: p.Name, Type: wireType(p.Type), AllowNullValue: p.IsNullable}
	}
	wire := &tfprotov6.Function{
		Parameters: lists.Each(signature.Parameters, parameter),
		Return:     &tfprotov6.FunctionReturn{Type: wireType(signature.ReturnType)},
	}
	if signature.VariadicParameter != nil {
		wire.VariadicParameter = parameter(signature.VariadicParameter)
	}
	return wire
}

// wireType goes through the JSON form, which the two libraries share. Every type of a schema has one.
func wireType(t cty.Type) tftypes.Type {
	encoded, _ := t.MarshalJSON()
	//nolint:staticcheck // It is deprecated only as being meant for the protocol's own use.
	wire, _ := tftypes.ParseJSONType(encoded)
	return wire
}
