package testbed

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// TestSchema holds a provider against the official one's schema: nothing missing, no
// type changed, nothing newly required, hidden or read-only. Built says which types to compare.
func TestSchema(t *testing.T, provider string, built func(typeName string) bool) (resources, dataSources int) {
	// A test runs in its package's folder, which is internal/CLOUD/provider.
	content, err := os.ReadFile(filepath.Join("../../../../shared/specs", provider+".schema.json"))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the official schema is not in ../shared/specs")
	}
	var document tfjson.ProviderSchemas
	if err := errors.Join(err, json.Unmarshal(content, &document)); err != nil {
		t.Fatal(err)
	}
	ours := newPlugin(t, provider).schemas
	compare := func(kind string, official map[string]*tfjson.Schema, own map[string]*tfprotov6.Schema) (count int) {
		for name, want := range official {
			switch got := own[name]; {
			case !built(name):
			case got == nil:
				t.Errorf("%s%s is missing", kind, name)
			case got.Version != int64(want.Version) && kind == "": // A data source has no state to upgrade.
				t.Errorf("%s%s has version %d, want %d", kind, name, got.Version, want.Version)
			default:
				compareBlocks(t, kind+name, want.Block, got.Block)
				count++
			}
		}
		return count
	}
	for _, official := range document.Schemas {
		compareBlocks(t, "provider", official.ConfigSchema.Block, ours.Provider.Block)
		resources, dataSources = compare("", official.ResourceSchemas, ours.ResourceSchemas),
			compare("data.", official.DataSourceSchemas, ours.DataSourceSchemas)
		for name := range official.Functions {
			if ours.Functions[name] == nil {
				t.Errorf("the function %s is missing", name)
			}
		}
	}
	return resources, dataSources
}

func compareBlocks(t *testing.T, at string, want *tfjson.SchemaBlock, got *tfprotov6.SchemaBlock) {
	compareAttributes(t, at, want.Attributes, got.Attributes)
	nestings := map[tfjson.SchemaNestingMode]tfprotov6.SchemaNestedBlockNestingMode{
		tfjson.SchemaNestingModeList:   tfprotov6.SchemaNestedBlockNestingModeList,
		tfjson.SchemaNestingModeSet:    tfprotov6.SchemaNestedBlockNestingModeSet,
		tfjson.SchemaNestingModeSingle: tfprotov6.SchemaNestedBlockNestingModeSingle,
	}
	for name, block := range want.NestedBlocks {
		i := slices.IndexFunc(got.BlockTypes, func(own *tfprotov6.SchemaNestedBlock) bool {
			return own.TypeName == name
		})
		if i < 0 || got.BlockTypes[i].Nesting != nestings[block.NestingMode] {
			t.Errorf("%s.%s is missing, or is not a %s block", at, name, block.NestingMode)
			continue
		}
		compareBlocks(t, at+"."+name, block.Block, got.BlockTypes[i].Block)
	}
}

func compareAttributes(
	t *testing.T, at string, official map[string]*tfjson.SchemaAttribute, own []*tfprotov6.SchemaAttribute,
) {
	for _, got := range own {
		if want := official[got.Name]; got.Required && (want == nil || !want.Required) {
			t.Errorf("%s.%s is newly required", at, got.Name)
		}
	}
	nestings := map[tfjson.SchemaNestingMode]tfprotov6.SchemaObjectNestingMode{
		tfjson.SchemaNestingModeList:   tfprotov6.SchemaObjectNestingModeList,
		tfjson.SchemaNestingModeSet:    tfprotov6.SchemaObjectNestingModeSet,
		tfjson.SchemaNestingModeSingle: tfprotov6.SchemaObjectNestingModeSingle,
	}
	for name, want := range official {
		i := slices.IndexFunc(own, func(attr *tfprotov6.SchemaAttribute) bool { return attr.Name == name })
		if i < 0 {
			t.Errorf("%s.%s is missing", at, name)
			continue
		}
		got := own[i]
		switch {
		case want.AttributeNestedType != nil && got.NestedType != nil &&
			got.NestedType.Nesting == nestings[want.AttributeNestedType.NestingMode]:
			compareAttributes(t, at+"."+name, want.AttributeNestedType.Attributes, got.NestedType.Attributes)
		case want.AttributeNestedType != nil || got.NestedType != nil || !want.AttributeType.Equals(ctyType(got.Type)):
			t.Errorf("%s.%s has another type", at, name)
		}
		// The plugin SDK marks every id optional, though none can be set.
		if settable := want.Required ||
			want.Optional && (name != "id" || !want.Computed); settable && !got.Required && !got.Optional {
			t.Errorf("%s.%s can no longer be set", at, name)
		}
		if want.Sensitive != got.Sensitive {
			t.Errorf("%s.%s: sensitive is %v, want %v", at, name, got.Sensitive, want.Sensitive)
		}
	}
}
