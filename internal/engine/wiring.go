package engine

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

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
