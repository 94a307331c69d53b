package hcltext

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func FuzzQuotedTextStaysText(f *testing.F) {
	for _, text := range []string{"", `${file("x")}`, "%{if}", `a\"b`, "line\nbreak", "$${x}"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		expression, problems := hclsyntax.ParseExpression([]byte(Quote(text)), "", hcl.InitialPos)
		if problems.HasErrors() {
			t.Fatal(problems)
		}
		value, problems := expression.Value(nil)
		// HCL normalises Unicode, so only ASCII comes back byte for byte.
		if ascii := !strings.ContainsFunc(text, func(r rune) bool { return r > 127 }); problems.HasErrors() ||
			ascii && value.AsString() != text {
			t.Errorf("%q is quoted as %s: %v", text, Quote(text), problems)
		}
	})
}
