package install

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/settle/settle/internal/engine"
)

const (
	recordFile    = ownDir + "/installed.json"
	recordVersion = 1
)

// record is what an installation wrote. Its paths count from the root, with slashes.
type record struct {
	Version int `json:"version"`
	// Files maps to checksums. Dirs are those that did not exist before.
	Files map[string]string `json:"files"`
	Dirs  []string          `json:"dirs"`
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func newRecord(root string, files map[string]entry, earlier *record) *record {
	r := &record{Version: recordVersion, Files: map[string]string{}}
	made := map[string]bool{}
	for _, dir := range earlier.Dirs {
		made[dir] = true
	}
	for name, file := range files {
		if name = filepath.ToSlash(name); file.linkTo == "" {
			r.Files[name] = checksum(file.content)
		}
		for dir := name; dir != "."; {
			dir = path.Dir(dir)
			if _, err := os.Lstat(filepath.Join(root, dir)); err != nil {
				made[dir] = true
			}
		}
	}
	for name, file := range files {
		if file.linkTo != "" {
			r.Files[filepath.ToSlash(name)] = r.Files[filepath.ToSlash(file.linkTo)]
		}
	}
	r.Dirs = slices.Sorted(maps.Keys(made))
	return r
}

// readRecord returns an empty record where nothing is installed.
func readRecord(root string) (*record, error) {
	file, r := filepath.Join(root, recordFile), &record{}
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err != nil {
		return nil, err
	}
	outside := func(name string) bool { return !filepath.IsLocal(name) }
	if json.Unmarshal(content, r) != nil || r.Version != recordVersion ||
		slices.ContainsFunc(slices.AppendSeq(slices.Clone(r.Dirs), maps.Keys(r.Files)), outside) {
		return nil, fmt.Errorf(
			"%s is damaged or from a newer Settle, so nothing was changed: "+
				"use that Settle, or remove the providers and that file by hand",
			file,
		)
	}
	return r, nil
}

func (r *record) write(root string) error {
	file := filepath.Join(root, recordFile)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	content, _ := json.Marshal(r) // Plain data always marshals.
	if err := os.WriteFile(file+".new", content, 0o644); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

// owns reports whether a file is Settle's: in its own folder, or still as it was written.
func (r *record) owns(root, name string) bool {
	sum, recorded := r.Files[name]
	if !recorded || path.Dir(name) == ownDir {
		return recorded
	}
	// On Windows there are a thousand names of the program, too many to read each.
	if info, err := os.Stat(filepath.Join(root, name)); err == nil && isProgram(root, info) {
		return true
	}
	// An interrupted install may have left it empty.
	content, err := os.ReadFile(filepath.Join(root, name))
	return err == nil && (len(content) == 0 || checksum(content) == sum)
}

func isProgram(root string, file fs.FileInfo) bool {
	return slices.ContainsFunc(engine.Providers, func(provider engine.Provider) bool {
		program, err := os.Stat(filepath.Join(root, programOf(provider)))
		return err == nil && os.SameFile(program, file)
	})
}
