package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin/given"
	"github.com/settle/settle/internal/engine/standin/madeup"
)

// givenVariablesFile sorts last, so it wins over the user's own files, and only options win over it.
const givenVariablesFile = "zzz-settle.auto.tfvars"

// giveVariables passes on the given variables that the root declares.
func (b *Sandbox) giveVariables() error {
	file := hclwrite.NewEmptyFile()
	for _, variable := range b.options.Given.Variables {
		if declared := b.Root.Variable(variable.Name); declared != nil {
			if err := fits(variable, declared); err != nil {
				return err
			}
			file.Body().SetAttributeValue(variable.Name, variable.Value)
		}
	}
	if len(file.Body().Attributes()) == 0 {
		return nil
	}
	return b.Write(givenVariablesFile, string(file.Bytes()))
}

func fits(variable given.Variable, declared *hcl.Block) error {
	if _, err := convert.Convert(variable.Value, typeOf(declared)); err != nil {
		return given.Errorf(variable.At, "the value of %s does not fit its type at %s: %v", variable.Name,
			config.Place(declared.DefRange), err)
	}
	return nil
}

// typeOf leaves a type open that the engine will refuse.
func typeOf(variable *hcl.Block) cty.Type {
	if constraint := config.Attribute(variable.Body, "type"); constraint != nil {
		if t, _, problems := typeexpr.TypeConstraintWithDefaults(constraint.Expr); !problems.HasErrors() {
			return t
		}
	}
	return cty.DynamicPseudoType
}

// Unmatched reports what was given and is in none of the sandboxes' configurations.
func Unmatched(file given.File, sandboxes ...*Sandbox) error {
	var errs []error
	for _, variable := range file.Variables {
		if !slices.ContainsFunc(sandboxes, func(b *Sandbox) bool { return b.Root.Variable(variable.Name) != nil }) {
			errs = append(errs, given.Errorf(variable.At, "the configuration declares no variable %s", variable.Name))
		}
	}
	for _, override := range file.Overrides {
		if !slices.ContainsFunc(
			sandboxes,
			func(b *Sandbox) bool { return slices.Contains(b.Cast.Matched, override.Target) },
		) {
			hint := sandboxes[0].Cast.Resembling(override.Target)
			errs = append(errs, given.Errorf(override.At, "the target %s matches nothing%s", override.Target, hint))
		}
	}
	return errors.Join(errs...)
}

