package export

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// CheckFolder refuses a folder that an export could not be written to, or that holds anything.
func CheckFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case dir == "":
		return errors.New("the folder's name is empty: name a new folder")
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("%w: name a new folder", err)
	case len(entries) > 0:
		return fmt.Errorf("%s is not empty (it holds %s): name a new folder", dir, entries[0].Name())
	}
	return nil
}

// Write puts all files into a new or empty folder, or none.
func (r *Result) Write(dir string) (err error) {
	if err := CheckFolder(dir); err != nil {
		return err
	}
	var made []string
	defer func() {
		for _, path := range slices.Backward(made) {
			if err != nil {
				_ = os.Remove(path) // The first error is the one to tell.
			}
		}
	}()
	for path := filepath.Clean(dir); isMissing(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
		made = slices.Insert(made, 0, path)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		made = append(made, file.Name())
		_, err = file.Write(r.Files[name])
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}
