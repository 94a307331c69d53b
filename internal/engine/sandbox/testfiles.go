package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
)

// secureTests disarms the test files, which have provider blocks of their own. Where no
// test is to run it leaves them out, with the modules and providers that they would need.
func (b *Sandbox) secureTests() error {
	for _, dir := range slices.Compact([]string{".", "tests", filepath.Clean(b.options.Tests)}) {
		if info, err := os.Stat(filepath.Join(b.Session.Dir, dir)); err != nil || !info.IsDir() {
			continue
		}
		image, shown, err := b.imageOf(dir)
		if err != nil {
			return err
		}
		if err := b.leadTo(dir, image); err != nil {
			return err
		}
		if err := b.secureTestsIn(image, shown); err != nil {
			return err
		}
	}
	return nil
}

// leadTo makes sure that dir leads to its image even where the user made it a link.
func (b *Sandbox) leadTo(dir, image string) error {
	path := filepath.Join(b.Session.Dir, dir)
	if reached, err := filepath.EvalSymlinks(path); err != nil || reached == image {
		return err
	}
	if filepath.Dir(path) != b.Session.Dir {
		return fmt.Errorf("the test directory %s is behind a symbolic link: give its real path", dir)
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	return os.Symlink(image, path)
}

func (b *Sandbox) secureTestsIn(dir, shown string) error {
	isTest := func(name string) bool { return config.IsTest(name, b.options.Engine.Name) }
	if b.options.Tests == "" {
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			if isTest(entry.Name()) && err == nil {
				err = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
		return err
	}
	files, err := config.ParseFiles(dir, shown, isTest)
	if err != nil {
		return err
	}
	// A test may name a provider that only its helper module declares.
	tests := &config.Module{Files: files, Sources: map[string]string{}}
	for _, provider := range tests.Blocks("provider", "name") {
		name := provider.Labels[0]
		tests.Sources[name] = b.Root.Source(name)
		for _, ours := range engine.Providers {
			if _, declared := b.Root.Sources[name]; !declared && name == ours.Type {
				tests.Sources[name] = ours.Sources(b.options.OwnAddress)[0]
			}
		}
	}
	return b.secure(tests)
}
