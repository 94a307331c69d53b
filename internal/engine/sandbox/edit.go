package sandbox

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// edit replaces a part of a file, and keeps the numbers of its lines.
type edit struct {
	at   hcl.Range
	with string
}

// removals takes out a body's attributes and blocks of these names.
func removals(body hcl.Body, names []string) []edit {
	var edits []edit
	if native, isNative := body.(*hclsyntax.Body); isNative {
		for name, attribute := range native.Attributes {
			if slices.Contains(names, name) {
				edits = append(edits, edit{at: attribute.SrcRange})
			}
		}
		for _, block := range native.Blocks {
			if slices.Contains(names, block.Type) {
				edits = append(edits, edit{at: block.Range()})
			}
		}
		return edits
	}
	// In JSON the key "//" makes a comment. A key may occur twice, so each is reported on its own.
	for _, name := range names {
		content, _, problems := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
		if attribute := content.Attributes[name]; attribute != nil {
			edits = append(edits, edit{attribute.NameRange, `"//"`})
		}
		for _, duplicate := range problems {
			if duplicate.Summary == "Duplicate argument" {
				edits = append(edits, edit{*duplicate.Subject, `"//"`})
			}
		}
	}
	return edits
}

func apply(content []byte, edits []edit) []byte {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(b.at.Start.Byte, a.at.Start.Byte) })
	for _, e := range edits {
		lines := strings.Repeat("\n", bytes.Count(e.at.SliceBytes(content), []byte("\n")))
		content = slices.Concat(content[:e.at.Start.Byte], []byte(e.with+lines), content[e.at.End.Byte:])
	}
	return content
}
