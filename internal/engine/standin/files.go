package standin

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin/usage"
	"github.com/settle/settle/internal/lists"
)

// pathVariable hands each module the address of its instance.
const pathVariable = "settle_module"

// Files are what to add to a module, by name. They give each block that a stand-in serves
// its address and, where need be, its provider. As an override file they move no line of the user's.
func (c *Cast) Files(module *config.Module) map[string]string {
	call := lists.First(c.script.Calls, func(call *config.Call) bool { return call.Module == module })
	if !c.reaches(call) {
		return nil
	}
	var blocks strings.Builder
	for _, site := range c.sites {
		if site.Call != call || !site.MadeUp || !isAddressed(site) {
			continue
		}
		use := site.Blocks[0]
		fmt.Fprintf(&blocks, "%s %q %q {\n  %s = \"${var.%s}%s%s\"\n", use.Type, use.Labels[0], use.Labels[1],
			addressArgument, pathVariable, use.Name(), instanceKey(site.Bodies()))
		if c.playedBy(site) == ownSource {
			fmt.Fprintf(&blocks, "  provider = %s\n", LocalName)
		}
		blocks.WriteString("}\n")
	}
	for _, name := range slices.Sorted(maps.Keys(call.Children)) {
		if c.reaches(call.Children[name]) {
			calls := lists.Where(module.Blocks("module", "name"),
				func(block *hcl.Block) bool { return block.Labels[0] == name })
			key := instanceKey(lists.Each(calls, func(block *hcl.Block) hcl.Body { return block.Body }))
			fmt.Fprintf(&blocks, "module %q {\n  %s = \"${var.%[2]s}module.%[1]s%[3]s.\"\n}\n", name, pathVariable, key)
		}
	}
	return map[string]string{
		"settle-stand-ins.tf": fmt.Sprintf("variable %q {\n  default = \"\"\n}\n", pathVariable),
		// Override files count in the order of their names.
		"zzz-settle-stand-ins_override.tf": blocks.String(),
	}
}

// reaches reports whether a stand-in serves a block in a call's module or below it.
func (c *Cast) reaches(call *config.Call) bool {
	return slices.ContainsFunc(c.sites,
		func(site *usage.Site) bool { return site.Call.Module == call.Module && site.MadeUp }) ||
		slices.ContainsFunc(slices.Collect(maps.Values(call.Children)), c.reaches)
}

// instanceKey is the template for a block's key in its address.
func instanceKey(bodies []hcl.Body) string {
	keys := map[string]string{"count": "[${count.index}]", "for_each": "[${jsonencode(each.key)}]"}
	return keys[usage.Repetition(bodies...)]
}

// refuseStrayArguments does what the engines leave undone in a block that an override file amends.
func (c *Cast) refuseStrayArguments() error {
	var errs []error
	refuse := func(body hcl.Body, takes func(name string) bool) {
		native := config.Native(body)
		places := map[string]hcl.Range{}
		for name, attribute := range native.Attributes {
			places[name] = attribute.SrcRange
		}
		for _, block := range native.Blocks {
			name, _ := config.Content(block)
			places[name] = block.TypeRange
		}
		for _, name := range slices.Sorted(maps.Keys(places)) {
			if !takes(name) && !config.IsMeta(name) {
				errs = append(errs,
					fmt.Errorf("%s: Unsupported argument: %q is not expected here", config.Place(places[name]), name))
			}
		}
	}
	for _, site := range c.sites {
		if site.MadeUp && isAddressed(site) {
			schema, _ := c.schemaOf(c.playedBy(site), site.Mode(), site.Type())
			refuse(site.Blocks[0].Body, func(name string) bool {
				return schema.Block.Attributes[name] != nil || schema.Block.NestedBlocks[name] != nil
			})
		}
	}
	for _, call := range c.script.Calls {
		for _, block := range call.Blocks("module", "name") {
			if child := call.Children[block.Labels[0]]; child != nil && c.reaches(child) {
				refuse(block.Body, func(name string) bool {
					return child.Variable(name) != nil ||
						slices.Contains([]string{"source", "version", "providers"}, name)
				})
			}
		}
	}
	return errors.Join(errs...)
}
