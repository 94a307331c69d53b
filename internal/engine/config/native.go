package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Native returns a body as a syntax tree. JSON does not tell blocks from arguments, so
// all but its dynamic blocks come out as arguments.
func Native(body hcl.Body) *hclsyntax.Body {
	if native, isNative := body.(*hclsyntax.Body); isNative {
		return native
	}
	native := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	attributes, _ := body.JustAttributes() // The engine reports what is wrong here.
	for name, attribute := range attributes {
		if name != "dynamic" {
			value, _ := attribute.Expr.Value(nil) // With no context, templates stay text.
			native.Attributes[name] = &hclsyntax.Attribute{Name: name, Expr: nativeOf(value), SrcRange: attribute.Range}
		}
	}
	for _, dynamic := range Blocks(body, "dynamic", "name") {
		inner := Native(dynamic.Body)
		delete(inner.Attributes, "content")
		for _, content := range Blocks(dynamic.Body, "content") {
			inner.Blocks = append(inner.Blocks, &hclsyntax.Block{Type: "content", Body: Native(content.Body)})
		}
		native.Blocks = append(native.Blocks, &hclsyntax.Block{Type: "dynamic", Labels: dynamic.Labels, Body: inner})
	}
	return native
}

func nativeOf(value cty.Value) hclsyntax.Expression {
	switch {
	case value.IsNull() || !value.IsKnown():
	case value.Type() == cty.String:
		template, problems := hclsyntax.ParseTemplate([]byte(value.AsString()), "", hcl.InitialPos)
		if !problems.HasErrors() {
			return template
		}
	case value.Type().IsTupleType():
		tuple := &hclsyntax.TupleConsExpr{}
		for _, item := range value.Elements() {
			tuple.Exprs = append(tuple.Exprs, nativeOf(item))
		}
		return tuple
	case value.Type().IsObjectType():
		object := &hclsyntax.ObjectConsExpr{}
		for key, item := range value.Elements() {
			object.Items = append(object.Items,
				hclsyntax.ObjectConsItem{KeyExpr: nativeOf(key), ValueExpr: nativeOf(item)})
		}
		return object
	}
	return &hclsyntax.LiteralValueExpr{Val: value}
}

// Content returns the type and the body of a nested block, also of a dynamic one.
func Content(block *hclsyntax.Block) (name string, body *hclsyntax.Body) {
	if block.Type != "dynamic" || len(block.Labels) != 1 {
		return block.Type, block.Body
	}
	for _, inner := range block.Body.Blocks {
		if inner.Type == "content" {
			return block.Labels[0], inner.Body
		}
	}
	return block.Labels[0], &hclsyntax.Body{}
}
