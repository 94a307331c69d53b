package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/hcl/ast"
	"github.com/hashicorp/hcl/hcl/parser"

	"github.com/settle/settle/internal/lists"
)

// mergedCLIConfig is the user's CLI configuration with development overrides added.
// An engine that is given one file reads no other, and takes only one
// provider_installation block.
func mergedCLIConfig(engine Engine, env []string, overrides map[string]string) (string, error) {
	var settings strings.Builder
	files := cliConfigFiles(engine, env)
	for _, file := range files {
		text, err := readCLIConfig(file)
		if err != nil {
			return "", fmt.Errorf("reading the engine's settings in %s: %w", file, err)
		}
		settings.WriteString(text + "\n")
	}
	merged, err := withOverrides(settings.String(), overrides)
	if err != nil {
		return "", fmt.Errorf("reading the engine's settings in %s: %w",
			strings.Join(lists.Where(files, exists), ", "), err)
	}
	return merged, nil
}

// InstallationSettings returns the user's file that says where providers come from, if
// one does. The engine then no longer looks in its usual local folders.
func InstallationSettings(env []string) string {
	for _, name := range []string{OpenTofu, Terraform} {
		for _, path := range cliConfigFiles(Engine{Name: name}, env) {
			text, _ := readCLIConfig(path) // The engine reports what is wrong with it.
			if file, err := parser.Parse([]byte(text)); err == nil && len(installationBlocks(file)) > 0 {
				return path
			}
		}
	}
	return ""
}

func installationBlocks(file *ast.File) []*ast.ObjectItem {
	root, _ := file.Node.(*ast.ObjectList)
	return root.Filter("provider_installation").Items
}

func cliConfigFiles(engine Engine, env []string) []string {
	if file := cmp.Or(Getenv(env, "TF_CLI_CONFIG_FILE"), Getenv(env, "TERRAFORM_CONFIG")); file != "" {
		return []string{file}
	}
	home, tofurc, terraformrc, folder := Getenv(env, "HOME"), ".tofurc", ".terraformrc", ".terraform.d"
	if runtime.GOOS == "windows" {
		home, tofurc, terraformrc, folder = Getenv(env, "APPDATA"), "tofu.rc", "terraform.rc", "terraform.d"
	}
	if home == "" {
		return nil
	}
	mains, folders := []string{filepath.Join(home, terraformrc)}, []string{filepath.Join(home, folder)}
	if engine.Name == OpenTofu {
		mains = slices.Insert(mains, 0, filepath.Join(home, tofurc))
		if xdg := Getenv(env, "XDG_CONFIG_HOME"); xdg != "" {
			mains, folders = append(mains, filepath.Join(xdg, "opentofu", "tofurc")), append(folders,
				filepath.Join(xdg, "opentofu"))
		}
	}
	files, dir := []string{lists.First(mains, exists)}, lists.First(folders, exists)
	entries, _ := os.ReadDir(dir) // Most users have no such folder.
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

// readCLIConfig returns a file in the native syntax. Of a JSON file, such as the one
// that `login` writes, the credentials are kept.
func readCLIConfig(file string) (string, error) {
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
	if err != nil || !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return text, err
	}
	var settings struct {
		Credentials map[string]struct{ Token string }
	}
	if err := json.Unmarshal([]byte(text), &settings); err != nil {
		return "", err
	}
	var blocks strings.Builder
	for host, credentials := range settings.Credentials {
		fmt.Fprintf(&blocks, "credentials %q {\n  token = %q\n}\n", host, credentials.Token)
	}
	return blocks.String(), nil
}

func withOverrides(settings string, overrides map[string]string) (string, error) {
	var block strings.Builder
	block.WriteString("\n  dev_overrides {\n")
	for _, address := range slices.Sorted(maps.Keys(overrides)) {
		fmt.Fprintf(&block, "    %q = %q\n", address, overrides[address])
	}
	block.WriteString("  }\n")
	file, err := parser.Parse([]byte(settings))
	if err != nil {
		return "", err
	}
	for _, item := range installationBlocks(file) {
		installation, isBlock := item.Val.(*ast.ObjectType)
		if !isBlock {
			continue
		}
		// Ours go after the user's overrides, to win, and before the methods, as the engines demand.
		at := installation.Rbrace.Offset
		for _, method := range slices.Backward(installation.List.Items) {
			if method.Keys[0].Token.Value() != "dev_overrides" {
				at = method.Pos().Offset
			}
		}
		return settings[:at] + block.String() + settings[at:], nil
	}
	return settings + "provider_installation {" + block.String() + "  direct {}\n}\n", nil
}
