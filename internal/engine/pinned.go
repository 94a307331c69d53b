package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/opentofu/tofudl"
)

// PinnedVersion is the OpenTofu that Settle installs where there is no engine.
const PinnedVersion = "1.11.5"

const (
	lockPoll = 200 * time.Millisecond
	// installTimeout ends a download that stands still.
	installTimeout = 15 * time.Minute
)

func pinnedDir() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "settle", "opentofu-"+PinnedVersion), err
}

// installPinned returns the binary in the user's cache. It gets its name only once
// it is whole, so an interrupted installation is simply done again. The release is
// OpenTofu's own, checked with its key, unless options name another.
func installPinned(ctx context.Context, progress io.Writer, release ...tofudl.ConfigOpt) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	dir, err := pinnedDir()
	if err != nil {
		return "", err
	}
	binary := filepath.Join(dir, Executable("tofu"))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return "", err
	}
	defer lock.Close()
	if exists(binary) {
		return binary, nil
	}
	content, err := fetchPinned(ctx, dir, progress, release)
	if err != nil {
		return "", errors.Join(ctx.Err(), err)
	}
	if err := os.WriteFile(binary+".new", content, 0o755); err != nil {
		return "", errors.Join(err, os.RemoveAll(binary+".new"))
	}
	return binary, os.Rename(binary+".new", binary)
}

func fetchPinned(ctx context.Context, dir string, progress io.Writer, release []tofudl.ConfigOpt) ([]byte, error) {
	const announcement = "No engine found. Installing OpenTofu %s in %s, from %s.\n"
	for _, name := range []string{"micromamba", "conda"} {
		if tool, err := exec.LookPath(name); err == nil {
			fmt.Fprintf(progress, announcement, PinnedVersion, dir, "conda-forge with "+name)
			return fromCondaForge(ctx, tool, filepath.Join(dir, "conda"))
		}
	}
	fmt.Fprintf(progress, announcement, PinnedVersion, dir, "its signed release")
	downloader, err := tofudl.New(release...)
	if err != nil {
		return nil, err
	}
	return downloader.Download(ctx, tofudl.DownloadOptVersion(PinnedVersion))
}

func fromCondaForge(ctx context.Context, tool, prefix string) ([]byte, error) {
	if err := os.RemoveAll(prefix); err != nil {
		return nil, err
	}
	defer os.RemoveAll(prefix)
	cmd := exec.CommandContext(ctx, tool, "create", "--yes", "--quiet", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", "opentofu="+PinnedVersion)
	killAsGroup(cmd)
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", filepath.Base(tool), err, output)
	}
	for _, bin := range []string{"bin", filepath.Join("Library", "bin")} {
		if binary := filepath.Join(prefix, bin, Executable("tofu")); exists(binary) {
			return os.ReadFile(binary)
		}
	}
	return nil, errors.New("the conda-forge package holds no tofu")
}
