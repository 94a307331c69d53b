// Package config reads as much of a configuration as Settle has to know before an
// engine runs it: its providers, and whatever reaches outside.
package config

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
)

// Module is the files of one directory.
type Module struct {
	Dir   string
	Files []File
	// Sources maps the local names in required_providers to sources.
	Sources map[string]string
	// Pins are the entries of required_providers as they are written.
	Pins []Pin
}

// Pin is a provider's address, with any host, and the versions that a module accepts.
type Pin struct{ Source, Address, Versions string }

// Load parses the configuration in dir. Messages call the directory shown.
func Load(dir, shown, engineName string) (*Module, error) {
	files, err := ParseFiles(dir, shown, func(name string) bool { return IsConfig(name, engineName) })
	if err != nil {
		return nil, err
	}
	module := &Module{Dir: dir, Files: inEngineOrder(files), Sources: map[string]string{}}
	for _, terraform := range module.Blocks("terraform") {
		for _, required := range Blocks(terraform.Body, "required_providers") {
			attributes, _ := required.Body.JustAttributes() // The engine reports what is wrong here.
			for name, attribute := range attributes {
				pin := pinOf(name, attribute.Expr)
				module.Sources[name], module.Pins = pin.Source, append(module.Pins, pin)
			}
		}
	}
	return module, nil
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
			if source := Attribute(call.Body, "source"); source != nil && strings.HasPrefix(Literal(source.Expr), ".") {
				queue = append(queue, filepath.Join(real, Literal(source.Expr)))
			}
		}
	}
	return modules
}

// Source is the source, such as "hetznercloud/hcloud", of a provider's local name.
// The engines' default registries are left out of it.
func (m *Module) Source(localName string) string {
	if source, declared := m.Sources[localName]; declared {
		return source
	}
	return impliedSource(localName)
}

// Builtin is the source of terraform_data and terraform_remote_state.
const Builtin = "terraform.io/builtin/terraform"

func impliedSource(localName string) string {
	if localName == "terraform" {
		return Builtin
	}
	return "hashicorp/" + localName
}

func pinOf(localName string, requirement hcl.Expression) Pin {
	pin := Pin{Address: impliedSource(localName), Versions: Literal(requirement)} // The old form is a bare version.
	pairs, _ := hcl.ExprMap(requirement)
	for _, pair := range pairs {
		switch Literal(pair.Key) {
		case "source":
			pin.Address = strings.ToLower(Literal(pair.Value))
		case "version":
			pin.Versions = Literal(pair.Value)
		}
	}
	pin.Source = engine.SourceAt(pin.Address)
	return pin
}

// Blocks returns the module's top-level blocks of a type that has these labels.
func (m *Module) Blocks(kind string, labels ...string) hcl.Blocks {
	var blocks hcl.Blocks
	for _, file := range m.Files {
		blocks = append(blocks, Blocks(file.Body, kind, labels...)...)
	}
	return blocks
}

// Variable returns the block that declares a variable, or nil.
func (m *Module) Variable(name string) *hcl.Block {
	return lists.First(m.Blocks("variable", "name"), func(block *hcl.Block) bool { return block.Labels[0] == name })
}
