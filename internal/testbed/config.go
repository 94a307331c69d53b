package testbed

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// declaration is a resource or data block. Of the meta-arguments, only depends_on is understood.
type declaration struct {
	body  *hclsyntax.Body
	needs []string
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
		needs := references(block.Body)
		delete(block.Body.Attributes, "depends_on")
		config[address] = declaration{block.Body, needs}
	}
	return config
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
	return &hcl.EvalContext{
		Variables: nest(values),
		Functions: map[string]function.Function{
			"length":  stdlib.LengthFunc,
			"concat":  stdlib.ConcatFunc,
			"sort":    stdlib.SortFunc,
			"upper":   stdlib.UpperFunc,
			"replace": stdlib.ReplaceFunc,
		},
	}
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
