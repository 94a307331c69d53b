package engine

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
)

// Provider is one of the two that Settle serves.
type Provider struct {
	// Type is the last part of its address, and Namespace the official provider's.
	Type, Namespace string
}

// The providers.
var (
	Hcloud     = Provider{"hcloud", "hetznercloud"}
	Ionoscloud = Provider{"ionoscloud", "ionos-cloud"}
	Providers  = []Provider{Hcloud, Ionoscloud}
)

// Hosts are the engines' default registries. Neither engine looks under the other's.
var Hosts = []string{"registry.opentofu.org", "registry.terraform.io"}

// SourceAt is a provider's address less the engines' default registries.
func SourceAt(address string) string {
	for _, host := range Hosts {
		address = strings.TrimPrefix(address, host+"/")
	}
	if !strings.Contains(address, "/") {
		return "hashicorp/" + address
	}
	return address
}

// ProgramOf is how the name of a provider's binary starts.
func ProgramOf(source string) string { return "terraform-provider-" + path.Base(source) }

// Official is the official provider's source.
func (p Provider) Official() string { return p.Namespace + "/" + p.Type }

// Own is the source under which Settle's provider can stand beside the official one.
func (p Provider) Own() string { return "settle/" + p.Type }

// Program is how the name of the provider's binary starts.
func (p Provider) Program() string { return ProgramOf(p.Type) }

// Sources are those that Settle serves: its own, and unless ownOnly the official one.
func (p Provider) Sources(ownOnly bool) []string {
	if ownOnly {
		return []string{p.Own()}
	}
	return []string{p.Official(), p.Own()}
}

// ProviderOf finds the provider that has this source.
func ProviderOf(source string) (Provider, bool) {
	found := lists.First(Providers, func(p Provider) bool { return slices.Contains(p.Sources(false), source) })
	return found, found != Provider{}
}

// Serves reports whether a resource type is one of these providers'.
func Serves(resourceType string) bool {
	return slices.ContainsFunc(Providers, func(p Provider) bool { return strings.HasPrefix(resourceType, p.Type+"_") })
}

// Binaries maps a source, such as "hetznercloud/hcloud", to the program that serves it.
type Binaries map[string]string

// OwnBinaries serves the providers from this very program.
func OwnBinaries(ownOnly bool) (Binaries, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding Settle's own binary: %w", err)
	}
	binaries := Binaries{}
	for _, provider := range Providers {
		for _, source := range provider.Sources(ownOnly) {
			binaries[source] = self
		}
	}
	return binaries, nil
}

// BinariesIn serves the official addresses from the provider binaries in dir.
func BinariesIn(dir string) (Binaries, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("reading the folder of providers: %w", err)
	}
	binaries := Binaries{}
	for _, provider := range Providers {
		for _, entry := range entries {
			if entry.IsDir() || !strings.HasPrefix(entry.Name(), provider.Program()) {
				continue
			}
			if other := binaries[provider.Official()]; other != "" {
				return nil, fmt.Errorf("%s holds both %s and %s: keep one", dir, filepath.Base(other), entry.Name())
			}
			binaries[provider.Official()] = filepath.Join(dir, entry.Name())
		}
	}
	if len(binaries) == 0 {
		return nil, fmt.Errorf("%s holds no file whose name starts with %s or %s", dir, Hcloud.Program(),
			Ionoscloud.Program())
	}
	return binaries, nil
}
