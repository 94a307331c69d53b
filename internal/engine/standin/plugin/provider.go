// Package plugin speaks the plugin protocol for the stand-ins: it serves providers whose
// schema is known only at run time, and it talks to other providers' programs.
package plugin

import (
	"context"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// Provider is all that a stand-in serves.
type Provider struct {
	// Settings is the schema of its block, if that takes any, and Configured words a warning about them.
	Settings   *tfjson.Schema
	Configured func(settings cty.Value) (summary, detail string)

	Resources map[string]Resource
	// DataSources and Ephemerals differ only in how the engine treats them.
	DataSources, Ephemerals map[string]Source
	Functions               map[string]Function
}

// Has reports whether the provider has a type for "resource", "data" or "ephemeral" blocks.
func (p Provider) Has(mode, typeName string) bool {
	return mode == "resource" && p.Resources[typeName].Schema != nil ||
		mode == "data" && p.DataSources[typeName].Schema != nil ||
		mode == "ephemeral" && p.Ephemerals[typeName].Schema != nil
}

// Resource is a managed resource type that keeps nothing but its state.
type Resource struct {
	Schema *tfjson.Schema
	// Plan is for a create, whose prior value is null, or an update.
	Plan func(Change) (Change, error)
	// Apply returns the new state. For a delete, planned and the result are null.
	// Nil means that the plan is all there is.
	Apply func(ctx context.Context, prior, planned cty.Value) (cty.Value, error)
}

// Change is a plan's question, in which Value is the configuration, and then its answer.
type Change struct {
	Prior, Value cty.Value
	// Private stays with the object from one plan to the next.
	Private []byte
	// Replace names the attributes that force a replacement.
	Replace []string
}

// Source is a data source or an ephemeral resource.
type Source struct {
	Schema *tfjson.Schema
	Read   func(ctx context.Context, config cty.Value) (cty.Value, error)
}

// Function is a provider's function.
type Function struct {
	Signature *tfjson.FunctionSignature
	Call      func(ctx context.Context, arguments []cty.Value) (cty.Value, error)
}

// ParameterType is the type of the argument at a position.
func (f Function) ParameterType(position int) cty.Type {
	if position < len(f.Signature.Parameters) {
		return f.Signature.Parameters[position].Type
	}
	return f.Signature.VariadicParameter.Type
}
