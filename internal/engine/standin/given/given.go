// Package given reads settle.hcl, which holds what a stand-in cannot guess, in the words of `terraform test`.
package given

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// FileName is the file that is read from beside a configuration.
const FileName = "settle.hcl"

const largestFile = 1 << 20

// File is what a user has given. The zero value gives nothing.
type File struct {
	Path      string
	Variables []Variable
	Overrides []Override
}

// Variable is the value of one of the root module's variables.
type Variable struct {
	Name  string
	Value cty.Value
	At    hcl.Range
}

// Override holds values for the attributes of a data source or a resource.
type Override struct {
	Target Target
	Values map[string]cty.Value
	At     hcl.Range
}

// Errorf words a mistake at a place in the file.
func Errorf(at hcl.Range, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", at.Filename, at.Start.Line, fmt.Sprintf(format, args...))
}

// Find reads the file at path or, with no path, the first settle.hcl in the directories.
func Find(path string, dirs ...string) (File, error) {
	if path != "" {
		return read(path)
	}
	for _, dir := range dirs {
		if file, err := read(filepath.Join(dir, FileName)); !errors.Is(err, os.ErrNotExist) {
			return file, err
		}
	}
	return File{}, nil
}

func read(path string) (File, error) {
	opened, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, largestFile+1))
	if err != nil {
		return File{}, err
	}
	if len(content) > largestFile {
		return File{}, fmt.Errorf("%s is larger than 1 MiB: read long values with file()", path)
	}
	return Parse(content, path)
}

var fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "variables"}, {Type: "override_data"}, {Type: "override_resource"},
}}

// Parse reads a file's content, and reports all that is wrong in it.
func Parse(content []byte, path string) (File, error) {
	// A heredoc would keep the carriage returns.
	parsed, problems := hclsyntax.ParseConfig(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), path,
		hcl.InitialPos)
	if problems.HasErrors() {
		return File{}, errorOf(problems[:1]) // The rest follows from the first.
	}
	body, problems := parsed.Body.Content(fileSchema)
	r := reader{File: File{Path: path}, context: &hcl.EvalContext{Functions: functions(filepath.Dir(path))}}
	r.errs = append(r.errs, errorOf(problems))
	for _, block := range body.Blocks {
		if block.Type == "variables" {
			r.variables(block)
		} else {
			r.override(block)
		}
	}
	return r.File, errors.Join(r.errs...)
}

func errorOf(problems hcl.Diagnostics) error {
	var errs []error
	for _, problem := range problems {
		errs = append(errs, Errorf(*problem.Subject, "%s: %s", problem.Summary, problem.Detail))
	}
	return errors.Join(errs...)
}

type reader struct {
	File
	context *hcl.EvalContext
	errs    []error
}

func (r *reader) failed(problems hcl.Diagnostics) bool {
	r.errs = append(r.errs, errorOf(problems))
	return problems.HasErrors()
}

func (r *reader) fail(at hcl.Range, format string, args ...any) {
	r.errs = append(r.errs, Errorf(at, format, args...))
}

func (r *reader) variables(block *hcl.Block) {
	attributes, problems := block.Body.JustAttributes()
	r.failed(problems)
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		value, problems := attributes[name].Expr.Value(r.context)
		if i := slices.IndexFunc(r.Variables, func(v Variable) bool { return v.Name == name }); i >= 0 {
			r.fail(attributes[name].Range, "the variable %s is given on line %d too: keep one", name,
				r.Variables[i].At.Start.Line)
		} else if !r.failed(problems) {
			r.Variables = append(r.Variables, Variable{name, value, attributes[name].Range})
		}
	}
}

// override_during makes no difference here, since given values are known in the plan.
var overrideSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{
	{Name: "target", Required: true}, {Name: "values"}, {Name: "override_during"},
}}

func (r *reader) override(block *hcl.Block) {
	body, problems := block.Body.Content(overrideSchema)
	if r.failed(problems) {
		return
	}
	override := Override{At: body.Attributes["target"].Range}
	traversal, problems := hcl.AbsTraversalForExpr(body.Attributes["target"].Expr)
	if problems.HasErrors() {
		r.fail(override.At, "the target must be an address with no quotes, such as module.a.data.http.b")
		return
	}
	override.Target = targetOf(traversal)
	for _, other := range r.Overrides {
		if other.Target == override.Target {
			r.fail(override.At, "%s is the target on line %d too: keep one", override.Target, other.At.Start.Line)
		}
	}
	if wanted := override.Target.BlockType(); block.Type != wanted {
		r.fail(override.At, "%s takes %s, not %s", override.Target, wanted, block.Type)
	}
	if values := body.Attributes["values"]; values != nil {
		switch value, problems := values.Expr.Value(r.context); {
		case r.failed(problems):
		case value.IsNull() || !value.Type().IsObjectType():
			r.fail(values.Range, "values must be an object, such as { id = 1 }")
		default:
			override.Values = value.AsValueMap()
		}
	}
	r.Overrides = append(r.Overrides, override)
}
