package standin

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/standin/given"
	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/engine/standin/usage"
)

// longestShown keeps a made-up key or document from filling the message.
const longestShown = 160

// BlocksToFill returns the overrides for the made-up values behind errors, with the values that
// did not do. It is empty if an error has no such value behind it, and so is the configuration's own.
func (c *Cast) BlocksToFill(errs engine.Diagnostics) string {
	blamed := map[*usage.Site][]string{}
	for _, d := range errs {
		file, explained := d.Range.Filename, false
		if !filepath.IsAbs(file) {
			file = filepath.Join(c.script.Session.Dir, file)
		}
		for _, origin := range c.findings.Behind(file, d.Range.Start.Line) {
			if c.isMadeUp(origin) {
				blamed[origin.Site], explained = append(blamed[origin.Site], origin.Attribute), true
			}
		}
		if !explained {
			return ""
		}
	}
	var blocks strings.Builder
	byAddress := func(a, b *usage.Site) int { return strings.Compare(a.Address, b.Address) }
	for _, site := range slices.SortedFunc(maps.Keys(blamed), byAddress) {
		fmt.Fprintf(&blocks, "%s {\ntarget = %s\nvalues = {\n", given.Target(site.Address).BlockType(), site.Address)
		for _, name := range slices.Compact(slices.Sorted(slices.Values(blamed[site]))) {
			if name != "" {
				fmt.Fprintf(&blocks, "%s = %s\n", name, c.shown(site, name))
			}
		}
		blocks.WriteString("}\n}\n")
	}
	return string(hclwrite.Format([]byte(blocks.String())))
}

// isMadeUp is false for an argument that the block sets, and for a value that was given.
func (c *Cast) isMadeUp(origin usage.Origin) bool {
	given := c.specOf(c.playedBy(origin.Site)).givenFor(given.Target(specAddress(origin.Site)))
	value, isGiven := given[origin.Attribute]
	// Within a given object, what was left out is still made up.
	return !isWritten(origin.Site, origin.Attribute) &&
		(!isGiven || !value.whole && lacks(value.Value, origin.Site.Shape.Field(origin.Attribute)))
}

func lacks(value cty.Value, shape *usage.Shape) bool {
	if !value.Type().IsObjectType() || value.IsNull() || shape == nil {
		return false
	}
	for name, field := range shape.Fields {
		if !value.Type().HasAttribute(name) || lacks(value.GetAttr(name), field) {
			return true
		}
	}
	return false
}

func (c *Cast) shown(site *usage.Site, name string) []byte {
	spec, t := c.specOf(c.playedBy(site)), cty.DynamicPseudoType
	if schema := schemasOf(spec.Schema, site.Mode())[site.Type()]; schema != nil &&
		schema.Block.Attributes[name] != nil {
		t = plugin.AttributeType(schema.Block.Attributes[name])
	}
	value := spec.wishFor(given.Target(specAddress(site)), site.Type()).Field(name).Value(t)
	value, _ = cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if part.Type() == cty.String && !part.IsNull() && len(part.AsString()) > longestShown {
			return cty.StringVal("..."), nil
		}
		return part, nil
	})
	return hclwrite.TokensForValue(value).Bytes()
}
