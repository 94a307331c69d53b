package engine

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
)

// Wiring makes an engine take providers from local binaries.
//
// `init` is told that they run already, so it neither downloads them nor changes
// their entries in the lock file. Every other command gets development overrides:
// a reattached provider would be one process for all aliases, and mix up their tokens.
type Wiring struct {
	Binaries Binaries

	engine Engine
	env    []string
	// folders holds, by source, the folder with the program that the engine is to start.
	folders map[string]string

	cliConfig string
	reattach  string
}

// Wire writes what the engine needs into dir, which must outlive its commands.
func Wire(dir string, engine Engine, binaries Binaries, env []string) (*Wiring, error) {
	folders := map[string]string{}
	for source, binary := range binaries {
		folders[source] = filepath.Join(dir, "providers", filepath.FromSlash(source))
		if err := LinkProgram(binary, filepath.Join(folders[source], Executable(ProgramOf(source)))); err != nil {
			return nil, err
		}
	}
	return (&Wiring{Binaries: binaries, engine: engine, env: env}).With(dir, folders)
}

// With returns a wiring, written into dir, that takes some sources from these folders.
func (w *Wiring) With(dir string, folders map[string]string) (*Wiring, error) {
	next := &Wiring{
		Binaries: w.Binaries, engine: w.engine, env: w.env,
		folders: map[string]string{}, cliConfig: filepath.Join(dir, "settle.tfrc"),
	}
	maps.Copy(next.folders, w.folders)
	maps.Copy(next.folders, folders)
	overrides, running := map[string]string{}, map[string]any{}
	if theirs := Getenv(w.env, reattachVariable); theirs != "" {
		if err := json.Unmarshal([]byte(theirs), &running); err != nil {
			return nil, fmt.Errorf("reading %s: %w", reattachVariable, err)
		}
	}
	for source, folder := range next.folders {
		for _, address := range addressesOf(source) {
			overrides[address] = folder
			running[address] = map[string]any{
				"Protocol": "grpc", "ProtocolVersion": 6, "Pid": os.Getpid(), "Test": true,
				"Addr": map[string]string{"Network": "unix", "String": filepath.Join(dir, "never-opened")},
			}
		}
	}
	settings, err := mergedCLIConfig(w.engine, w.env, overrides)
	if err != nil {
		return nil, err
	}
	reattach, _ := json.Marshal(running) // Plain data always marshals.
	next.reattach = string(reattach)
	return next, os.WriteFile(next.cliConfig, []byte(settings), 0o600)
}

// addressesOf are the full addresses that a source may stand for.
func addressesOf(source string) []string {
	if hasHost := strings.Count(source, "/") > 1; hasHost {
		return []string{source}
	}
	return lists.Each(Hosts, func(host string) string { return host + "/" + source })
}

const reattachVariable = "TF_REATTACH_PROVIDERS"

// Env adds the wiring for one of the engine's commands, such as "plan".
func (w *Wiring) Env(env []string, command string) []string {
	if command == "init" {
		return append(slices.Clone(env), reattachVariable+"="+w.reattach)
	}
	return append(slices.Clone(env), "TF_CLI_CONFIG_FILE="+w.cliConfig)
}
