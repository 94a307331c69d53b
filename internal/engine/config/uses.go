package config

import (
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
