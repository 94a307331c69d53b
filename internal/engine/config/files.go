package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/settle/settle/internal/engine"
)

// File is one parsed file.
type File struct {
	Path    string
	Content []byte
	Body    hcl.Body
}

// IsJSON reports whether the file has the JSON syntax.
func (f File) IsJSON() bool { return strings.HasSuffix(f.Path, ".json") }

// IsOverride reports whether the file's blocks amend those of other files.
func (f File) IsOverride() bool {
	name := strings.TrimSuffix(filepath.Base(f.Path), ".json")
	name = strings.TrimSuffix(name, filepath.Ext(name))
	return name == "override" || strings.HasSuffix(name, "_override")
}

// IsConfig reports whether an engine would read a file of this name as configuration.
func IsConfig(name string, engineName string) bool { return hasExtension(name, engineName, "") }

// IsTest reports whether an engine would read a file of this name as a test.
func IsTest(name string, engineName string) bool { return hasExtension(name, engineName, "test") }

func hasExtension(name, engineName, kind string) bool {
	if strings.HasPrefix(name, ".") {
		return false
	}
	native := ""
	if kind != "" {
		native = ".hcl"
	}
	for _, family := range []string{".tf", ".tofu"} {
		if family == ".tofu" && engineName == engine.Terraform {
			continue
		}
		if strings.HasSuffix(name, family+kind+native) || strings.HasSuffix(name, family+kind+".json") {
			return true
		}
	}
	return false
}

// ErrNoConfig is a directory with no configuration in it.
var ErrNoConfig = errors.New("holds no configuration: there is no .tf file in it")

// Require says what is wrong if dir is not the directory of a configuration.
func Require(dir string) error {
	switch info, err := os.Stat(dir); {
	case os.IsNotExist(err):
		return fmt.Errorf("the directory %s does not exist", dir)
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is a file: give its directory, %s", dir, filepath.Dir(dir))
	}
	entries, err := os.ReadDir(dir)
	if err == nil &&
		!slices.ContainsFunc(
			entries,
			func(e os.DirEntry) bool { return !e.IsDir() && IsConfig(e.Name(), engine.OpenTofu) },
		) {
		return fmt.Errorf("the directory %s %w", dir, ErrNoConfig)
	}
	return err
}

// inEngineOrder drops each .tf file that a .tofu file stands in for, and puts overrides last.
func inEngineOrder(files []File) []File {
	var plain, overrides []File
	for _, file := range files {
		stem := strings.TrimSuffix(file.Path, ".json")
		twin := strings.TrimSuffix(stem, ".tf") + ".tofu" + file.Path[len(stem):]
		switch {
		case slices.ContainsFunc(files, func(other File) bool { return other.Path == twin }):
		case file.IsOverride():
			overrides = append(overrides, file)
		default:
			plain = append(plain, file)
		}
	}
	return append(plain, overrides...)
}

// ParseFiles parses the files in dir whose names are wanted.
func ParseFiles(dir, shown string, wanted func(name string) bool) ([]File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []File
	for _, entry := range entries {
		if entry.IsDir() || !wanted(entry.Name()) {
			continue
		}
		file := File{Path: filepath.Join(dir, entry.Name())}
		if file.Content, err = os.ReadFile(file.Path); err != nil {
			return nil, err
		}
		var parsed *hcl.File
		var problems hcl.Diagnostics
		if name := filepath.Join(shown, entry.Name()); file.IsJSON() {
			parsed, problems = hcljson.Parse(file.Content, name)
		} else {
			parsed, problems = hclsyntax.ParseConfig(file.Content, name, hcl.InitialPos)
		}
		if problems.HasErrors() {
			return nil, errors.Join(problems.Errs()[:min(len(problems.Errs()), maxSyntaxErrors)]...)
		}
		file.Body = parsed.Body
		files = append(files, file)
	}
	return files, nil
}

const maxSyntaxErrors = 3
