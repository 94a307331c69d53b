package providers_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/tfkit"
)

var update = flag.Bool("update", false, "write the reference pages")

func TestReferenceMatchesTheSchemas(t *testing.T) {
	for _, provider := range providers.All {
		schemas, err := provider.Server(tfkit.ProcessEnvironment("test")).
			GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
		if err != nil {
			t.Fatal(err)
		}
		path, want := "../../docs/reference-"+provider.Name+".md", reference(provider.Name, schemas)
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		// A missing page differs too.
		if got, _ := os.ReadFile(path); strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("%s is out of date: run go test ./internal/providers -update", path)
		}
	}
}

func reference(name string, schemas *tfprotov6.GetProviderSchemaResponse) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Reference: %s\n\nGenerated from the schemas by `go test ./internal/providers -update`.\n\n"+
		"Every resource also takes a `timeouts` block with `create`, `read`, `update`, `delete` and `default`, "+
		"each a duration such as `30m`.\n\n"+
		"## Provider\n\n%s", name, table(schemas.Provider.Block))
	page.WriteString("\n## Resources\n")
	for _, typeName := range slices.Sorted(maps.Keys(schemas.ResourceSchemas)) {
		block := schemas.ResourceSchemas[typeName].Block
		fmt.Fprintf(&page, "\n### %s\n\n%s\n\n%s", typeName, block.Description, table(block))
	}
	page.WriteString("\n## Data sources\n\n| Name | Purpose | Arguments | Attributes |\n|---|---|---|---|\n")
	for _, typeName := range slices.Sorted(maps.Keys(schemas.DataSourceSchemas)) {
		block := schemas.DataSourceSchemas[typeName].Block
		var arguments, attributes []string
		for _, attr := range block.Attributes {
			if attr.Required || attr.Optional {
				arguments = append(arguments, "`"+attr.Name+"`")
			} else {
				attributes = append(attributes, "`"+attr.Name+"`")
			}
		}
		for _, nested := range block.BlockTypes {
			attributes = append(attributes, "`"+nested.TypeName+"`")
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s | %s |\n", typeName, block.Description, strings.Join(arguments, ", "),
			strings.Join(attributes, ", "))
	}
	if len(schemas.ActionSchemas)+len(schemas.Functions) > 0 {
		page.WriteString("\n## Actions and functions\n\n| Name | Argument | Purpose |\n|---|---|---|\n")
	}
	for _, typeName := range slices.Sorted(maps.Keys(schemas.ActionSchemas)) {
		block := schemas.ActionSchemas[typeName].Schema.Block
		fmt.Fprintf(&page, "| action `%s` | `%s` | %s |\n", typeName, block.Attributes[0].Name, block.Description)
	}
	for _, function := range slices.Sorted(maps.Keys(schemas.Functions)) {
		definition := schemas.Functions[function]
		fmt.Fprintf(&page, "| `provider::%s::%s` | `%s` | %s |\n", name, function, definition.Parameters[0].Name,
			definition.Summary)
	}
	return page.String()
}

func table(block *tfprotov6.SchemaBlock) string {
	return "| Name | Type | Use | Meaning |\n|---|---|---|---|\n" + rows("", block)
}

func rows(prefix string, block *tfprotov6.SchemaBlock) (text string) {
	row := func(name, kind, use, meaning string, deprecated bool) {
		if deprecated {
			use += ", deprecated"
		}
		text += fmt.Sprintf("| `%s%s` | %s | %s | %s |\n", prefix, name, kind, use,
			strings.ReplaceAll(meaning, "|", `\|`))
	}
	for _, attr := range block.Attributes {
		use := "read-only"
		if attr.Required {
			use = "required"
		} else if attr.Optional {
			use = "optional"
		}
		row(attr.Name, typeName(attr.ValueType()), use, attr.Description, attr.Deprecated)
		if attr.NestedType != nil {
			text += rows(prefix+attr.Name+".", &tfprotov6.SchemaBlock{Attributes: attr.NestedType.Attributes})
		}
	}
	for _, nested := range block.BlockTypes {
		if nested.TypeName != "timeouts" {
			row(nested.TypeName, "block", "optional", nested.Block.Description, nested.Block.Deprecated)
			text += rows(prefix+nested.TypeName+".", nested.Block)
		}
	}
	return text
}

func typeName(typ tftypes.Type) string {
	switch typ := typ.(type) {
	case tftypes.List:
		return "list of " + typeName(typ.ElementType)
	case tftypes.Set:
		return "set of " + typeName(typ.ElementType)
	case tftypes.Map:
		return "map of " + typeName(typ.ElementType)
	case tftypes.Object:
		return "object"
	default:
		return strings.ToLower(strings.TrimPrefix(typ.String(), "tftypes."))
	}
}
