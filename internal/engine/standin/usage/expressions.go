package usage

import (
	"maps"
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/lists"
)

// scope is where an expression stands.
type scope struct {
	*tracer
	file string
	// bound are the names that loops and blocks bring in, such as "each".
	bound map[string]*flow
	// item is the element that a splat is at.
	item *flow
	// guarded is set within a conditional, try or can, where an empty list is provided for.
	guarded bool
	// takes knows what the arguments of the block's provider accept.
	takes func(name string) Shape
}

func (in scope) with(name string, value *flow) scope {
	bound := map[string]*flow{}
	maps.Copy(bound, in.bound)
	bound[name], in.bound = value, bound
	return in
}

func (in scope) eval(expr hclsyntax.Expression) *flow {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return in.traverse(in.reference(e.Traversal))
	case *hclsyntax.RelativeTraversalExpr:
		return in.traverse(in.eval(e.Source), e.Traversal)
	case *hclsyntax.IndexExpr:
		return either(in.index(in.eval(e.Collection), constant(e.Key)), derived(in.eval(e.Key)))
	case *hclsyntax.SplatExpr:
		in.item = in.eval(e.Source).as(List).element()
		return collectionOf(in.eval(e.Each))
	case *hclsyntax.AnonSymbolExpr:
		return in.item
	case *hclsyntax.ParenthesesExpr:
		return in.eval(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return in.eval(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		return in.template(e.Parts)
	case *hclsyntax.TemplateJoinExpr:
		return derived(in.eval(e.Tuple))
	case *hclsyntax.TupleConsExpr:
		return collectionOf(either(lists.Each(e.Exprs, in.eval)...))
	case *hclsyntax.ObjectConsExpr:
		return in.object(e.Items)
	case *hclsyntax.ObjectConsKeyExpr:
		return in.eval(e.Wrapped)
	case *hclsyntax.ForExpr:
		return in.loop(e)
	case *hclsyntax.ConditionalExpr:
		in.eval(e.Condition).as(Bool)
		in.guarded = true
		return either(in.eval(e.TrueResult).expect(like(e.FalseResult)),
			in.eval(e.FalseResult).expect(like(e.TrueResult)))
	case *hclsyntax.UnaryOpExpr:
		return derived(in.eval(e.Val).as(operand(e.Op)))
	case *hclsyntax.BinaryOpExpr:
		return in.operation(e)
	case *hclsyntax.FunctionCallExpr:
		return in.function(e)
	}
	return nil
}

// reference resolves the start of a traversal, and returns the steps that are left.
func (in scope) reference(traversal hcl.Traversal) (*flow, hcl.Traversal) {
	name := func(i int) string {
		if i < len(traversal) {
			if step, isName := traversal[i].(hcl.TraverseAttr); isName {
				return step.Name
			}
		}
		return ""
	}
	root := traversal.RootName()
	if value, isBound := in.bound[root]; isBound || name(1) == "" {
		return value, traversal[1:]
	}
	switch root {
	case "var":
		return in.variable(name(1)), traversal[2:]
	case "local":
		return in.value("local." + name(1)), traversal[2:]
	case "module":
		return in.outputs(name(1), name(2)), traversal[2:]
	case "data", "ephemeral":
		return in.resource(root + "." + name(1) + "." + name(2)), traversal[min(3, len(traversal)):]
	}
	return in.resource(root + "." + name(1)), traversal[2:]
}

func (in scope) traverse(value *flow, steps hcl.Traversal) *flow {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			value = value.field(step.Name)
		case hcl.TraverseIndex:
			value = in.index(value, step.Key)
		}
	}
	return value
}

// longestList bounds what an index in a configuration can make a stand-in build.
const longestList = 256

