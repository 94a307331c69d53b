// Package providers lists Settle's providers, answers what their resources declare,
// and serves the one that the binary is named after.
package providers

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	hetzner "github.com/settle/settle/internal/hetzner/provider"
	ionos "github.com/settle/settle/internal/ionos/provider"
	"github.com/settle/settle/internal/tfkit"
)

// Provider is one of Settle's providers.
type Provider struct {
	// Name is the type's name, and Source the address that configurations give.
	Name, Source string
	Server       func(tfkit.Environment) tfprotov6.ProviderServer
	// Inventory configures the provider with a provider block's arguments, to read live objects.
	Inventory func(tfkit.Environment, tfkit.Object) (tfkit.Inventory, error)
	// Fetcher does so to read the API's own answers.
	Fetcher func(tfkit.Environment, tfkit.Object) (tfkit.Fetcher, error)
	// Resources are the declarations of its resources, and DataSources the types of its data sources.
	Resources   func() []tfkit.Declaration
	DataSources func() []string
}

// All are the providers in the binary.
var All = []Provider{
	describe("hcloud", "hetznercloud/hcloud", hetzner.New),
	describe("ionoscloud", "ionos-cloud/ionoscloud", ionos.New),
}

func describe[C any](name, source string, build func(tfkit.Environment) tfkit.Provider[C]) Provider {
	// What a provider declares does not depend on its environment.
	return Provider{
		Name: name, Source: source,
		Server: func(e tfkit.Environment) tfprotov6.ProviderServer { return build(e).Server(e) },
		Inventory: func(e tfkit.Environment, config tfkit.Object) (tfkit.Inventory, error) {
			return build(e).Inventory(config)
		},
		Fetcher: func(e tfkit.Environment, config tfkit.Object) (tfkit.Fetcher, error) {
			return build(e).Fetcher(config)
		},
		Resources:   sync.OnceValue(func() []tfkit.Declaration { return build(tfkit.Environment{}).Declarations() }),
		DataSources: sync.OnceValue(func() []string { return build(tfkit.Environment{}).DataSourceTypes() }),
	}
}

// Resource returns the declaration of a resource type, such as hcloud_volume.
// For a type that Settle does not serve, it is the zero value.
func Resource(typeName string) (declaration tfkit.Declaration, served bool) {
	for _, provider := range All {
		for _, declaration := range provider.Resources() {
			if declaration.Type == typeName {
				return declaration, true
			}
		}
	}
	return tfkit.Declaration{}, false
}

// Named returns the provider that an engine expects of a program with this path.
func Named(program string) (Provider, bool) {
	for _, provider := range All {
		if strings.HasPrefix(filepath.Base(program), "terraform-provider-"+provider.Name) {
			return provider, true
		}
	}
	return Provider{}, false
}

// Serve runs the provider until the engine ends it.
func (p Provider) Serve(version string) error {
	return tfkit.Serve("registry.terraform.io/"+p.Source, p.Server(tfkit.ProcessEnvironment(version)))
}
