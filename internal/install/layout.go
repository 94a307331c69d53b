package install

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/settle/settle/internal/engine"
)

// entry is a file to write: with content, or else as a second name of the file linkTo.
type entry struct {
	content []byte
	linkTo  string
}

func (e entry) write(root, path string) error {
	path = filepath.Join(root, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if e.linkTo == "" {
		return os.WriteFile(path, e.content, 0o755)
	}
	return os.Link(filepath.Join(root, e.linkTo), path)
}

// programOf is the path, under the root, of the binary that serves a provider.
func programOf(provider engine.Provider) string {
	return filepath.Join(ownDir, engine.Executable(provider.Program()))
}

// layout maps paths under the root to the files for an operating system.
func layout(system string, binary []byte, options Options) map[string]entry {
	files := map[string]entry{}
	first := programOf(engine.Providers[0])
	files[first] = entry{content: binary}
	for _, provider := range engine.Providers {
		// A lock file pins this script's hash, which no upgrade and no other machine changes.
		stand := entry{
			content: fmt.Appendf(nil, "#!/bin/sh\nexec \"$HOME/.terraform.d/%s/%s\" \"$@\"\n", ownDir,
				provider.Program()),
		}
		if program := programOf(provider); system == "windows" {
			// It runs no script, and gives one file too few names for the versions of both providers.
			files[program], stand = entry{content: binary}, entry{linkTo: program}
		} else if program != first {
			files[program] = entry{linkTo: first}
		}
		for _, dir := range mirrorDirs(provider, options) {
			for _, version := range versionsOf(provider, options.Pins) {
				name := engine.Executable(provider.Program() + "_v" + version)
				files[filepath.Join(dir, version, system+"_"+runtime.GOARCH, name)] = stand
			}
		}
	}
	return files
}

func mirrorDirs(provider engine.Provider, options Options) []string {
	var dirs []string
	for _, host := range engine.Hosts {
		for _, source := range provider.Sources(options.OwnAddress) {
			dirs = append(dirs, filepath.Join("plugins", host, filepath.FromSlash(source)))
		}
	}
	return dirs
}
