// Package engine finds and runs OpenTofu or Terraform, with providers wired in
// that come from no registry. It knows no cloud and no simulator.
package engine

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/hashicorp/go-version"
)

// The engines' names, as they print them.
const (
	OpenTofu  = "OpenTofu"
	Terraform = "Terraform"
)

var versionLine = regexp.MustCompile(`(?m)^(OpenTofu|Terraform) v(\d+\.\d+\.\d+)`)

// Engine is one tofu or terraform binary.
type Engine struct {
	Path    string
	Name    string
	Version *version.Version
}

func (e Engine) String() string { return e.Name + " " + e.Version.String() }

// AtLeast compares the engine's version with one such as "1.5".
func (e Engine) AtLeast(least string) bool {
	return e.Version.GreaterThanOrEqual(version.Must(version.NewVersion(least)))
}

// EarlyVariables returns -var and -var-file options if the engine takes them outside
// a plan too, as OpenTofu does for backends and module sources.
func (e Engine) EarlyVariables(options []string) []string {
	if e.Name == OpenTofu && e.AtLeast("1.8") {
		return options
	}
	return nil
}

// Find returns the engine at path. With no path it takes tofu or terraform from
// PATH, or else the pinned OpenTofu, which it installs first if need be. The plain
// name "tofu" falls back on that one too.
func Find(ctx context.Context, path string, progress io.Writer) (Engine, error) {
	if engine, found, err := FindPresent(ctx, path); found || err != nil {
		return engine, err
	}
	pinned, err := installPinned(ctx, progress)
	if err != nil {
		return Engine{}, fmt.Errorf(
			"installing OpenTofu %s: %w\nPut tofu or terraform on PATH, or name one with --engine", PinnedVersion, err)
	}
	return identify(ctx, pinned)
}

// FindPresent is [Find] without the installation.
func FindPresent(ctx context.Context, path string) (engine Engine, found bool, err error) {
	names := []string{path}
	if path == "" {
		names = []string{"tofu", "terraform"}
	}
	if path != "" && path != "tofu" {
		if _, err := exec.LookPath(path); err != nil {
			return Engine{}, false, fmt.Errorf("the engine %q is not an executable file, and not on PATH", path)
		}
	} else if dir, err := pinnedDir(); err == nil {
		names = append(names, filepath.Join(dir, Executable("tofu")))
	}
	for _, name := range names {
		if program, err := exec.LookPath(name); err == nil {
			engine, err = identify(ctx, program)
			return engine, true, err
		}
	}
	return Engine{}, false, nil
}

func identify(ctx context.Context, path string) (Engine, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Engine{}, err
	}
	cmd := exec.CommandContext(ctx, path, "version")
	cmd.Env = append(Without(os.Environ(), "TF_CLI_ARGS", "TF_LOG"), "CHECKPOINT_DISABLE=1")
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return Engine{}, ctx.Err()
	}
	match := versionLine.FindStringSubmatch(string(output))
	if match == nil {
		return Engine{}, fmt.Errorf("%s is neither OpenTofu nor Terraform: its `version` printed %.200q (%s)",
			path, output, outcome(err))
	}
	engine := Engine{Path: path, Name: match[1], Version: version.Must(version.NewVersion(match[2]))}
	if !engine.AtLeast("1.3") {
		return Engine{}, fmt.Errorf("%s is %s: Settle needs OpenTofu 1.6 or Terraform 1.3, or later", path, engine)
	}
	return engine, nil
}

func outcome(err error) string {
	if err == nil {
		return "exit status 0"
	}
	return err.Error()
}
