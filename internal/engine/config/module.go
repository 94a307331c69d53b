// Package config reads as much of a configuration as Settle has to know before an
// engine runs it: its providers, and whatever reaches outside.
package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine"
)

// File is one parsed file.
type File struct {
	Path    string
	Content []byte
	Body    hcl.Body
}

// IsJSON reports whether the file has the JSON syntax.
func (f File) IsJSON() bool { return strings.HasSuffix(f.Path, ".json") }

// Module is the files of one directory.
type Module struct {
	Dir   string
	Files []File
	// Sources maps the local names in required_providers to sources.
	Sources map[string]string
}

// IsConfig reports whether an engine would read a file of this name as configuration.
func IsConfig(name string, engineName string) bool { return hasExtension(name, engineName, "") }

// IsTest reports whether an engine would read a file of this name as a test.
func IsTest(name string, engineName string) bool { return hasExtension(name, engineName, "test") }

func hasExtension(name, engineName, kind string) bool {
	if strings.HasPrefix(name, ".") {
		return false
	}
	native := ""
	if kind != "" {
		native = ".hcl"
	}
	for _, family := range []string{".tf", ".tofu"} {
		if family == ".tofu" && engineName == engine.Terraform {
			continue
		}
		if strings.HasSuffix(name, family+kind+native) || strings.HasSuffix(name, family+kind+".json") {
			return true
		}
	}
	return false
}

// ErrNoConfig is a directory with no configuration in it.
var ErrNoConfig = errors.New("holds no configuration: there is no .tf file in it")

// Require says what is wrong if dir is not the directory of a configuration.
func Require(dir string) error {
	switch info, err := os.Stat(dir); {
	case os.IsNotExist(err):
		return fmt.Errorf("the directory %s does not exist", dir)
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is a file: give its directory, %s", dir, filepath.Dir(dir))
	}
	entries, err := os.ReadDir(dir)
	if err == nil && !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() && IsConfig(e.Name(), engine.OpenTofu) }) {
		return fmt.Errorf("the directory %s %w", dir, ErrNoConfig)
	}
	return err
}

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
				module.Sources[name] = sourceOf(name, attribute.Expr)
			}
		}
	}
	return module, nil
}

// inEngineOrder drops each .tf file that a .tofu file stands in for, and puts overrides last.
func inEngineOrder(files []File) []File {
	var plain, overrides []File
	for _, file := range files {
		stem := strings.TrimSuffix(file.Path, ".json")
		twin := strings.TrimSuffix(stem, ".tf") + ".tofu" + file.Path[len(stem):]
		name := strings.TrimSuffix(filepath.Base(stem), filepath.Ext(stem))
		switch {
		case slices.ContainsFunc(files, func(other File) bool { return other.Path == twin }):
		case name == "override" || strings.HasSuffix(name, "_override"):
			overrides = append(overrides, file)
		default:
			plain = append(plain, file)
		}
	}
	return append(plain, overrides...)
}

// ParseFiles parses the files in dir whose names are wanted.
func ParseFiles(dir, shown string, wanted func(name string) bool) ([]File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []File
	for _, entry := range entries {
		if entry.IsDir() || !wanted(entry.Name()) {
			continue
		}
		file := File{Path: filepath.Join(dir, entry.Name())}
		if file.Content, err = os.ReadFile(file.Path); err != nil {
			return nil, err
		}
		var parsed *hcl.File
		var problems hcl.Diagnostics
		if name := filepath.Join(shown, entry.Name()); file.IsJSON() {
			parsed, problems = hcljson.Parse(file.Content, name)
		} else {
			parsed, problems = hclsyntax.ParseConfig(file.Content, name, hcl.InitialPos)
		}
		if problems.HasErrors() {
			return nil, errors.Join(problems.Errs()[:min(len(problems.Errs()), maxSyntaxErrors)]...)
		}
		file.Body = parsed.Body
		files = append(files, file)
	}
	return files, nil
}

const maxSyntaxErrors = 3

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

func sourceOf(localName string, requirement hcl.Expression) string {
	pairs, _ := hcl.ExprMap(requirement) // The old form is a bare version.
	for _, pair := range pairs {
		if literal(pair.Key) != "source" {
			continue
		}
		source := strings.ToLower(literal(pair.Value))
		for _, host := range engine.Hosts {
			source = strings.TrimPrefix(source, host+"/")
		}
		if !strings.Contains(source, "/") {
			return "hashicorp/" + source
		}
		return source
	}
	return impliedSource(localName)
}

func literal(expr hcl.Expression) string {
	value, problems := expr.Value(nil)
	if problems.HasErrors() || value.IsNull() || value.Type() != cty.String {
		return ""
	}
	return value.AsString()
}

// Blocks returns the module's top-level blocks of a type that has these labels.
func (m *Module) Blocks(kind string, labels ...string) hcl.Blocks {
	var blocks hcl.Blocks
	for _, file := range m.Files {
		blocks = append(blocks, Blocks(file.Body, kind, labels...)...)
	}
	return blocks
}

// Blocks returns a body's blocks of a type. Malformed ones are left for the engine to refuse.
func Blocks(body hcl.Body, kind string, labels ...string) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: kind, LabelNames: labels}}})
	return content.Blocks
}

// Attribute returns a body's attribute, or nil.
func Attribute(body hcl.Body, name string) *hcl.Attribute {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// Place is a range's file and line.
func Place(r hcl.Range) string { return fmt.Sprintf("%s:%d", r.Filename, r.Start.Line) }
