package config

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Blocks returns a body's blocks of a type. Malformed ones are left for the engine to refuse.
func Blocks(body hcl.Body, kind string, labels ...string) hcl.Blocks {
	content, _, _ := body.PartialContent(
		&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: kind, LabelNames: labels}}})
	return content.Blocks
}

// Attribute returns a body's attribute, or nil.
func Attribute(body hcl.Body, name string) *hcl.Attribute {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// Place is a range's file and line.
func Place(r hcl.Range) string { return fmt.Sprintf("%s:%d", r.Filename, r.Start.Line) }

// Literal is the text that an expression spells out, or "" if it is anything else.
func Literal(expr hcl.Expression) string {
	value, problems := expr.Value(nil)
	if problems.HasErrors() || value.IsNull() || value.Type() != cty.String {
		return ""
	}
	return value.AsString()
}

// References returns what an expression names, also where JSON writes a bare address as a string.
func References(expr hcl.Expression) []hcl.Traversal {
	if traversal, problems := hcl.AbsTraversalForExpr(expr); !problems.HasErrors() {
		return []hcl.Traversal{traversal}
	}
	return expr.Variables()
}

// Path gives a reference's names and leaves out its indexes.
func Path(traversal hcl.Traversal) string {
	names := []string{traversal.RootName()}
	for _, step := range traversal {
		if attribute, isName := step.(hcl.TraverseAttr); isName {
			names = append(names, attribute.Name)
		}
	}
	return strings.Join(names, ".")
}
