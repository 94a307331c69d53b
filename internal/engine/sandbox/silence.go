package sandbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/hcltext"
	"github.com/settle/settle/internal/lists"
)

const enginePin = "required_version"

var provisioning = []string{"provisioner", "connection"}

// silence takes out of a file what the engine itself would run or read, and the settings of other providers.
func (b *Sandbox) silence(module *config.Module, file config.File) (edits []edit) {
	for _, use := range module.UsesIn(file) {
		if use.Type == "resource" {
			edits = append(edits, withoutProvisioners(use, module == b.Root)...)
			edits = append(edits, b.withoutPasswordFile(use)...)
		} else if use.Labels[0] == standin.RemoteStateType {
			edits = append(edits, withoutBackend(use)...)
		}
	}
	for _, removed := range config.Blocks(file.Body, "removed") {
		edits = append(edits, removals(removed.Body, provisioning)...)
		for _, provisioner := range config.Blocks(removed.Body, "provisioner", "type") {
			b.note(standin.Provisioner, "a removed block", provisioner.Labels[0]+" skipped", provisioner.DefRange)
		}
	}
	for _, provider := range config.Blocks(file.Body, "provider", "name") {
		if _, ours := engine.ProviderOf(module.Source(provider.Labels[0])); !ours {
			settings := lists.Without(namesIn(provider.Body), "alias", "for_each")
			edits = append(edits, removals(provider.Body, settings)...)
		}
	}
	for _, terraform := range config.Blocks(file.Body, "terraform") {
		edits = append(edits, removals(terraform.Body, []string{"provider_meta"})...)
	}
	if b.options.EmptyCloud && !b.options.NoStandIns {
		edits = append(edits, removals(file.Body, []string{"import"})...)
		for _, block := range config.Blocks(file.Body, "import") {
			if to := config.Attribute(block.Body, "to"); to != nil && len(config.References(to.Expr)) > 0 {
				b.note(standin.Setting, config.Path(config.References(to.Expr)[0]), "created, not imported",
					block.DefRange)
			}
		}
	}
	return append(edits, b.withoutEnginePin(file)...)
}

func namesIn(body hcl.Body) []string {
	native := config.Native(body)
	names := slices.Collect(maps.Keys(native.Attributes))
	for _, block := range native.Blocks {
		names = append(names, block.Type)
	}
	return names
}

// withoutEnginePin sets aside a required_version that the engine does not meet.
func (b *Sandbox) withoutEnginePin(file config.File) (edits []edit) {
	for _, terraform := range config.Blocks(file.Body, "terraform") {
		pin := config.Attribute(terraform.Body, enginePin)
		if pin == nil || !b.options.areOn() {
			continue
		}
		wanted, err := version.NewConstraint(config.Literal(pin.Expr))
		if err == nil && !wanted.Check(b.options.Engine.Version) {
			b.note(standin.Setting, enginePin+" "+wanted.String(),
				"set aside for "+b.options.Engine.String(), pin.Range)
			edits = append(edits, removals(terraform.Body, []string{pin.Name})...)
		}
	}
	return edits
}

// withoutBackend leaves a remote state with nothing that says where it is, and hands it to a stand-in.
func withoutBackend(use config.Use) []edit {
	edits := removals(use.Body, []string{"backend", "config", "workspace", "provider"})
	if len(edits) > 0 {
		edits[0].with = argument(use.File, "provider", element(use.File, standin.LocalName)) + edits[0].with
	}
	return edits
}

// withoutProvisioners turns what they refer to into depends_on, so the order of the apply stays as it was.
func withoutProvisioners(use config.Use, inRoot bool) []edit {
	edits := removals(use.Body, provisioning)
	awaited := lists.Without(provisionersAwait(use.Body), use.Name())
	if inRoot { // Its variables wait for nothing, and may then go without a value.
		awaited = lists.Where(awaited, func(name string) bool { return !strings.HasPrefix(name, "var.") })
	}
	if len(awaited) == 0 || use.File.IsOverride() {
		return edits
	}
	awaited = lists.Each(awaited, func(name string) string { return element(use.File, name) })
	written := config.Attribute(use.Body, "depends_on")
	if written == nil {
		edits[0].with = argument(use.File, "depends_on", "["+strings.Join(awaited, ", ")+"]") + edits[0].with
		return edits
	}
	earlier, problems := hcl.ExprList(written.Expr)
	if problems.HasErrors() {
		return edits
	}
	for _, expr := range earlier {
		awaited = append(awaited, string(expr.Range().SliceBytes(use.File.Content)))
	}
	return append(edits, edit{written.Expr.Range(), "[" + strings.Join(awaited, ", ") + "]"})
}

// argument is the text that sets an argument in the place of a removal.
func argument(file config.File, name, value string) string {
	if file.IsJSON() {
		return fmt.Sprintf("%q: %s, ", name, value)
	}
	return name + " = " + value
}

// element is a reference as the file's syntax writes it.
func element(file config.File, reference string) string {
	if file.IsJSON() {
		return hcltext.Quote(reference)
	}
	return reference
}

// provisionersAwait lists the objects that a resource's provisioners and connection refer to.
func provisionersAwait(resource hcl.Body) []string {
	body, found := config.Native(resource), map[string]bool{}
	var nodes []hclsyntax.Node
	for _, name := range provisioning {
		if inJSON := body.Attributes[name]; inJSON != nil {
			nodes = append(nodes, inJSON)
		}
	}
	for _, block := range body.Blocks {
		if slices.Contains(provisioning, block.Type) {
			nodes = append(nodes, block)
		}
	}
	for _, node := range nodes {
		_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics { // The visitor reports nothing.
			if attribute, is := node.(*hclsyntax.Attribute); is {
				for _, reference := range attribute.Expr.Variables() {
					found[objectOf(reference)] = true
				}
			}
			return nil
		})
	}
	return lists.Without(slices.Sorted(maps.Keys(found)), "")
}

// objectOf cuts a reference down to what depends_on takes, or to "" if nothing can be waited for.
func objectOf(reference hcl.Traversal) string {
	length := 2
	switch reference.RootName() {
	case "self", "each", "count", "path", "terraform", "tofu":
		return ""
	case "data", "ephemeral":
		length = 3
	case "module": // Only the one output, since the module as a whole may wait for this resource.
		output := slices.IndexFunc(reference[min(2, len(reference)):], func(step hcl.Traverser) bool {
			_, isName := step.(hcl.TraverseAttr)
			return isName
		})
		length += output + 1
	}
	if len(reference) < length {
		return ""
	}
	return string(hclwrite.TokensForTraversal(reference[:length]).Bytes())
}
