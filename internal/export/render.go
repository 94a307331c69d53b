package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/settle/settle/internal/hcltext"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// Variable is a value that the API does not give back, or that must not stand in a file.
type Variable struct {
	tfkit.Variable
	Name string
	// Address and Argument say where it is first used.
	Address, Argument string
}

const (
	ignoredNote = "# An import does not read these back, and must not change them.\n"
	resentNote  = "# An update may need the secrets. Before one, set their variables and take them out of this list.\n"
)

// renderer collects the variables of the resources that it writes.
type renderer struct {
	variables []Variable
	names     labels
	shared    map[string]bool
}

func (p *project) render(sources []source, result *Result) {
	written := lists.Where(p.objects, (*object).isWritten)
	if len(written) == 0 {
		return
	}
	slices.SortStableFunc(written, func(a, b *object) int {
		return cmp.Or(strings.Compare(a.declared.Type, b.declared.Type), compareLabels(a.label, b.label))
	})
	p.refer(written)
	r := &renderer{names: newLabels(nil), shared: map[string]bool{}}
	result.Files = map[string][]byte{}
	add := func(file, block string) {
		if result.Files[file] != nil {
			block = "\n" + block
		}
		result.Files[file] = append(result.Files[file], hclwrite.Format([]byte(block))...)
	}
	for _, o := range written {
		add(o.declared.Type+".tf", r.resource(o, p.dependsOn(o)))
		add("imports.tf", hcltext.ImportBlock(o.address(), o.ImportID))
		result.Resources = append(result.Resources, Resource{o.declared.Type, o.address(), o.ImportID})
	}
	for _, variable := range r.variables {
		add("variables.tf", variableBlock(variable))
	}
	result.Variables = r.variables
	add("versions.tf", versionsBlock(r.variables, lists.Where(sources, func(s source) bool {
		return slices.ContainsFunc(written, func(o *object) bool {
			return strings.HasPrefix(o.declared.Type, s.Name+"_")
		})
	})))
}

// compareLabels puts web_2 before web_10.
func compareLabels(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(strings.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), len(a)-len(b),
		strings.Compare(a, b))
}

func versionsBlock(variables []Variable, sources []source) string {
	least := "1.5" // For import blocks.
	if slices.ContainsFunc(variables, func(v Variable) bool { return v.WriteOnly }) {
		least = "1.11"
	}
	block := "terraform {\nrequired_version = \">= " + least + "\"\n\nrequired_providers {\n"
	for _, s := range sources {
		block += fmt.Sprintf("%s = {\nsource = %q\n}\n", s.Name, s.Source)
	}
	return block + "}\n}\n"
}

func variableBlock(v Variable) string {
	description := v.Doc
	if v.Shared == "" {
		description = v.Address + ": " + description
	}
	block := fmt.Sprintf("variable %s {\ndescription = %s\ntype = %s\n",
		hcltext.Quote(v.Name), hcltext.Quote(description), v.Type)
	if v.Sensitive {
		block += "sensitive = true\n"
	}
	if !v.Required {
		block += "default = null\n"
	}
	return block + "}\n"
}

func (r *renderer) resource(o *object, dependsOn []any) string {
	paragraphs := r.paragraphs(o, o.Arguments)
	if len(dependsOn) > 0 {
		paragraphs = append(paragraphs, "depends_on = "+r.value(o, tfkit.Argument{Unordered: true}, dependsOn)+"\n")
	}
	if len(o.Ignored) > 0 {
		ignored := lists.Each(slices.Compact(slices.Sorted(slices.Values(o.Ignored))), func(path string) any {
			return expression(path)
		})
		note := ignoredNote
		if len(o.declared.Resent) > 0 {
			note += resentNote
		}
		list := r.value(o, tfkit.Argument{}, ignored)
		paragraphs = append(paragraphs, "lifecycle {\n"+note+"ignore_changes = "+list+"\n}\n")
	}
	body := strings.Join(paragraphs, "\n")
	return fmt.Sprintf("resource %q %s {\n%s}\n", o.declared.Type, hcltext.Quote(o.label), body)
}

// paragraphs writes the one-line arguments together, and each longer one and each block apart.
func (r *renderer) paragraphs(o *object, arguments []tfkit.Argument) []string {
	var lines string
	var long, blocks []string
	for _, argument := range inReadingOrder(arguments) {
		if argument.Block {
			blocks = append(blocks, r.blocks(o, argument)...)
		} else if line := argument.Name + " = " + r.value(o, argument, argument.Value); strings.Contains(line, "\n") {
			long = append(long, line+"\n")
		} else {
			lines += line + "\n"
		}
	}
	return lists.Without(slices.Concat([]string{lines}, long, blocks), "")
}

// inReadingOrder starts with what an object belongs to and what it is called.
func inReadingOrder(arguments []tfkit.Argument) []tfkit.Argument {
	rank := func(a tfkit.Argument) int {
		refers := a.RefersTo != nil
		return slices.Index([]bool{a.Required && refers, a.Name == "name", a.Required, refers, true}, true)
	}
	return slices.SortedStableFunc(slices.Values(arguments), func(a, b tfkit.Argument) int { return rank(a) - rank(b) })
}

func (r *renderer) blocks(o *object, argument tfkit.Argument) []string {
	members, several := argument.Value.([]any)
	if !several {
		members = []any{argument.Value}
	}
	blocks := lists.Each(members, func(member any) string {
		body, _ := member.([]tfkit.Argument)
		return argument.Name + " " + r.body(o, body) + "\n"
	})
	if argument.Unordered {
		slices.Sort(blocks)
	}
	return blocks
}

func (r *renderer) body(o *object, arguments []tfkit.Argument) string {
	if len(arguments) == 0 {
		return "{}"
	}
	return "{\n" + strings.Join(r.paragraphs(o, arguments), "\n") + "}"
}

func (r *renderer) value(o *object, argument tfkit.Argument, value any) string {
	switch value := value.(type) {
	case expression:
		return string(value)
	case tfkit.Variable:
		return "var." + r.variable(o, argument.Name, value)
	case []tfkit.Argument:
		return r.body(o, value)
	case []any:
		members := lists.Each(value, func(member any) string {
			if line, isText := member.(string); isText {
				return hcltext.Quote(line)
			}
			return r.value(o, argument, member)
		})
		if argument.Unordered {
			slices.SortFunc(members, compareLabels)
		}
		return hcltext.List(members)
	case map[string]any:
		var entries string
		for _, name := range slices.Sorted(maps.Keys(value)) {
			entries += hcltext.Key(name) + " = " + r.value(o, argument, value[name]) + "\n"
		}
		return "{\n" + entries + "}"
	case string:
		return hcltext.Text(value)
	case nil:
		return "null"
	default:
		return fmt.Sprint(value)
	}
}

func (r *renderer) variable(o *object, argument string, v tfkit.Variable) string {
	name := v.Shared
	if r.shared[name] {
		return name
	}
	if name == "" {
		name = r.names.unique(strings.Join(slices.Compact([]string{noun(o.declared.Type), o.label, argument}), "_"))
	} else {
		r.shared[name] = true
	}
	r.variables = append(r.variables, Variable{v, name, o.address(), argument})
	return name
}
