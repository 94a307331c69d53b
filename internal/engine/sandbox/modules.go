package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	modules, called, err := b.adopt(manifest.Modules)
	if err != nil {
		return nil, err
	}
	manifest.Modules = called
	content, _ = json.Marshal(manifest) // It was JSON a moment ago.
	return modules, replaceFile(record, content, 0o600)
}

// adopt loads the recorded modules. It drops the records of those that are no longer
// called, so the engine cannot run one that was not looked at.
func (b *Box) adopt(records []map[string]any) (modules []*config.Module, called []map[string]any, err error) {
	keyOf := func(record map[string]any) string { return fmt.Sprint(record["Key"]) }
	slices.SortFunc(records, func(x, y map[string]any) int { return strings.Compare(keyOf(x), keyOf(y)) })
	byImage, wanted := map[string]*config.Module{b.Session.Dir: b.Root}, map[string]bool{"": true}
	for _, record := range records {
		key := keyOf(record)
		if !wanted[key] && (b.options.Tests == "" || !strings.HasPrefix(key, "test.")) {
			continue
		}
		image, shown, err := b.imageOf(fmt.Sprint(record["Dir"]))
		if os.IsNotExist(err) {
			continue
		} else if err != nil {
			return nil, nil, err
		}
		if _, downloaded := within(b.dataDir, image); !downloaded {
			if record["Dir"], err = filepath.Rel(b.Session.Dir, image); err != nil {
				return nil, nil, err
			}
		}
		if byImage[image] == nil {
			if byImage[image], err = config.Load(image, shown, b.Session.Engine.Name); err != nil {
				return nil, nil, err
			}
			modules = append(modules, byImage[image])
		}
		for _, call := range byImage[image].Blocks("module", "name") {
			wanted[strings.TrimPrefix(key+"."+call.Labels[0], ".")] = true
		}
		called = append(called, record)
	}
	return modules, called, nil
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
