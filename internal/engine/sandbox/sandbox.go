// Package sandbox prepares a configuration so that an engine can run it and touch
// nothing real: in a copy, with a local state, and with no token or endpoint but the
// simulator's.
package sandbox

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
)

// HomeDir is the folder beside a configuration in which `run --sim` keeps its cloud and state.
const HomeDir = ".settle"

const (
	lockFile    = ".terraform.lock.hcl"
	backendFile = "settle-sandbox.tf"
)

// Options say what to prepare.
type Options struct {
	Engine engine.Engine
	Wiring *engine.Wiring
	// Dir is the user's configuration. Nothing is written there.
	Dir string
	// Scratch is a directory for the copy, which the caller removes.
	Scratch string
	// Home holds the state.
	Home string
	// Lasting keeps downloads in Home too, for the next command.
	Lasting bool
	// Simulator is the NAME=value pairs that lead to the simulator.
	Simulator []string
	// Variables are the -var and -var-file options, which OpenTofu may need to find a module.
	Variables []string
	// Tests is the directory of test files, if the engine is to run them.
	Tests string
	// InitArgs are further options for `init`.
	InitArgs []string

	AllowSideEffects, OwnAddress bool
}

// Box is a configuration that is safe to run.
type Box struct {
	Session *engine.Session
	Root    *config.Module

	options Options
	mirror  mirror
	dataDir string
}

// StateFile is where the sandboxes with this home keep their state.
func StateFile(home string) string { return filepath.Join(home, "terraform.tfstate") }

// Environment is the process's own without what leads to a real cloud or state.
func Environment() []string {
	return engine.Without(os.Environ(), "HCLOUD_", "HETZNER_", "IONOS_", "SETTLE_", "TF_CLI_ARGS", "TF_CLOUD_", "TF_DATA_DIR=",
		"TF_ENCRYPTION=", "TF_REATTACH_PROVIDERS=", "TF_WORKSPACE=", "PWD=")
}

// Open makes the copy, refuses what is not safe, and initialises the engine there.
func Open(ctx context.Context, options Options) (*Box, error) {
	b, err := newBox(options)
	if err != nil {
		return nil, err
	}
	if b.Root, err = config.Load(b.Session.Dir, options.Dir, options.Engine.Name); err != nil {
		return nil, err
	}
	if len(b.Root.Files) == 0 {
		return nil, fmt.Errorf("%s holds no configuration: there is no .tf file in it", options.Dir)
	}
	// The root comes first, before the engine has run at all.
	if err := b.secure(b.Root); err != nil {
		return nil, err
	}
	if err := b.secureTests(); err != nil {
		return nil, err
	}
	modules, err := b.loadModules(ctx)
	if err != nil {
		return nil, err
	}
	if err := b.secure(modules...); err != nil {
		return nil, err
	}
	return b, b.initialise(ctx)
}

func newBox(options Options) (*Box, error) {
	original, err := realPath(options.Dir)
	if err != nil {
		return nil, err
	}
	for _, dir := range []*string{&options.Scratch, &options.Home} {
		if err := os.MkdirAll(*dir, 0o700); err != nil {
			return nil, err
		}
		if *dir, err = realPath(*dir); err != nil {
			return nil, err
		}
	}
	b := &Box{options: options, mirror: mirror{filepath.Join(options.Scratch, "copy")}, dataDir: filepath.Join(options.Scratch, "engine")}
	if options.Lasting {
		b.dataDir = filepath.Join(options.Home, "engine")
	}
	dir, err := b.mirror.copy(original, options.AllowSideEffects)
	if err != nil {
		return nil, err
	}
	b.Session = &engine.Session{
		Engine: options.Engine, Wiring: options.Wiring, Dir: dir,
		Env: slices.Concat(Environment(), options.Simulator, []string{"TF_DATA_DIR=" + b.dataDir}),
	}
	// An IONOS profile holds credentials and endpoints too.
	noProfiles := filepath.Join(options.Scratch, "ionos.yaml")
	b.Session.Env = append(b.Session.Env, "IONOS_CONFIG_FILE="+noProfiles)
	return b, os.WriteFile(noProfiles, []byte("version: 1.0\n"), 0o600)
}

