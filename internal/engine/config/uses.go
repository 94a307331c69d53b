package config

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Use is a resource, data source, ephemeral resource or action.
type Use struct {
	*hcl.Block
	// Source is its provider's.
	Source string
}

// Name is the address within its module.
func (u Use) Name() string {
	return strings.TrimPrefix(u.Type+"."+strings.Join(u.Labels, "."), "resource.")
}

func (u Use) String() string { return u.Name() + " (" + Place(u.DefRange) + ")" }

// Uses lists every block that a provider serves.
func (m *Module) Uses() []Use {
	var blocks hcl.Blocks
	for _, kind := range []string{"resource", "data", "ephemeral", "action"} {
		blocks = append(blocks, m.Blocks(kind, "type", "name")...)
	}
	for _, check := range m.Blocks("check", "name") {
		blocks = append(blocks, Blocks(check.Body, "data", "type", "name")...)
	}
	uses := make([]Use, len(blocks))
	for i, block := range blocks {
		localName, _, _ := strings.Cut(block.Labels[0], "_")
		if provider := Attribute(block.Body, "provider"); provider != nil {
			if references := References(provider.Expr); len(references) > 0 {
				localName = references[0].RootName()
			}
		}
		uses[i] = Use{Block: block, Source: m.Source(localName)}
	}
	return uses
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

// LoadTree parses the configuration in dir and the local modules that it calls.
// It leaves out what it cannot read.
func LoadTree(dir, engineName string) []*Module {
	var modules []*Module
	seen := map[string]bool{}
	for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
		real, err := filepath.EvalSymlinks(queue[0])
		if err != nil || seen[real] {
			continue
		}
		seen[real] = true
		module, err := Load(real, queue[0], engineName)
		if err != nil {
			continue
		}
		modules = append(modules, module)
		for _, call := range module.Blocks("module", "name") {
			if source := Attribute(call.Body, "source"); source != nil && strings.HasPrefix(literal(source.Expr), ".") {
				queue = append(queue, filepath.Join(real, literal(source.Expr)))
			}
		}
	}
	return modules
}
