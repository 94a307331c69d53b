package install

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Removal is what [Uninstall] did.
type Removal struct {
	// Found reports whether anything was installed.
	Found bool
	// Kept are the files that somebody has changed since.
	Kept []string
}

// Uninstall removes what [Install] wrote, and nothing else.
func Uninstall(root string) (Removal, error) {
	r, err := readRecord(root)
	if err != nil || r.Version == 0 {
		return Removal{}, err
	}
	removal := Removal{Found: true}
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		file := filepath.Join(root, name)
		if r.owns(root, name) {
			if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return removal, err
			}
		} else if _, err := os.Lstat(file); err == nil {
			removal.Kept = append(removal.Kept, file)
		}
	}
	if err := os.Remove(filepath.Join(root, recordFile)); err != nil {
		return removal, err
	}
	for _, dir := range slices.Backward(r.Dirs) {
		if info, err := os.Lstat(filepath.Join(root, dir)); err == nil && info.IsDir() {
			_ = os.Remove(filepath.Join(root, dir)) // It stays if others have put something in it.
		}
	}
	return removal, nil
}
