package standin

import (
	"context"
	"net/netip"
	"regexp"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine/standin/madeup"
	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/engine/standin/usage"
)

// functionRunner serves a provider's functions: from its own program, which is started
// at the first call and never configured, or else made up.
type functionRunner struct {
	*Spec

	mu    sync.Mutex
	child *plugin.Child
}

var anySignature = &tfjson.FunctionSignature{
	ReturnType:        cty.DynamicPseudoType,
	VariadicParameter: &tfjson.FunctionParameter{Name: "arguments", Type: cty.DynamicPseudoType, IsNullable: true},
}

func (r *functionRunner) all() map[string]plugin.Function {
	functions := map[string]plugin.Function{}
	for name, shape := range r.Functions {
		functions[name] = plugin.Function{
			Signature: anySignature,
			Call: func(_ context.Context, arguments []cty.Value) (cty.Value, error) {
				return guess(name, shape, arguments), nil
			},
		}
	}
	for name, signature := range r.Schema.Functions {
		function := plugin.Function{Signature: signature}
		function.Call = func(ctx context.Context, arguments []cty.Value) (cty.Value, error) {
			child, err := r.start()
			if err != nil {
				return cty.NilVal, err
			}
			return child.Call(ctx, name, function, arguments)
		}
		functions[name] = function
	}
	return functions
}

func (r *functionRunner) start() (_ *plugin.Child, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.child == nil {
		r.child, err = plugin.Start(r.Program)
	}
	return r.child, err
}

func (r *functionRunner) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.child != nil {
		r.child.Kill()
	}
}

// addressTest matches the names of functions that tell an address or a range of some family.
var addressTest = regexp.MustCompile(`^(?:is_)?(ip|cidr)(?:v([46]))?$`)

// guess makes up a function's result. Where its uses tell nothing, it is the first argument.
func guess(name string, shape *usage.Shape, arguments []cty.Value) cty.Value {
	if match := addressTest.FindStringSubmatch(
		name); match != nil && len(arguments) == 1 &&
		arguments[0].Type() == cty.String {
		return cty.BoolVal(!arguments[0].IsNull() && isAddress(arguments[0].AsString(), match[1] == "cidr", match[2]))
	}
	if len(arguments) > 0 && shape.Kind != usage.Bool && shape.Kind != usage.Number && len(shape.Fields) == 0 {
		if kind := usage.KindOf(arguments[0].Type()); shape.Kind == "" || kind == "" || kind == shape.Kind {
			return arguments[0]
		}
	}
	return madeup.Wish{Seed: name, Name: name, Shape: shape}.Value(cty.DynamicPseudoType)
}

func isAddress(text string, withLength bool, family string) bool {
	_, err := netip.ParseAddr(text)
	if withLength {
		_, err = netip.ParsePrefix(text)
	}
	return err == nil && (family == "" || strings.Contains(text, ":") == (family == "6"))
}
