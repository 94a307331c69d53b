package config

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/tfkit"
)

func TestTheListsOfCloudAPIMatchTheProvider(t *testing.T) {
	provider, _ := providers.Named(engine.Ionoscloud.Program())
	schemas, err := provider.Server(tfkit.ProcessEnvironment("test")).GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		t.Fatal(err)
	}
	resources := slices.Sorted(maps.Keys(schemas.ResourceSchemas))
	lookups := lists.Without(slices.Sorted(maps.Keys(schemas.DataSourceSchemas)), resources...)
	typeOf := func(name string) string { return engine.Ionoscloud.Type + "_" + name }
	listed := [][]string{lists.Each(cloudAPIResources, typeOf), lists.Each(cloudAPILookups, typeOf)}
	if diff := cmp.Diff([][]string{resources, lookups}, listed); diff != "" {
		t.Error(diff)
	}
}
