package engine

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Provider is one of the two that Settle serves.
type Provider struct {
	// Type is the last part of its address, and Namespace the official provider's.
	Type, Namespace string
}

// OwnNamespace is the namespace under which Settle's providers can stand beside
// the official ones.
const OwnNamespace = "settle"

// The providers.
var (
	Hcloud     = Provider{"hcloud", "hetznercloud"}
	Ionoscloud = Provider{"ionoscloud", "ionos-cloud"}
	Providers  = []Provider{Hcloud, Ionoscloud}
)

// Hosts are the engines' default registries. Neither engine looks under the other's.
var Hosts = []string{"registry.opentofu.org", "registry.terraform.io"}

// Official is the official provider's source.
func (p Provider) Official() string { return p.Namespace + "/" + p.Type }

// Own is Settle's own source for the provider.
func (p Provider) Own() string { return OwnNamespace + "/" + p.Type }

// Program is how the name of the provider's binary starts.
func (p Provider) Program() string { return "terraform-provider-" + p.Type }

// Sources are those that Settle serves: its own, and unless ownOnly the official one.
func (p Provider) Sources(ownOnly bool) []string {
	if ownOnly {
		return []string{p.Own()}
	}
	return []string{p.Official(), p.Own()}
}

// ProviderOf finds the provider that has this source.
func ProviderOf(source string) (Provider, bool) {
	i := slices.IndexFunc(Providers, func(p Provider) bool { return slices.Contains(p.Sources(false), source) })
	if i < 0 {
		return Provider{}, false
	}
	return Providers[i], true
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
	return BinariesAt(self, ownOnly), nil
}

// BinariesAt serves the providers from a Settle binary.
func BinariesAt(settle string, ownOnly bool) Binaries {
	binaries := Binaries{}
	for _, provider := range Providers {
		for _, source := range provider.Sources(ownOnly) {
			binaries[source] = settle
		}
	}
	return binaries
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
		return nil, fmt.Errorf("%s holds no file whose name starts with %s or %s", dir, Hcloud.Program(), Ionoscloud.Program())
	}
	return binaries, nil
}

// Wiring makes an engine take providers from local binaries.
//
// `init` is told that they run already, so it neither downloads them nor changes
// their entries in the lock file. Every other command gets development overrides:
// a reattached provider would be one process for all aliases, and mix up their tokens.
type Wiring struct {
	Binaries Binaries

	cliConfig string
	reattach  string
}

// Wire writes what the engine needs into dir, which must outlive its commands.
func Wire(dir string, engine Engine, binaries Binaries, env []string) (*Wiring, error) {
	overrides, running := map[string]string{}, map[string]any{}
	if theirs := Getenv(env, reattachVariable); theirs != "" {
		if err := json.Unmarshal([]byte(theirs), &running); err != nil {
			return nil, fmt.Errorf("reading %s: %w", reattachVariable, err)
		}
	}
	for _, source := range slices.Sorted(maps.Keys(binaries)) {
		provider, _ := ProviderOf(source)
		folder := filepath.Join(dir, "providers", filepath.FromSlash(source))
		if err := LinkProgram(binaries[source], filepath.Join(folder, Executable(provider.Program()))); err != nil {
			return nil, err
		}
		for _, host := range Hosts {
			overrides[host+"/"+source] = folder
			running[host+"/"+source] = map[string]any{
				"Protocol": "grpc", "ProtocolVersion": 6, "Pid": os.Getpid(), "Test": true,
				"Addr": map[string]string{"Network": "unix", "String": filepath.Join(dir, "never-opened")},
			}
		}
	}
	settings, err := mergedCLIConfig(engine, env, overrides)
	if err != nil {
		return nil, err
	}
	reattach, _ := json.Marshal(running) // Plain data always marshals.
	wiring := &Wiring{Binaries: binaries, cliConfig: filepath.Join(dir, "settle.tfrc"), reattach: string(reattach)}
	return wiring, os.WriteFile(wiring.cliConfig, []byte(settings), 0o600)
}

const reattachVariable = "TF_REATTACH_PROVIDERS"

// Env adds the wiring for one of the engine's commands, such as "plan".
func (w *Wiring) Env(env []string, command string) []string {
	if command == "init" {
		return append(slices.Clone(env), reattachVariable+"="+w.reattach)
	}
	return append(slices.Clone(env), "TF_CLI_CONFIG_FILE="+w.cliConfig)
}

// LinkProgram gives a program a second name. Where links are not allowed it copies.
func LinkProgram(program, name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if os.Symlink(program, name) == nil || os.Link(program, name) == nil {
		return nil
	}
	content, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	return os.WriteFile(name, content, 0o755)
}
