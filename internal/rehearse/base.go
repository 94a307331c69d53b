package rehearse

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/sandbox"
)

// applyBase builds the twin by applying an earlier version of the configuration.
func (r *rehearsal) applyBase(ctx context.Context) error {
	dir, err := r.baseDir(ctx)
	if err != nil {
		return err
	}
	r.sandboxes.Desk, r.sandboxes.EmptyCloud = r.desk.URL, len(r.Existing) == 0
	for _, other := range r.Existing {
		r.Progress("Applying " + other)
		opened, _, err := sandbox.ApplyExisting(ctx, other, r.sandboxIn("existing"))
		if err != nil {
			return err
		}
		r.standIns = append(r.standIns, opened.StandIns()...)
	}
	if dir == "" {
		r.notModelled = append(r.notModelled, r.Base+" has no such configuration, so all of it is new")
		return nil
	}
	r.Progress("Applying " + r.Base)
	options := r.sandboxIn("base")
	options.Dir = dir
	opened, err := sandbox.Open(ctx, options)
	if err != nil {
		return fmt.Errorf("--base %s: %w", r.Base, err)
	}
	result, err := opened.Session.Stream(ctx, "apply", append(opened.Accepted(r.Variables), "-auto-approve")...)
	if err == nil && len(result.Errors) > 0 {
		_, _ = r.look() // It learns the secrets that the errors might show.
		return fmt.Errorf("--base %s cannot be applied, so there is no twin:\n%w",
			r.Base, cmp.Or(opened.Unfilled(result.Errors), error(opened.Shown(result.Errors))))
	}
	return cmp.Or(err, r.server.Sim.Advance(r.Sim.Speed.Scale(lateEffects)))
}

// baseDir is the directory itself, or the configuration as it is at a git revision. It is "" if that has none.
func (r *rehearsal) baseDir(ctx context.Context) (string, error) {
	if info, err := os.Stat(r.Base); err == nil && info.IsDir() {
		return r.Base, config.Require(r.Base)
	}
	// With an index of its own, git changes nothing in the repository.
	tree := filepath.Join(r.scratch, "revision")
	git := func(dir string, args ...string) (string, error) {
		var stderr bytes.Buffer
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "GIT_INDEX_FILE="+tree+".index")
		output, err := cmd.Output()
		if err != nil {
			err = errors.New(cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
		}
		return strings.TrimSuffix(string(output), "\n"), err
	}
	commit, err := git(r.Dir, "rev-parse", "--verify", "--end-of-options", r.Base+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("--base %s is neither a directory nor a commit of the repository that holds %s (%w). "+
			"In CI, fetch that commit first", r.Base, r.Dir, err)
	}
	top, topErr := git(r.Dir, "rev-parse", "--show-toplevel")
	prefix, prefixErr := git(r.Dir, "rev-parse", "--show-prefix")
	_, readErr := git(top, "read-tree", commit)
	_, checkoutErr := git(top, "checkout-index", "--all", "--prefix="+tree+string(filepath.Separator))
	if err := cmp.Or(topErr, prefixErr, readErr, checkoutErr); err != nil {
		return "", fmt.Errorf("--base %s: %w", r.Base, err)
	}
	dir := filepath.Join(tree, prefix)
	if config.Require(dir) != nil {
		return "", nil
	}
	// Values and keys that git ignores served the earlier version too.
	untracked, err := git(r.Dir, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
	for name := range strings.SplitSeq(untracked, "\x00") {
		if original, _ := filepath.Abs(
			filepath.Join(r.Dir, name)); name != "" &&
			!config.IsConfig(name, r.Engine.Name) {
			_ = os.Symlink(original, filepath.Join(dir, name)) // What the revision has itself stays.
		}
	}
	return dir, err
}
