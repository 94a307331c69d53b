package engine

import (
	"os"
	"path/filepath"
	"runtime"
)

// Executable adds the platform's suffix to a program's name.
func Executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// LinkProgram gives a program a second name. Where symbolic links are not allowed it
// copies: Windows would refuse to delete a hard link to a program that runs.
func LinkProgram(program, name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if os.Symlink(program, name) == nil {
		return nil
	}
	content, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	return os.WriteFile(name, content, 0o755)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
