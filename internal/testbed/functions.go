package testbed

import (
	"math/big"
	"net/netip"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/settle/settle/internal/lists"
)

// functions are those of the engines that samples and exports use.
var functions = map[string]function.Function{
	"length":  stdlib.LengthFunc,
	"concat":  stdlib.ConcatFunc,
	"sort":    stdlib.SortFunc,
	"upper":   stdlib.UpperFunc,
	"replace": stdlib.ReplaceFunc,
	"one": textFunction(func(args []cty.Value) string { return args[0].AsValueSlice()[0].AsString() },
		cty.List(cty.String)),
	"cidrhost": textFunction(func(args []cty.Value) string {
		outer := netip.MustParsePrefix(args[0].AsString())
		return partOf(outer, outer.Addr().BitLen(), args[1]).Addr().String()
	}, cty.String, cty.Number),
	"cidrsubnet": textFunction(func(args []cty.Value) string {
		outer := netip.MustParsePrefix(args[0].AsString())
		more, _ := args[1].AsBigFloat().Int64()
		return partOf(outer, outer.Bits()+int(more), args[2]).String()
	}, cty.String, cty.Number, cty.Number),
}

func textFunction(call func([]cty.Value) string, types ...cty.Type) function.Function {
	return function.New(&function.Spec{
		Params: lists.Each(types, func(typ cty.Type) function.Parameter { return function.Parameter{Type: typ} }),
		Type:   function.StaticReturnType(cty.String),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return cty.StringVal(call(args)), nil },
	})
}

// partOf returns one of the ranges of a length that a wider one divides into.
func partOf(outer netip.Prefix, bits int, index cty.Value) netip.Prefix {
	start := outer.Addr().AsSlice()
	number, _ := index.AsBigFloat().Int(nil)
	number.Lsh(number, uint(outer.Addr().BitLen()-bits)).Add(number, new(big.Int).SetBytes(start))
	address, _ := netip.AddrFromSlice(number.FillBytes(start))
	return netip.PrefixFrom(address, bits)
}
