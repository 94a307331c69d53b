package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/lists"
)

// Workspace is the one that is selected in a directory, or "" for the default.
func Workspace(dir string) string {
	selected, _ := os.ReadFile(filepath.Join(userDataDir(dir), "environment")) // With none it is the default.
	if name := strings.TrimSpace(cmp.Or(os.Getenv("TF_WORKSPACE"), string(selected))); name != "default" {
		return name
	}
	return ""
}

func userDataDir(dir string) string {
	path, _ := fromDir(dir, cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"))
	return path
}

// PullState reads a configuration's real state. It takes no lock and writes only into Scratch: the
// engine runs in a copy that holds nothing of the configuration but the backend and its variables.
func PullState(ctx context.Context, options Options) ([]byte, error) {
	original, err := realPath(options.Dir)
	if err != nil {
		return nil, err
	}
	image, err := mirror{filepath.Join(options.Scratch, "copy")}.copy(original, false)
	if err != nil {
		return nil, err
	}
	root, err := config.Load(image, options.Dir, options.Engine.Name)
	if err != nil {
		return nil, err
	}
	p := puller{Options: options, root: root, dataDir: filepath.Join(options.Scratch, "engine")}
	p.session = &engine.Session{Engine: options.Engine, Wiring: options.Wiring, Dir: image, Env: append(
		engine.Without(os.Environ(), "TF_DATA_DIR=", "TF_WORKSPACE=", "PWD="), "TF_DATA_DIR="+p.dataDir)}
	if backend := p.setting("backend",
		"type"); p.setting("cloud") == nil &&
		(backend == nil || backend.Labels[0] == "local") {
		return p.local(ctx, backend)
	}
	return p.remote(ctx)
}

type puller struct {
	Options
	root    *config.Module
	dataDir string
	session *engine.Session
}

// setting returns the block of a type that counts among those in the terraform blocks, or nil.
func (p puller) setting(kind string, labels ...string) (last *hcl.Block) {
	for _, terraform := range p.root.Blocks("terraform") {
		for _, block := range config.Blocks(terraform.Body, kind, labels...) {
			last = block
		}
	}
	return last
}

// local reads the file itself, since an engine that is shown it might move it.
func (p puller) local(ctx context.Context, backend *hcl.Block) ([]byte, error) {
	// What `init` saved has the values of variables and of -backend-config in it.
	var saved struct {
		Backend struct{ Config map[string]any }
	}
	record, _ := os.ReadFile(filepath.Join(userDataDir(p.Dir), "terraform.tfstate")) // There may be none.
	_ = json.Unmarshal(record, &saved)
	setting := func(name, fallback string) string {
		if backend == nil {
			return fallback
		}
		value, _ := saved.Backend.Config[name].(string)
		if written := config.Attribute(backend.Body, name); written != nil {
			value = cmp.Or(config.Literal(written.Expr), value)
		}
		return cmp.Or(value, fallback)
	}
	path := setting("path", "terraform.tfstate")
	if workspace := Workspace(p.Dir); workspace != "" {
		path = filepath.Join(setting("workspace_dir", "terraform.tfstate.d"), workspace, "terraform.tfstate")
	}
	path, _ = fromDir(p.Dir, path)
	content, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	if err != nil || p.setting("encryption") == nil && os.Getenv("TF_ENCRYPTION") == "" {
		return content, err
	}
	if err := cmp.Or(p.reduce("backend"), replaceFile(StateFile(p.session.Dir), content, 0o600)); err != nil {
		return nil, err
	}
	return p.pull(ctx)
}

func (p puller) remote(ctx context.Context) ([]byte, error) {
	if err := cmp.Or(p.reduce(), os.MkdirAll(filepath.Join(p.dataDir, "none"), 0o700)); err != nil {
		return nil, err
	}
	if workspace := Workspace(p.Dir); workspace != "" {
		p.session.Env = append(p.session.Env, "TF_WORKSPACE="+workspace)
	}
	saved := filepath.Join(p.dataDir, "terraform.tfstate")
	if copyFile(filepath.Join(userDataDir(p.Dir), "terraform.tfstate"), saved, 0o600) == nil {
		return p.pull(ctx)
	}
	args := []string{
		"init",
		"-no-color",
		"-get=false",
		"-lock=false",
		"-plugin-dir=" + filepath.Join(p.dataDir, "none"),
	}
	for option := range strings.FieldsSeq(os.Getenv("TF_CLI_ARGS_init")) {
		if strings.HasPrefix(option, "-backend-config=") {
			args = append(args, option)
		}
	}
	// It ends in an error once it looks for the state's providers, and has saved the backend by then.
	_, err := p.session.Output(ctx, append(args, p.Engine.EarlyVariables(p.Variables)...)...)
	if _, statErr := os.Stat(saved); statErr != nil {
		return nil, fmt.Errorf("cannot open the backend. Run init in %s first, or give --state FILE:\n%w", p.Dir, err)
	}
	return p.pull(ctx)
}

// reduce leaves the copy with what a backend may need, less these settings.
func (p puller) reduce(settings ...string) error {
	for _, file := range p.root.Files {
		edits := removals(file.Body, lists.Without(namesIn(file.Body), "terraform", "variable", "locals"))
		for _, terraform := range config.Blocks(file.Body, "terraform") {
			edits = append(
				edits,
				removals(terraform.Body, slices.Concat(settings, []string{"required_providers", "provider_meta"}))...)
		}
		if err := replaceFile(file.Path, apply(file.Content, edits), 0o600); err != nil {
			return err
		}
	}
	return os.RemoveAll(filepath.Join(p.session.Dir, lockFile))
}

func (p puller) pull(ctx context.Context) ([]byte, error) {
	content, err := p.session.Output(ctx, append([]string{"state", "pull"}, p.Engine.EarlyVariables(p.Variables)...)...)
	if err != nil {
		return nil, fmt.Errorf(
			"cannot read the state of %s. Check that init has run there, or give --state FILE:\n%w", p.Dir, err)
	}
	return content, nil
}
