package sandbox

import (
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
)

// mirror is the whole file system again under root, so that every relative path
// works. It is made of links to the originals, except for the directories that were
// opened: those are its own, and their entries can be replaced.
type mirror struct{ root string }

// open makes the image of a directory, given by an absolute path with no link in it.
func (m mirror) open(original string) (string, error) {
	// On Windows each drive or network share gets a folder.
	volume := filepath.VolumeName(original)
	image := filepath.Join(m.root, hex.EncodeToString([]byte(volume)), original[len(volume):])
	if parent := filepath.Dir(original); parent != original {
		if _, err := m.open(parent); err != nil {
			return "", err
		}
	}
	if info, err := os.Lstat(image); err == nil && info.IsDir() {
		return image, nil
	}
	_ = os.Remove(image) // It is a link, or not there.
	if err := os.MkdirAll(image, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(original) // A parent may be closed to listing.
	for _, entry := range entries {
		if err := os.Symlink(filepath.Join(original, entry.Name()), filepath.Join(image, entry.Name())); err != nil {
			return "", fmt.Errorf(
				"making the working copy, which needs symbolic links (on Windows, Developer Mode): %w", err)
		}
	}
	return image, nil
}

// original is the inverse of open. A path outside the mirror is its own original.
func (m mirror) original(path string) string {
	rest, inside := within(m.root, path)
	if !inside {
		return path
	}
	const separator = string(filepath.Separator)
	if filepath.VolumeName(m.root) == "" {
		return filepath.Join(separator, rest)
	}
	folder, rest, _ := strings.Cut(rest, separator)
	volume, _ := hex.DecodeString(folder) // open named it.
	return string(volume) + separator + rest
}

// copy opens a directory and replaces the links to its files by copies, and with deep
// those in its subdirectories, so that a write to one cannot reach the original.
func (m mirror) copy(original string, deep bool) (string, error) {
	image, err := m.open(original)
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(original)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		from, to := filepath.Join(original, entry.Name()), filepath.Join(image, entry.Name())
		info, statErr := os.Stat(from)
		_, holdsMirror := within(from, m.root)
		switch {
		case leftBehind(entry.Name()):
			err = os.Remove(to)
		case statErr == nil && info.Mode().IsRegular() && (deep || info.Size() <= largestCopy):
			err = copyFile(from, to, info.Mode().Perm())
		case entry.IsDir() && deep && !holdsMirror && entry.Name() != ".git":
			_, err = m.copy(from, deep)
		}
		if err != nil {
			return "", err
		}
	}
	return image, nil
}

// largestCopy spares disk images and the like, which only a side effect would write to.
const largestCopy = 16 << 20

// leftBehind reports whether an entry is the user's state, or belongs to an engine's run.
func leftBehind(name string) bool {
	return slices.Contains([]string{".terraform", HomeDir, "terraform.tfstate.d", "crash.log"}, name) ||
		strings.HasSuffix(name,
			".tfstate") || strings.Contains(name, ".tfstate.") && !config.IsConfig(name, engine.OpenTofu)
}

func copyFile(from, to string, mode fs.FileMode) error {
	content, err := os.ReadFile(from)
	if os.IsPermission(err) {
		return nil // If the configuration needs it, the engine says so.
	} else if err != nil {
		return err
	}
	return replaceFile(to, content, mode|0o600)
}

// replaceFile never writes through a link.
func replaceFile(path string, content []byte, mode fs.FileMode) error {
	if err := os.Remove(path); err != nil && !os.IsNotExist(err) {
		return err
	}
	return os.WriteFile(path, content, mode)
}

func within(dir, path string) (string, bool) {
	rest, err := filepath.Rel(dir, path)
	return rest, err == nil && filepath.IsLocal(rest)
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
