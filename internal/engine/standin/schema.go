package standin

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin/usage"
	"github.com/settle/settle/internal/lists"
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
		"resource": provider.ResourceSchemas, "data": provider.DataSourceSchemas,
		"ephemeral": provider.EphemeralResourceSchemas,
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

// inference is a place in a schema that is being inferred.
type inference struct {
	// isTop is the block of the resource itself, and isRead that it is no managed one.
	isTop, isRead bool
	// needsTypes is set within the repeated blocks of a data source, where an open type makes the engines crash.
	needsTypes bool
}

// widen makes a block's schema take what a body writes and what a shape reads.
func (in inference) widen(block *tfjson.SchemaBlock, body *hclsyntax.Body, shape *usage.Shape) {
	for _, nested := range body.Blocks {
		if name, content := config.Content(nested); !in.isTop || !config.IsMeta(name) {
			in.widenNested(block, name, content, shape.Field(name))
		}
	}
	names := slices.Collect(maps.Keys(body.Attributes))
	if shape != nil {
		names = append(names, lists.Where(slices.Collect(maps.Keys(shape.Fields)), attributeName.MatchString)...)
	}
	for _, name := range names {
		if in.isTop && config.IsMeta(name) {
			continue
		}
		allow(block, name)
		// A list or a map that one block spells out counts for more than text that was guessed for another.
		attribute := block.Attributes[name]
		if in.needsTypes && attribute != nil && !attribute.AttributeType.IsCollectionType() {
			attribute.AttributeType = guessType(name, body.Attributes[name])
		}
	}
}

var attributeName = regexp.MustCompile(`^[a-z0-9_]+$`)

func (in inference) widenNested(block *tfjson.SchemaBlock, name string, body *hclsyntax.Body, shape *usage.Shape) {
	if block.NestedBlocks == nil {
		block.NestedBlocks = map[string]*tfjson.SchemaBlockType{}
	}
	if block.NestedBlocks[name] == nil {
		delete(block.Attributes, name) // JSON, or a reference, took it for an attribute.
		block.NestedBlocks[name] = &tfjson.SchemaBlockType{
			NestingMode: tfjson.SchemaNestingModeList, Block: &tfjson.SchemaBlock{},
		}
	}
	nested := block.NestedBlocks[name]
	if shape != nil && len(shape.Fields) > 0 {
		nested.NestingMode = tfjson.SchemaNestingModeSingle
	} else if shape != nil {
		shape = shape.Element
	}
	inference{isRead: in.isRead, needsTypes: in.isRead}.widen(nested.Block, body, shape)
}

var (
	mapArgument    = regexp.MustCompile(`(^|_)(labels|tags|annotations|headers|variables)$`)
	numberArgument = regexp.MustCompile(`(^|_)(ms|seconds|minutes|hours|days|attempts|retries|bytes|alias)$`)
	listArgument   = regexp.MustCompile(`[^sui]s$`)
)

// guessType goes by how an argument is written, and else by its name. Numbers and bools pass as text.
func guessType(name string, written *hclsyntax.Attribute) cty.Type {
	if written != nil {
		switch e := written.Expr.(type) {
		case *hclsyntax.TupleConsExpr, *hclsyntax.SplatExpr:
			return cty.List(cty.String)
		case *hclsyntax.ObjectConsExpr:
			return cty.Map(cty.String)
		case *hclsyntax.TemplateExpr, *hclsyntax.LiteralValueExpr:
			return cty.String
		case *hclsyntax.ForExpr:
			if e.KeyExpr != nil {
				return cty.Map(cty.String)
			}
			return cty.List(cty.String)
		}
	}
	switch {
	case mapArgument.MatchString(name):
		return cty.Map(cty.String)
	case listArgument.MatchString(name) && !numberArgument.MatchString(name):
		return cty.List(cty.String)
	}
	return cty.String
}
