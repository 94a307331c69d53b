package usage

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/lists"
)

// function follows a call: what it expects of its arguments, and what of them is in its result.
func (in scope) function(e *hclsyntax.FunctionCallExpr) *flow {
	in.guarded = in.guarded || e.Name == "try" || e.Name == "can"
	all := lists.Each(e.Args, in.eval)
	if e.ExpandFinal {
		all[len(all)-1] = all[len(all)-1].as(List).element()
	}
	if parts := strings.Split(e.Name, "::"); len(parts) >= 3 && parts[0] == "provider" {
		return either(flowOf(in.providerFunction(parts[1], parts[len(parts)-1])), derived(all...))
	}
	if either(all...) == nil {
		return nil
	}
	c := call{in, e.Args, append(all, nil, nil)}
	if result := c.reshaped(strings.TrimPrefix(e.Name, "core::")); result != nil {
		return result
	}
	c.consume(strings.TrimPrefix(e.Name, "core::"))
	return derived(all...)
}

func (in scope) providerFunction(localName, name string) *Shape {
	source := in.call.Source(localName)
	if in.Functions[source] == nil {
		in.Functions[source] = map[string]*Shape{}
	}
	if in.Functions[source][name] == nil {
		in.Functions[source][name] = &Shape{}
	}
	return in.Functions[source][name]
}

// call is a function's arguments. There are two more values than expressions, so an index is safe.
type call struct {
	scope
	exprs []hclsyntax.Expression
	args  []*flow
}

func (c call) constant(i int) cty.Value {
	if i >= len(c.exprs) {
		return cty.DynamicVal
	}
	return constant(c.exprs[i])
}

func (c call) allAs(kind Kind) *flow {
	return either(lists.Each(c.args, func(arg *flow) *flow { return arg.as(kind) })...)
}

// reshaped is the result of a function that keeps its argument, or a part of it.
func (c call) reshaped(name string) *flow {
	first, second := c.args[0], c.args[1]
	switch name {
	case "sensitive", "nonsensitive", "ephemeralasnull":
		return first
	case "try", "coalesce":
		return either(c.args...).expect(like(c.exprs[len(c.exprs)-1]))
	case "chomp", "trimspace", "trim", "trimprefix", "trimsuffix", "lower", "tostring", "replace":
		return first.as(Text)
	case "jsondecode":
		return first.decoded(JSON, "")
	case "yamldecode":
		return first.decoded(YAML, "")
	case "base64decode", "textdecodebase64":
		return first.decoded(Base64, "").as(Text)
	case "split":
		separator, _ := plain(c.constant(0)).(string)
		return second.decoded(Separated, separator).as(List)
	case "tolist", "toset", "sort", "distinct", "compact", "reverse", "slice":
		return collectionOf(first.as(List).element())
	case "concat", "coalescelist", "setunion", "setsubtract", "setintersection":
		return collectionOf(c.allAs(List).element())
	case "flatten":
		return collectionOf(leaves(first.as(List).element()))
	case "tomap", "merge":
		return c.allAs(Map)
	case "values":
		return collectionOf(first.as(Map).element())
	case "zipmap":
		return collectionOf(second.as(List).element())
	case "one":
		return first.as(List).element()
	case "element":
		return c.index(first.as(List), cty.Zero)
	case "lookup":
		return either(c.index(first.as(Map), c.constant(1)), c.args[2])
	}
	return nil
}

// leaves goes into the collections that the configuration built.
func leaves(f *flow) *flow {
	if f == nil || f.items == nil {
		return f
	}
	return either(&flow{shapes: f.shapes, fields: f.fields, from: f.from}, leaves(f.items))
}

// consume notes what a function expects whose result keeps nothing of its arguments.
func (c call) consume(name string) {
	first := c.args[0]
	switch name {
	case "cidrhost", "cidrsubnet", "cidrsubnets", "cidrnetmask", "cidrcontains":
		first.expect(Shape{Kind: Text, Format: CIDR})
	case "tonumber", "min", "max", "abs", "ceil", "floor", "pow", "log", "signum", "range":
		c.allAs(Number)
	case "parseint":
		first.expect(Shape{Kind: Text, Format: Digits})
	case "tobool":
		first.as(Bool)
	case "keys":
		first.as(Map)
	case "join", "formatlist":
		c.args[1].as(List)
	case "formatdate":
		c.args[1].expect(Shape{Kind: Text, Format: Timestamp})
	case "timeadd", "timecmp":
		first.expect(Shape{Kind: Text, Format: Timestamp})
	case "contains":
		first.as(List)
		if choices, listed := c.exprs[0].(*hclsyntax.TupleConsExpr); listed && len(choices.Exprs) > 0 {
			c.args[1].expect(equalTo(choices.Exprs[0]))
		}
	case "templatefile":
		c.templateFile()
	}
}

// templateFile follows the variables into a template whose path is plain.
func (c call) templateFile() {
	dir := cty.ObjectVal(map[string]cty.Value{"module": cty.StringVal(c.call.Dir)})
	value, _ := c.exprs[0].Value(&hcl.EvalContext{Variables: map[string]cty.Value{"path": dir}})
	path, isText := plain(value).(string)
	if !isText || c.args[1] == nil {
		return
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.call.Dir, path)
	}
	content, _ := os.ReadFile(path) // The engine reports a template that is missing or wrong.
	if template, problems := hclsyntax.ParseTemplate(content, path, hcl.InitialPos); !problems.HasErrors() {
		scope{tracer: c.tracer, bound: c.args[1].fields}.eval(template)
	}
}
