package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/settle/settle/internal/engine/config"
)

// loadModules has the engine fetch the modules, and brings each into the sandbox. The
// engine's own record says which there are, and is then made to point at the images.
func (b *Box) loadModules(ctx context.Context) ([]*config.Module, error) {
	if len(b.Root.Blocks("module", "name")) == 0 && b.options.Tests == "" {
		return nil, nil
	}
	if _, err := b.Session.Output(ctx, b.setupArgs("get")...); err != nil {
		return nil, err
	}
	record := filepath.Join(b.dataDir, "modules", "modules.json")
	content, err := os.ReadFile(record)
	if os.IsNotExist(err) && len(b.Root.Blocks("module", "name")) == 0 {
		return nil, nil
	}
	var manifest struct{ Modules []map[string]any }
	if err == nil {
		err = json.Unmarshal(content, &manifest)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the engine's list of modules: %w", err)
	}
	var modules []*config.Module
	seen := map[string]bool{b.Session.Dir: true}
	for _, entry := range manifest.Modules {
		recorded, _ := entry["Dir"].(string)
		image, shown, err := b.imageOf(recorded)
		if os.IsNotExist(err) {
			continue // The record outlives modules that are no longer called.
		} else if err != nil {
			return nil, err
		}
		if _, downloaded := within(b.dataDir, image); !downloaded {
			if entry["Dir"], err = filepath.Rel(b.Session.Dir, image); err != nil {
				return nil, err
			}
		}
		if seen[image] {
			continue
		}
		seen[image] = true
		module, err := config.Load(image, shown, b.Session.Engine.Name)
		if err != nil {
			return nil, err
		}
		modules = append(modules, module)
	}
	content, _ = json.Marshal(manifest) // It was JSON a moment ago.
	return modules, replaceFile(record, content, 0o600)
}

// imageOf returns a directory that the sandbox owns and that has the contents of dir,
// and the name by which the user knows it.
func (b *Box) imageOf(dir string) (image, shown string, err error) {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(b.Session.Dir, dir)
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", "", err
	}
	if rest, downloaded := within(b.dataDir, dir); downloaded {
		return dir, rest, nil
	}
	if image, err = b.mirror.open(b.mirror.original(dir)); err != nil {
		return "", "", err
	}
	relative, err := filepath.Rel(b.Session.Dir, image)
	return image, filepath.Join(b.options.Dir, relative), err
}
