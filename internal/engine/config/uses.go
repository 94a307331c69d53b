package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/settle/settle/internal/lists"
)

// Use is a resource, data source, ephemeral resource or action.
type Use struct {
	*hcl.Block
	// Source is its provider's.
	Source string
	File   File
	// InCheck is set for a data source within a check block.
	InCheck bool
}

// Name is the address within its module.
func (u Use) Name() string {
	return strings.TrimPrefix(u.Type+"."+strings.Join(u.Labels, "."), "resource.")
}

func (u Use) String() string { return u.Name() + " (" + Place(u.DefRange) + ")" }

// Uses lists every block that a provider serves. One that an override file amends is listed again.
func (m *Module) Uses() []Use {
	var uses []Use
	for _, file := range m.Files {
		for _, kind := range []string{"resource", "data", "ephemeral", "action"} {
			for _, block := range Blocks(file.Body, kind, "type", "name") {
				uses = append(uses, Use{Block: block, File: file})
			}
		}
		for _, check := range Blocks(file.Body, "check", "name") {
			for _, block := range Blocks(check.Body, "data", "type", "name") {
				uses = append(uses, Use{Block: block, File: file, InCheck: true})
			}
		}
	}
	// Overrides come last, and the last choice of a provider holds for all blocks of that name.
	chosen := map[string]string{}
	for _, use := range uses {
		if provider := Attribute(use.Body, "provider"); provider != nil && len(References(provider.Expr)) > 0 {
			chosen[use.Name()] = References(provider.Expr)[0].RootName()
		}
	}
	for i, use := range uses {
		implied, _, _ := strings.Cut(use.Labels[0], "_")
		uses[i].Source = m.Source(cmp.Or(chosen[use.Name()], implied))
	}
	return uses
}

// UsesIn lists those in one of the module's files.
func (m *Module) UsesIn(file File) []Use {
	return lists.Where(m.Uses(), func(use Use) bool { return use.File.Path == file.Path })
}

// IsMeta reports whether the engine, and not the provider, reads this argument or block of a resource.
func IsMeta(name string) bool {
	return slices.Contains([]string{
		"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection",
	}, name)
}