func (b *Box) secure(modules ...*config.Module) error {
	if err := b.admit(modules); err != nil {
		return err
	}
	for _, module := range modules {
		if err := b.disarm(module, module.Files); err != nil {
			return err
		}
	}
	return nil
}

// secureTests disarms the test files, which have provider blocks of their own. Where no
// test is to run it leaves them out, with the modules and providers that they would need.
func (b *Box) secureTests() error {
	for _, dir := range slices.Compact([]string{".", "tests", filepath.Clean(b.options.Tests)}) {
		if info, err := os.Stat(filepath.Join(b.Session.Dir, dir)); err != nil || !info.IsDir() {
			continue
		}
		image, shown, err := b.imageOf(dir)
		if err != nil {
			return err
		}
		if err := b.leadTo(dir, image); err != nil {
			return err
		}
		if err := b.secureTestsIn(image, shown); err != nil {
			return err
		}
	}
	return nil
}

// leadTo makes sure that dir leads to its image even where the user made it a link.
func (b *Box) leadTo(dir, image string) error {
	path := filepath.Join(b.Session.Dir, dir)
	if reached, err := filepath.EvalSymlinks(path); err != nil || reached == image {
		return err
	}
	if filepath.Dir(path) != b.Session.Dir {
		return fmt.Errorf("the test directory %s is behind a symbolic link: give its real path", dir)
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	return os.Symlink(image, path)
}

func (b *Box) secureTestsIn(dir, shown string) error {
	isTest := func(name string) bool { return config.IsTest(name, b.options.Engine.Name) }
	if b.options.Tests == "" {
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			if isTest(entry.Name()) && err == nil {
				err = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
		return err
	}
	files, err := config.ParseFiles(dir, shown, isTest)
	if err != nil {
		return err
	}
	// A test may name a provider that only its helper module declares.
	tests := &config.Module{Files: files, Sources: map[string]string{}}
	for _, provider := range tests.Blocks("provider", "name") {
		name := provider.Labels[0]
		tests.Sources[name] = b.Root.Source(name)
		for _, ours := range engine.Providers {
			if _, declared := b.Root.Sources[name]; !declared && name == ours.Type {
				tests.Sources[name] = ours.Sources(b.options.OwnAddress)[0]
			}
		}
	}
	return b.secure(tests)
}

func (b *Box) setupArgs(command string, more ...string) []string {
	args := append([]string{command, "-no-color"}, more...)
	if b.options.Tests != "" {
		args = append(args, "-test-directory="+b.options.Tests)
	}
	if e := b.options.Engine; e.Name == engine.OpenTofu && e.AtLeast("1.8") {
		args = append(args, b.options.Variables...)
	}
	return args
}

func (b *Box) initialise(ctx context.Context) error {
	backend := fmt.Sprintf("terraform {\n  backend \"local\" {\n    path          = %s\n    workspace_dir = %s\n  }\n}\n",
		engine.Quote(StateFile(b.options.Home)), engine.Quote(filepath.Join(b.options.Home, "workspaces")))
	if err := b.Write(backendFile, backend); err != nil {
		return err
	}
	// The user's lock file counts. Without one, the choices of earlier commands do.
	lock, kept := filepath.Join(b.Session.Dir, lockFile), filepath.Join(b.options.Home, lockFile)
	if _, err := os.Stat(lock); err != nil && b.options.Lasting {
		_ = copyFile(kept, lock, 0o600) // The first command finds none.
	}
	if _, err := b.Session.Output(ctx, append(b.setupArgs("init", "-get=false", "-reconfigure"), b.options.InitArgs...)...); err != nil {
		return err
	}
	if b.options.Lasting {
		_ = copyFile(lock, kept, 0o600) // There is none if nothing was downloaded.
	}
	return nil
}

// Write adds a file to the copy.
func (b *Box) Write(name, content string) error {
	return replaceFile(filepath.Join(b.Session.Dir, name), []byte(content), 0o600)
}
