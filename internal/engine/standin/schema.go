package standin

import (
	"encoding/json"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin/usage"
)

func newProviderSchema() *tfjson.ProviderSchema {
	return &tfjson.ProviderSchema{
		ResourceSchemas: map[string]*tfjson.Schema{}, DataSourceSchemas: map[string]*tfjson.Schema{},
		EphemeralResourceSchemas: map[string]*tfjson.Schema{},
	}
}

// schemasOf are a provider's types for "resource", "data" or "ephemeral" blocks.
func schemasOf(provider *tfjson.ProviderSchema, mode string) map[string]*tfjson.Schema {
	return map[string]map[string]*tfjson.Schema{
		"resource": provider.ResourceSchemas, "data": provider.DataSourceSchemas, "ephemeral": provider.EphemeralResourceSchemas,
	}[mode]
}

// adopt copies a real schema, and lets the stand-in fill in any optional argument, since it knows no defaults.
func adopt(real *tfjson.Schema) *tfjson.Schema {
	schema := &tfjson.Schema{}
	encoded, _ := json.Marshal(real) // It was JSON a moment ago.
	_ = json.Unmarshal(encoded, schema)
	var loosen func(*tfjson.SchemaBlock)
	loosen = func(block *tfjson.SchemaBlock) {
		for _, attribute := range block.Attributes {
			attribute.Computed = attribute.Computed || attribute.Optional && !attribute.WriteOnly
		}
		for _, nested := range block.NestedBlocks {
			if nested.NestingMode != tfjson.SchemaNestingModeSet {
				loosen(nested.Block)
			}
		}
	}
	loosen(schema.Block)
	return schema
}

// allow gives an inferred block an attribute of any type, unless it has that name already.
func allow(block *tfjson.SchemaBlock, name string) {
	if block.Attributes == nil {
		block.Attributes = map[string]*tfjson.SchemaAttribute{}
	}
	if block.Attributes[name] == nil && block.NestedBlocks[name] == nil {
		writeOnly := strings.HasSuffix(name, "_wo")
		block.Attributes[name] = &tfjson.SchemaAttribute{
			AttributeType: cty.DynamicPseudoType, Optional: true, Computed: !writeOnly, WriteOnly: writeOnly,
		}
	}
}

// infer widens a block's schema to what a body writes and what a shape reads.
func infer(block *tfjson.SchemaBlock, body *hclsyntax.Body, shape *usage.Shape, isTop bool) {
	for _, nested := range body.Blocks {
		name, content := config.Content(nested)
		if isTop && config.IsMeta(name) {
			continue
		}
		if block.NestedBlocks == nil {
			block.NestedBlocks = map[string]*tfjson.SchemaBlockType{}
		}
		if block.NestedBlocks[name] == nil {
			delete(block.Attributes, name) // JSON, or a reference, took it for an attribute.
			block.NestedBlocks[name] = &tfjson.SchemaBlockType{NestingMode: tfjson.SchemaNestingModeList, Block: &tfjson.SchemaBlock{}}
		}
		read := shape.Field(name)
		if read != nil && len(read.Fields) > 0 {
			block.NestedBlocks[name].NestingMode = tfjson.SchemaNestingModeSingle
		} else if read != nil {
			read = read.Element
		}
		infer(block.NestedBlocks[name].Block, content, read, false)
	}
	for name := range body.Attributes {
		if !isTop || !config.IsMeta(name) {
			allow(block, name)
		}
	}
	if shape != nil {
		for name := range shape.Fields {
			if hclsyntax.ValidIdentifier(name) && name == strings.ToLower(name) && (!isTop || !config.IsMeta(name)) {
				allow(block, name)
			}
		}
	}
}
