// Package hcltext writes HCL in which users' text stays text.
package hcltext

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Quote writes a text as a string literal, with no template left in it.
func Quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

// ImportBlock is the block that imports an object to an address.
func ImportBlock(address, id string) string {
	return fmt.Sprintf("import {\n  to = %s\n  id = %s\n}\n", address, Quote(id))
}

// Text writes lines of plain text, such as a certificate, as a heredoc, and any other text as [Quote] does.
func Text(text string) string {
	if !plainLines.MatchString(text) || strings.Contains(text, "EOT") {
		return Quote(text)
	}
	return "<<EOT\n" + text + "EOT"
}

// plainLines are at least two whole lines, with no character that starts a template.
var plainLines = regexp.MustCompile(`^([ !"#&-~]*\n){2,}$`)

// Key writes a key of a map, bare where that means the same.
func Key(key string) string {
	if bareKey.MatchString(key) && !slices.Contains([]string{"for", "null", "true", "false"}, key) {
		return key
	}
	return Quote(key)
}

var bareKey = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]*$`)

// List writes expressions as a list: on one line if they are short, and otherwise on a line each.
func List(members []string) string {
	const mostColumns = 80
	if line := strings.Join(members, ", "); len(line) <= mostColumns && !strings.Contains(line, "\n") {
		return "[" + line + "]"
	}
	return "[\n" + strings.Join(members, ",\n") + ",\n]"
}
