package testbed

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/lists"
)

// declaration is a resource or data block. Of the meta-arguments, only depends_on and ignore_changes
// are understood.
type declaration struct {
	body  *hclsyntax.Body
	needs []string
	// ignored holds paths as they are written.
	ignored []string
}

// configuration holds declarations by address, with "data." before a data source's.
type configuration map[string]declaration

func parse(t testing.TB, source string) configuration {
	t.Helper()
	file, problems := hclsyntax.ParseConfig([]byte(source), "main.tf", hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatalf("%v\n%s", problems, source)
	}
	config := configuration{}
	root, _ := file.Body.(*hclsyntax.Body)
	for _, block := range root.Blocks {
		address := strings.Join(block.Labels, ".")
		if block.Type == "data" {
			address = "data." + address
		}
		ignored := takeIgnored(block.Body, file.Bytes)
		needs := references(block.Body)
		delete(block.Body.Attributes, "depends_on")
		config[address] = declaration{block.Body, needs, ignored}
	}
	return config
}

// takeIgnored removes a lifecycle block, and returns its ignore_changes.
func takeIgnored(body *hclsyntax.Body, source []byte) (paths []string) {
	body.Blocks = slices.DeleteFunc(body.Blocks, func(block *hclsyntax.Block) bool {
		if ignored := block.Body.Attributes["ignore_changes"]; block.Type == "lifecycle" && ignored != nil {
			entries, _ := hcl.ExprList(ignored.Expr)
			paths = lists.Each(entries, func(entry hcl.Expression) string {
				return string(entry.Range().SliceBytes(source))
			})
			return true
		}
		return false
	})
	return paths
}

// ignoring returns a configuration with the prior values at the ignored paths, as the engines pass it on.
func (d declaration) ignoring(config, prior cty.Value) cty.Value {
	if d.ignored == nil {
		return config
	}
	return must(cty.Transform(config, func(path cty.Path, value cty.Value) (cty.Value, error) {
		var written string
		for _, step := range path {
			switch step := step.(type) {
			case cty.GetAttrStep:
				written += "." + step.Name
			case cty.IndexStep:
				written += "[" + show(step.Key) + "]"
			}
		}
		if !slices.Contains(d.ignored, strings.TrimPrefix(written, ".")) {
			return value, nil
		}
		return path.Apply(prior)
	}))
}

func references(body *hclsyntax.Body) (addresses []string) {
	for _, attr := range body.Attributes {
		for _, traversal := range attr.Expr.Variables() {
			address, length := traversal.RootName(), 2
			if address == "data" {
				length++
			}
			for _, step := range traversal[1:min(len(traversal), length)] {
				if name, isName := step.(hcl.TraverseAttr); isName {
					address += "." + name.Name
				}
			}
			addresses = append(addresses, address)
		}
	}
	for _, block := range body.Blocks {
		addresses = append(addresses, references(block.Body)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(addresses)))
}

func typeOf(address string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(address, "data."), ".")
	return name
}

// scope makes values available by their addresses.
func scope(values map[string]cty.Value) *hcl.EvalContext {
	return &hcl.EvalContext{Variables: nest(values), Functions: functions}
}

func nest(values map[string]cty.Value) map[string]cty.Value {
	out, groups := map[string]cty.Value{}, map[string]map[string]cty.Value{}
	for address, value := range values {
		head, rest, deeper := strings.Cut(address, ".")
		if !deeper {
			out[head] = value
			continue
		}
		if groups[head] == nil {
			groups[head] = map[string]cty.Value{}
		}
		groups[head][rest] = value
	}
	for head, group := range groups {
		out[head] = cty.ObjectVal(nest(group))
	}
	return out
}

// literal reads the arguments of a block that refers to nothing.
func (b *Bed) literal(schema *tfprotov6.Schema, arguments string) cty.Value {
	b.T.Helper()
	body := parse(b.T, `list "l" {`+"\n"+arguments+"\n}")["l"].body
	value, problems := hcldec.Decode(body, spec(schema.Block), nil)
	if problems.HasErrors() {
		b.T.Fatal(problems)
	}
	return value
}
