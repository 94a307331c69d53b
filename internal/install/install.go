// Package install puts the providers where plain tofu and terraform find them, as an
// unpacked mirror, and takes them away again.
package install

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/settle/settle/internal/engine"
)

// ownDir, in the engines' folder, holds the binary and the record of what was written.
const ownDir = "settle"

// Root is the folder in which both engines look for a user's plugins.
func Root() (string, error) {
	if runtime.GOOS == "windows" {
		dir, err := os.UserConfigDir()
		return filepath.Join(dir, "terraform.d"), err
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".terraform.d"), err
}

// Options say what to install.
type Options struct {
	// Binary is the Settle to copy.
	Binary     string
	OwnAddress bool
	Pins       []Pin
}

// Install replaces any earlier installation under root.
func Install(root string, options Options) error {
	binary, err := os.ReadFile(options.Binary)
	if err != nil {
		return err
	}
	files := layout(runtime.GOOS, binary, options)
	earlier, err := readRecord(root)
	if err != nil {
		return err
	}
	if err := refuseStrangers(root, files, earlier, options); err != nil {
		return err
	}
	if _, err := Uninstall(root); err != nil {
		return err
	}
	// The record comes first, so that uninstall can clear up after an interrupted install.
	if err := newRecord(root, files, earlier).write(root); err != nil {
		return err
	}
	for _, links := range []bool{false, true} {
		for path, file := range files {
			if links == (file.linkTo != "") {
				if err := file.write(root, path); err != nil {
					return fmt.Errorf("%w\nRun `settle uninstall` to remove what was written", err)
				}
			}
		}
	}
	return nil
}

// refuseStrangers stops at a provider that somebody else put there: the engine might
// pick it, and it must not be overwritten.
func refuseStrangers(root string, files map[string]entry, earlier *record, options Options) error {
	places := slices.Collect(maps.Keys(files))
	for _, provider := range engine.Providers {
		places = append(places, mirrorDirs(provider, options)...)
	}
	for _, place := range places {
		err := filepath.WalkDir(filepath.Join(root, place), func(path string, found fs.DirEntry, err error) error {
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			} else if err != nil || found.IsDir() {
				return err
			}
			if relative, _ := filepath.Rel(root, path); !earlier.owns(root, filepath.ToSlash(relative)) {
				return fmt.Errorf(
					"%s is not Settle's, so nothing was installed: move it away, or use --own-address", path)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
