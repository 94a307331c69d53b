package sandbox

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/engine/standin/given"
	"github.com/settle/settle/internal/lists"
)

// Each other configuration has a folder in existingDir, in which originFile names its directory.
const (
	existingDir = "existing"
	originFile  = "origin"
)

// ApplyExisting applies another configuration to the cloud that the options lead to, in a state of its own
// within their Home. Sandboxes that are opened with that Home can then read its outputs as a remote state.
func ApplyExisting(ctx context.Context, dir string, options Options) (*Sandbox, *engine.Result, error) {
	original, err := realPath(dir)
	if err != nil {
		return nil, nil, err
	}
	if options.Given, err = given.Find("", dir); err != nil {
		return nil, nil, err
	}
	if options.existing, err = existingIn(options.Home); err != nil {
		return nil, nil, err
	}
	name := fmt.Sprintf("%x", sha256.Sum256([]byte(original)))[:16]
	options.Dir, options.Tests, options.EmptyCloud = dir, "", false
	options.Scratch, options.Home = filepath.Join(options.Scratch, name), filepath.Join(options.Home, existingDir, name)
	b, err := Open(ctx, options)
	if err == nil {
		err = cmp.Or(Unmatched(options.Given, b),
			os.WriteFile(filepath.Join(options.Home, originFile), []byte(dir), 0o600))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("--existing %s: %w", dir, err)
	}
	result, err := b.Session.Stream(ctx, "apply", append(b.Accepted(options.Variables), "-auto-approve")...)
	if err == nil && len(result.Errors) > 0 {
		err = fmt.Errorf("--existing %s cannot be applied:\n%w", dir,
			cmp.Or(b.Unfilled(result.Errors), error(result.Errors)))
	}
	return b, result, err
}

// existingIn lists the configurations that [ApplyExisting] has applied for a home.
func existingIn(home string) (all []standin.Existing, err error) {
	entries, _ := os.ReadDir(filepath.Join(home, existingDir)) // Mostly there is none.
	for _, entry := range entries {
		folder := filepath.Join(home, existingDir, entry.Name())
		dir, err := os.ReadFile(filepath.Join(folder, originFile))
		if err != nil {
			continue // It never got as far as an apply.
		}
		state, err := engine.ReadState(StateFile(folder))
		if err != nil {
			return nil, err
		}
		outputs, err := state.TypedOutputs()
		if err != nil {
			return nil, err
		}
		all = append(all, standin.Existing{Dir: string(dir), Outputs: outputs})
	}
	slices.SortFunc(all, func(a, b standin.Existing) int { return strings.Compare(a.Dir, b.Dir) })
	return all, nil
}

// Accepted leaves out the -var options for variables that the configuration does not declare.
func (b *Sandbox) Accepted(variables []string) []string {
	return lists.Where(variables, func(option string) bool {
		assignment, isVar := strings.CutPrefix(option, "-var=")
		name, _, _ := strings.Cut(assignment, "=")
		return !isVar || b.Root.Variable(name) != nil
	})
}