// fillSpareVariables gives a value to each variable that a cloud's credential is read from, or
// that only fed what was taken out, so that nobody needs an account to fill it. Any value from the user comes first.
func (b *Sandbox) fillSpareVariables(calls []*config.Call) {
	values := map[string]string{}
	for _, variable := range b.Root.Blocks("variable", "name") {
		if name := variable.Labels[0]; b.lostAllUses(name) {
			values[name] = optionText(madeup.Wish{Name: name}.Value(typeOf(variable).WithoutOptionalAttributesDeep()))
		}
	}
	for _, call := range calls {
		for _, name := range credentialVariables(call) {
			variable := b.Root.Variable(name)
			if variable != nil && (typeOf(variable) == cty.String || typeOf(variable) == cty.DynamicPseudoType) {
				values[name] = engine.Getenv(b.Session.Env, "HCLOUD_TOKEN")
				b.madeUpCredentials = append(b.madeUpCredentials, "TF_VAR_"+name+"="+values[name])
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if config.Attribute(b.Root.Variable(name).Body, "default") == nil {
			b.Session.Env = slices.Insert(b.Session.Env, 0, "TF_VAR_"+name+"="+values[name])
		}
	}
}

// optionText is a value as -var and the environment take it.
func optionText(value cty.Value) string {
	if value.Type() == cty.String {
		return value.AsString()
	}
	return string(hclwrite.TokensForValue(value).Bytes())
}

// lostAllUses reports whether the user's files use a variable, and their copies no longer do.
func (b *Sandbox) lostAllUses(name string) bool {
	asWritten := mentions(b.Root, name, func(file config.File) []byte { return file.Content })
	return asWritten > 0 && mentionsInCopy(b.Root, name) == 0
}

func mentionsInCopy(module *config.Module, name string) int {
	return mentions(module, name, func(file config.File) []byte {
		copied, err := os.ReadFile(file.Path)
		if err != nil {
			return file.Content
		}
		return copied
	})
}

// mentions counts those of a variable outside comments and its own validations.
func mentions(module *config.Module, name string, contentOf func(config.File) []byte) (count int) {
	mention := regexp.MustCompile(`\bvar\.` + regexp.QuoteMeta(name) + `($|[^\w-])`)
	countIn := func(text []byte) int { return len(mention.FindAll(commentLine.ReplaceAll(text, nil), -1)) }
	for _, file := range module.Files {
		count += countIn(contentOf(file))
		for _, block := range config.Blocks(file.Body, "variable", "name") {
			if block.Labels[0] == name {
				count -= countIn(config.Native(block.Body).SrcRange.SliceBytes(file.Content))
			}
		}
	}
	return count
}

// credentialVariables are the root's variables that the clouds' provider blocks in a call read their credentials from.
func credentialVariables(call *config.Call) (names []string) {
	for _, provider := range call.Blocks("provider", "name") {
		if _, ours := engine.ProviderOf(call.Source(provider.Labels[0])); ours {
			for _, credential := range credentials {
				names = append(names, rootVariables(call, config.Attribute(provider.Body, credential))...)
			}
		}
	}
	return names
}

// rootVariables follows the variables in an argument up through the module blocks.
func rootVariables(call *config.Call, argument *hcl.Attribute) (names []string) {
	if argument == nil {
		return nil
	}
	for _, reference := range argument.Expr.Variables() {
		name, isVariable := strings.CutPrefix(config.Path(reference), "var.")
		switch {
		case !isVariable || len(reference) != 2:
		case call.Parent == nil:
			names = append(names, name)
		default:
			for _, block := range call.Parent.Blocks("module", "name") {
				if block.Labels[0] == call.Name {
					names = append(names, rootVariables(call.Parent, config.Attribute(block.Body, name))...)
				}
			}
		}
	}
	return names
}

// variablesToFill is the block that gives the variables which the errors miss, with a value of each one's type.
func (b *Sandbox) variablesToFill(errs engine.Diagnostics) string {
	var block strings.Builder
	for _, variable := range b.Root.Blocks("variable", "name") {
		name := variable.Labels[0]
		isMissed := func(d engine.Diagnostic) bool {
			return d.Summary == "No value for required variable" && strings.Contains(d.Detail, `"`+name+`"`)
		}
		if slices.ContainsFunc(errs, isMissed) {
			fmt.Fprintf(&block, "%s = %s\n", name, hclwrite.TokensForValue(blank(typeOf(variable))).Bytes())
		}
	}
	if block.Len() == 0 {
		return ""
	}
	return string(hclwrite.Format([]byte("variables {\n" + block.String() + "}\n")))
}

// blank shows a type by an empty value of it.
func blank(t cty.Type) cty.Value {
	switch {
	case t == cty.Number:
		return cty.Zero
	case t == cty.Bool:
		return cty.False
	case t.IsListType() || t.IsSetType():
		return cty.TupleVal([]cty.Value{blank(t.ElementType())})
	case t.IsMapType():
		return cty.ObjectVal(map[string]cty.Value{"key": blank(t.ElementType())})
	case t.IsObjectType():
		fields := map[string]cty.Value{}
		for name, field := range t.AttributeTypes() {
			if !t.AttributeOptional(name) {
				fields[name] = blank(field)
			}
		}
		return cty.ObjectVal(fields)
	}
	return cty.StringVal("")
}