// index takes an element by a key, which is unknown unless the configuration spells it out.
func (in scope) index(collection *flow, key cty.Value) *flow {
	if collection == nil {
		return nil
	}
	if key.Type() == cty.String && !key.IsNull() {
		return collection.field(key.AsString())
	}
	for _, shape := range collection.shapes {
		shape.Indexed = shape.Indexed || !in.guarded
		if key.Type() == cty.Number && !key.IsNull() {
			position, _ := key.AsBigFloat().Int64()
			shape.Kind, shape.Length = List, max(shape.Length, int(min(position+1, longestList)))
		}
	}
	return collection.element()
}

// constant is the value of an expression that refers to nothing, or else unknown.
func constant(expr hclsyntax.Expression) cty.Value {
	value, problems := expr.Value(nil)
	if problems.HasErrors() || !value.IsWhollyKnown() {
		return cty.DynamicVal
	}
	return value
}

var (
	ipv4Length = regexp.MustCompile(`^/(32|24)\b`)
	ipv6Length = regexp.MustCompile(`^/(128|64|56|48)\b`)
)

func (in scope) template(parts []hclsyntax.Expression) *flow {
	var result *flow
	for i, part := range parts {
		value := in.eval(part).as(Text)
		if value != nil && i+1 < len(parts) {
			switch next, _ := plain(constant(parts[i+1])).(string); {
			case ipv4Length.MatchString(next):
				value.expect(Shape{Format: IPv4})
			case ipv6Length.MatchString(next):
				value.expect(Shape{Format: IPv6})
			}
		}
		result = derived(result, value)
	}
	return result
}

func (in scope) object(items []hclsyntax.ObjectConsItem) *flow {
	fields := map[string]*flow{}
	var others *flow
	for _, item := range items {
		if name, isText := plain(constant(item.KeyExpr)).(string); isText {
			fields[name] = in.eval(item.ValueExpr)
		} else {
			others = either(others, collectionOf(in.eval(item.ValueExpr)), derived(in.eval(item.KeyExpr)))
		}
	}
	return either(objectOf(fields), others)
}

func (in scope) loop(e *hclsyntax.ForExpr) *flow {
	in = in.with(e.ValVar, in.eval(e.CollExpr).element()).with(e.KeyVar, nil)
	condition, key := in.eval(e.CondExpr).as(Bool), in.eval(e.KeyExpr).as(Text)
	result := collectionOf(in.eval(e.ValExpr))
	if e.Group {
		result = collectionOf(result)
	}
	return either(result, derived(condition, key))
}

func (in scope) operation(e *hclsyntax.BinaryOpExpr) *flow {
	left, right := in.eval(e.LHS), in.eval(e.RHS)
	switch e.Op {
	case hclsyntax.OpEqual:
		return derived(left.expect(equalTo(e.RHS)), right.expect(equalTo(e.LHS)))
	case hclsyntax.OpNotEqual:
		return derived(left, right)
	}
	return derived(left.as(operand(e.Op)), right.as(operand(e.Op)))
}

func operand(op *hclsyntax.Operation) Kind {
	if op == hclsyntax.OpLogicalAnd || op == hclsyntax.OpLogicalOr || op == hclsyntax.OpLogicalNot {
		return Bool
	}
	return Number
}

// like is the use of a value in the place of this expression.
func like(expr hclsyntax.Expression) Shape {
	switch e := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		return Shape{Kind: List}
	case *hclsyntax.ObjectConsExpr:
		return Shape{Kind: Map}
	case *hclsyntax.TemplateExpr:
		return Shape{Kind: Text}
	case *hclsyntax.LiteralValueExpr:
		return Shape{Kind: KindOf(e.Val.Type())}
	}
	return Shape{}
}

// equalTo is the use of a value that is compared with this expression. A check for emptiness is no example.
func equalTo(expr hclsyntax.Expression) Shape {
	use := like(expr)
	if example := plain(constant(expr)); example != "" {
		use.Example = example
	}
	return use
}

// plain is a text, number or bool as Go has it, and nil for any other value.
func plain(value cty.Value) any {
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		return value.AsString()
	case value.Type() == cty.Bool:
		return value.True()
	case value.Type() == cty.Number:
		number, _ := value.AsBigFloat().Float64()
		return number
	}
	return nil
}
