// Release builds Settle's archives and their checksums. Run it from the repository's root:
//
//	go run ./cmd/release -version 1.0.0
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const versionSymbol = "github.com/settle/settle/internal/cli.stampedVersion"

var (
	allTargets = []string{
		"linux/amd64",
		"linux/arm64",
		"darwin/amd64",
		"darwin/arm64",
		"windows/amd64",
		"windows/arm64",
	}
	versionForm = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)
)

func main() {
	version := flag.String("version", "", "the `version` to stamp in, such as 1.0.0")
	out := flag.String("out", "dist", "the `directory` for the archives")
	targets := flag.String("targets", strings.Join(allTargets, ","), "the `list` of platforms")
	flag.Parse()
	if err := release(
		strings.TrimPrefix(strings.TrimSpace(*version), "v"),
		*out,
		strings.Split(strings.ReplaceAll(*targets, " ", ""), ","),
	); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(2)
	}
}

func release(version, out string, targets []string) error {
	if !versionForm.MatchString(version) {
		return errors.New("give a version such as -version 1.0.0")
	}
	for _, target := range targets {
		if !slices.Contains(allTargets, target) {
			return fmt.Errorf("unknown target %q: choose from %s", target, strings.Join(allTargets, ", "))
		}
	}
	licence, err := os.ReadFile("LICENSE")
	if err != nil {
		return fmt.Errorf("%w: run this from the repository's root", err)
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range targets {
		system, arch, _ := strings.Cut(target, "/")
		binary, err := build(version, system, arch)
		if err != nil {
			return fmt.Errorf("building for %s: %w", target, err)
		}
		extension, content, err := archive(system, binary, licence)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("settle_%s_%s_%s%s", version, system, arch, extension)
		if err := os.WriteFile(filepath.Join(out, name), content, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

func build(version, system, arch string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "settle-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "settle")
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X "+versionSymbol+"="+version, "-o",
		binary, "./cmd/settle")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
}
