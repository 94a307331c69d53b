package providers_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/tfkit"
)

func servedSchemas(t *testing.T, name string) *tfprotov6.GetProviderSchemaResponse {
	provider, _ := providers.Named("terraform-provider-" + name)
	server := provider.Server(tfkit.ProcessEnvironment("test"))
	schemas, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		t.Fatal(err)
	}
	return schemas
}

// attributeNames returns the names in all of a provider's schemas, at every depth.
func attributeNames(t *testing.T, provider string) map[string]bool {
	schemas, names := servedSchemas(t, provider), map[string]bool{}
	collectNames(schemas.Provider.ValueType(), names)
	for _, group := range []map[string]*tfprotov6.Schema{schemas.ResourceSchemas, schemas.DataSourceSchemas} {
		for _, schema := range group {
			collectNames(schema.ValueType(), names)
		}
	}
	return names
}

func collectNames(typ tftypes.Type, names map[string]bool) {
	switch typ := typ.(type) {
	case tftypes.List:
		collectNames(typ.ElementType, names)
	case tftypes.Set:
		collectNames(typ.ElementType, names)
	case tftypes.Object:
		for name, field := range typ.AttributeTypes {
			names[name] = true
			collectNames(field, names)
		}
	}
}

func TestDeclarationsMatchWhatIsServed(t *testing.T) {
	for _, provider := range providers.All {
		schemas := servedSchemas(t, provider.Name)
		if len(provider.Resources()) != len(schemas.ResourceSchemas) ||
			len(provider.DataSources()) != len(schemas.DataSourceSchemas) {
			t.Errorf("%s declares other types than it serves", provider.Name)
		}
		for _, declared := range provider.Resources() {
			names := map[string]bool{}
			collectNames(schemas.ResourceSchemas[declared.Type].ValueType(), names)
			for _, name := range lists.Without(append([]string{declared.Protection}, declared.Identity...), "") {
				if !names[name] {
					t.Errorf("%s has no attribute %q for its identity or protection", declared.Type, name)
				}
			}
			if declared.Protection == "" && (names["delete_protection"] || names["change_protection"]) {
				t.Errorf("%s does not declare its protection", declared.Type)
			}
			for _, reference := range declared.References {
				for _, target := range reference.Types {
					if _, served := providers.Resource(target); !served {
						t.Errorf("%s.%s refers to the unknown type %s", declared.Type, reference.Path, target)
					}
				}
			}
		}
	}
}

func TestServersAndTypesWithNoImport(t *testing.T) {
	var servers, noImport []string
	for _, provider := range providers.All {
		for _, declared := range provider.Resources() {
			if declared.Server {
				servers = append(servers, declared.Type)
			}
			if declared.ImportID == nil {
				noImport = append(noImport, declared.Type)
			}
		}
	}
	slices.Sort(servers)
	slices.Sort(noImport)
	if diff := cmp.Diff([][]string{
		{
			"hcloud_server",
			"ionoscloud_cube_server", "ionoscloud_gpu_server", "ionoscloud_server", "ionoscloud_vcpu_server",
		},
		{"ionoscloud_datacenter_nsg_selection", "ionoscloud_server_boot_device_selection"},
	}, [][]string{servers, noImport}); diff != "" {
		t.Error(diff)
	}
}

func TestNestedReferencesAndSecrets(t *testing.T) {
	server, _ := providers.Resource("hcloud_server")
	zone, _ := providers.Resource("hcloud_zone")
	references := lists.Each(server.References, func(r tfkit.Reference) string {
		return r.Path.String() + " " + r.Types[0]
	})
	secrets := lists.Each(slices.Concat(server.Secrets, zone.Secrets), tfkit.Path.String)
	if diff := cmp.Diff([]string{
		"firewall_ids hcloud_firewall", "image hcloud_snapshot",
		"network.network_id hcloud_network", "network.subnet_id hcloud_network_subnet",
		"placement_group_id hcloud_placement_group",
		"public_net.ipv4 hcloud_primary_ip", "public_net.ipv6 hcloud_primary_ip", "ssh_keys hcloud_ssh_key",
		"user_data", "primary_nameservers.tsig_key",
	}, append(references, secrets...)); diff != "" {
		t.Error(diff)
	}
}
