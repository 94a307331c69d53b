package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/lists"
)

// moduleRecord is the file in which the engine lists the modules that it has fetched.
func moduleRecord(dataDir string) string { return filepath.Join(dataDir, "modules", "modules.json") }

// loadModules has the engine fetch the modules, and brings each into the sandbox. The
// engine's own record says which there are, and is then made to point at the images.
// The result is by the engine's keys, such as "a.b", and has the root under "".
func (b *Sandbox) loadModules(ctx context.Context) (map[string]*config.Module, error) {
	onlyRoot, callsNone := map[string]*config.Module{"": b.Root}, len(b.Root.Blocks("module", "name")) == 0
	if callsNone && b.options.Tests == "" {
		return onlyRoot, nil
	}
	if err := b.unpinLocalModules(); err != nil {
		return nil, err
	}
	record := moduleRecord(b.dataDir)
	// With its own record back, the engine keeps what an earlier command downloaded.
	untouched := record + ".untouched"
	_ = os.Rename(untouched, record) // The first command finds none.
	if _, err := b.Session.Output(ctx, b.setupArgs("get")...); err != nil {
		return nil, err
	}
	content, err := os.ReadFile(record)
	if os.IsNotExist(err) && callsNone {
		return onlyRoot, nil
	}
	var manifest struct{ Modules []map[string]any }
	if err == nil {
		err = cmp.Or(json.Unmarshal(content, &manifest), os.WriteFile(untouched, content, 0o600))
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

// unpinLocalModules sets their required_version aside, which OpenTofu would enforce while it fetches modules.
func (b *Sandbox) unpinLocalModules() error {
	for _, local := range config.LoadTree(b.options.Dir, b.Session.Engine.Name) {
		dir, err := realPath(local.Dir)
		if err != nil {
			return err
		}
		image, err := b.mirror.open(dir)
		if err != nil {
			return err
		}
		for _, file := range local.Files {
			if edits := b.withoutEnginePin(file); len(edits) > 0 && image != b.Session.Dir {
				err = cmp.Or(err,
					replaceFile(filepath.Join(image, filepath.Base(file.Path)), apply(file.Content, edits), 0o600))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// adopt loads the recorded modules. It drops the records of those that are no longer
// called, so the engine cannot run one that was not looked at.
func (b *Sandbox) adopt(
	records []map[string]any,
) (modules map[string]*config.Module, called []map[string]any, err error) {
	keyOf := func(record map[string]any) string { return fmt.Sprint(record["Key"]) }
	slices.SortFunc(records, func(x, y map[string]any) int { return strings.Compare(keyOf(x), keyOf(y)) })
	byImage, wanted := map[string]*config.Module{b.Session.Dir: b.Root}, map[string]bool{"": true}
	modules = map[string]*config.Module{"": b.Root}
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
		if record["Dir"], err = filepath.Rel(b.Session.Dir, image); err != nil {
			return nil, nil, err
		}
		if byImage[image] == nil {
			if byImage[image], err = config.Load(image, shown, b.Session.Engine.Name); err != nil {
				return nil, nil, err
			}
		}
		for _, call := range byImage[image].Blocks("module", "name") {
			wanted[strings.TrimPrefix(key+"."+call.Labels[0], ".")] = true
		}
		modules[key], called = byImage[image], append(called, record)
	}
	return modules, called, nil
}

// modulesOf lists each called module once.
func modulesOf(calls []*config.Call) (modules []*config.Module) {
	for _, call := range calls {
		if !slices.Contains(modules, call.Module) {
			modules = append(modules, call.Module)
		}
	}
	return modules
}

// imageOf returns a directory that the sandbox owns and that has the contents of dir,
// and the name by which the user knows it.
func (b *Sandbox) imageOf(dir string) (image, shown string, err error) {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(b.Session.Dir, dir)
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", "", err
	}
	if image, err = b.mirror.open(b.mirror.original(dir)); err != nil {
		return "", "", err
	}
	if rest, downloaded := within(b.dataDir, dir); downloaded {
		return image, rest, nil
	}
	relative, err := filepath.Rel(b.Session.Dir, image)
	return image, filepath.Join(b.options.Dir, relative), err
}

// Shown names the files of downloaded modules as the user knows them, and not by their way through the copy.
func (b *Sandbox) Shown(errs engine.Diagnostics) engine.Diagnostics {
	return lists.Each(errs, func(d engine.Diagnostic) engine.Diagnostic {
		original := b.mirror.original(filepath.Join(b.Session.Dir, d.Range.Filename))
		if rest, downloaded := within(b.dataDir, original); downloaded {
			d.Range.Filename = rest
		}
		return d
	})
}
