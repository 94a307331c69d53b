// Package providers lists Settle's providers, and serves the one that the binary is named after.
package providers

import (
	"path/filepath"
	"strings"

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
}

// All are the providers in the binary.
var All = []Provider{
	{"hcloud", "hetznercloud/hcloud", func(e tfkit.Environment) tfprotov6.ProviderServer { return hetzner.New(e).Server(e) }},
	{"ionoscloud", "ionos-cloud/ionoscloud", func(e tfkit.Environment) tfprotov6.ProviderServer { return ionos.New(e).Server(e) }},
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
