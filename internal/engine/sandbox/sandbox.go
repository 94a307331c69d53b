// Package sandbox prepares a configuration so that an engine can run it and touch
// nothing real: in a copy, with a local state, with no token or endpoint but the
// simulator's, and with stand-ins for whatever else would reach outside.
package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/hcltext"
	"github.com/settle/settle/internal/lists"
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
	// Proxy is the further pairs that lead there by way of its HTTPS proxy.
	Proxy []string
	// Variables are the -var and -var-file options, which OpenTofu may need to find a module.
	Variables []string
	// Tests is the directory of test files, if the engine is to run them.
	Tests string
	// InitArgs are further options for `init`.
	InitArgs []string

	// Parallelism is the engine's. With 0 it is raised, if the configuration bears that.
	Parallelism uint

	OwnAddress bool
	// Twin is set where the state in Home is a copy of a real one.
	Twin *Twin
	StandIns
}

// Sandbox is a configuration that is safe to run.
type Sandbox struct {
	Session *engine.Session
	Root    *config.Module
	// Cast is what stands in for other providers.
	Cast *standin.Cast

	calls []*config.Call
	// standIns are those that the sandbox itself provides.
	standIns []standin.StandIn
	// madeUpCredentials are the NAME=value pairs that fill the variables of provider blocks.
	madeUpCredentials []string
	// sources are the providers of all that was secured.
	sources []string

	options Options
	mirror  mirror
	dataDir string
}

// StateFile is where the sandboxes with this home keep their state.
func StateFile(home string) string { return filepath.Join(home, "terraform.tfstate") }

// Environment is the process's own without what leads to a real cloud or state.
func Environment() []string {
	return engine.Without(os.Environ(), "HCLOUD_", "HETZNER_", "IONOS_", "SETTLE_", "TF_CLI_ARGS",
		"TF_CLOUD_", "TF_DATA_DIR=", "TF_ENCRYPTION=", "TF_REATTACH_PROVIDERS=", "TF_WORKSPACE=", "PWD=")
}

// Open makes the copy, refuses what is not safe, and initialises the engine there.
func Open(ctx context.Context, options Options) (*Sandbox, error) {
	b, err := prepare(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := b.enterTwin(); err != nil {
		return nil, err
	}
	return b, b.initialise(ctx)
}

// prepare makes the copy, with its modules and stand-ins.
func prepare(ctx context.Context, options Options) (*Sandbox, error) {
	b, err := newSandbox(options)
	if err != nil {
		return nil, err
	}
	if b.Root, err = config.Load(b.Session.Dir, options.Dir, options.Engine.Name); err != nil {
		return nil, err
	}
	if len(b.Root.Files) == 0 {
		return nil, fmt.Errorf("the directory %s %w", options.Dir, config.ErrNoConfig)
	}
	// The root comes first, before the engine has run at all.
	if err := cmp.Or(b.secure(b.Root), b.giveVariables()); err != nil {
		return nil, err
	}
	if err := b.secureTests(); err != nil {
		return nil, err
	}
	modules, err := b.loadModules(ctx)
	if err != nil {
		return nil, err
	}
	b.calls = config.Calls(modules)
	if err := b.secure(lists.Without(modulesOf(b.calls), b.Root)...); err != nil {
		return nil, err
	}
	b.fillSpareVariables(b.calls)
	return b, b.standIn(ctx, b.calls)
}

func newSandbox(options Options) (*Sandbox, error) {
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
	b := &Sandbox{
		options: options,
		mirror:  mirror{filepath.Join(options.Scratch, "copy")},
		dataDir: filepath.Join(options.Scratch, "engine"),
	}
	if options.Lasting {
		b.dataDir = filepath.Join(options.Home, "engine")
	}
	dir, err := b.mirror.copy(original, options.AllowSideEffects)
	if err != nil {
		return nil, err
	}
	env := Environment()
	if options.Twin != nil {
		env = options.Twin.environment(env)
	}
	b.Session = &engine.Session{
		Engine: options.Engine, Wiring: options.Wiring, Dir: dir,
		Parallelism: cmp.Or(options.Parallelism, engine.RaisedParallelism),
		Env:         slices.Concat(env, options.Simulator, []string{"TF_DATA_DIR=" + b.dataDir}),
	}
	if !options.AllowSideEffects {
		// Each start of a provider makes two key pairs for its local socket. No real secret crosses it here.
		b.Session.Env = append(b.Session.Env, "TF_DISABLE_PLUGIN_TLS=1")
	}
	// An IONOS profile holds credentials and endpoints too.
	noProfiles := filepath.Join(options.Scratch, "ionos.yaml")
	b.Session.Env = append(b.Session.Env, "IONOS_CONFIG_FILE="+noProfiles)
	return b, os.WriteFile(noProfiles, []byte("version: 1.0\n"), 0o600)
}

func (b *Sandbox) secure(modules ...*config.Module) error {
	if err := b.admit(modules); err != nil {
		return err
	}
	for _, module := range modules {
		b.sources = slices.AppendSeq(b.sources, maps.Keys(sources(module)))
		if !bearsCrowds(module, b.options.Wiring.Binaries) {
			b.Session.Parallelism = b.options.Parallelism
		}
		if err := b.disarm(module); err != nil {
			return err
		}
	}
	return nil
}

func (b *Sandbox) setupArgs(command string, more ...string) []string {
	args := append([]string{command, "-no-color"}, more...)
	if b.options.Tests != "" {
		args = append(args, "-test-directory="+b.options.Tests)
	}
	return append(args, b.options.Engine.EarlyVariables(b.options.Variables)...)
}

func (b *Sandbox) initialise(ctx context.Context) error {
	backend := fmt.Sprintf(
		"terraform {\n  backend \"local\" {\n    path          = %s\n    workspace_dir = %s\n  }\n}\n",
		hcltext.Quote(StateFile(b.options.Home)),
		hcltext.Quote(filepath.Join(b.options.Home, "workspaces")),
	)
	if err := b.Write(backendFile, backend); err != nil {
		return err
	}
	if b.options.AllowSideEffects {
		return b.installProviders(ctx)
	}
	// Every provider is wired in. With no lock file and an empty folder to install from, no other can start.
	nothing := filepath.Join(b.options.Scratch, "no-providers")
	if err := cmp.Or(os.RemoveAll(filepath.Join(b.Session.Dir, lockFile)), os.MkdirAll(nothing, 0o700)); err != nil {
		return err
	}
	_, err := b.Session.Output(ctx, b.setupArgs("init", "-get=false", "-reconfigure", "-plugin-dir="+nothing)...)
	return err
}

// installProviders initialises with the real providers. The user's lock file counts. Without one,
// the choices of earlier commands do.
func (b *Sandbox) installProviders(ctx context.Context) error {
	lock, kept := filepath.Join(b.Session.Dir, lockFile), filepath.Join(b.options.Home, lockFile)
	if _, err := os.Stat(lock); err != nil && b.options.Lasting {
		_ = copyFile(kept, lock, 0o600) // The first command finds none.
	}
	args := append(b.setupArgs("init", "-get=false", "-reconfigure"), b.options.InitArgs...)
	if _, err := b.Session.Output(ctx, args...); err != nil {
		return err
	}
	if b.options.Lasting {
		_ = copyFile(lock, kept, 0o600) // There is none if nothing was downloaded.
	}
	return nil
}

// Write adds a file to the copy.
func (b *Sandbox) Write(name, content string) error {
	return replaceFile(filepath.Join(b.Session.Dir, name), []byte(content), 0o600)
}
