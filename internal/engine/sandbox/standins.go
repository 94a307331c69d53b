package sandbox

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/engine/standin/given"
)

// StandIns say what becomes of all that would reach beyond the simulator.
type StandIns struct {
	// AllowSideEffects runs it for real, and NoStandIns refuses it.
	AllowSideEffects, NoStandIns bool

	Given given.File
	// Installer finds real schemas. Nil means one that keeps what it installs in Home.
	Installer *standin.Installer
	// Speed divides the waits of time_sleep and poll_interval. Zero means 1.
	Speed float64
	// Desk is the URL that makes the objects which are assumed to exist. Empty means that none is.
	Desk string
	// EmptyCloud means that there can be nothing to import.
	EmptyCloud bool

	// existing are the configurations that were applied before this one, where that is an existing one itself.
	existing []standin.Existing
}

func (s StandIns) areOn() bool { return !s.AllowSideEffects && !s.NoStandIns }

// StandIns lists what the sandbox leaves out or makes up.
func (b *Sandbox) StandIns() []standin.StandIn { return slices.Concat(b.standIns, b.Cast.List) }

func (b *Sandbox) note(kind standin.Kind, subject, detail string, at hcl.Range) {
	b.standIns = append(b.standIns,
		standin.StandIn{Kind: kind, Subject: subject, Detail: detail, Place: config.Place(at)})
}

// standIn casts the stand-ins, and wires them in.
func (b *Sandbox) standIn(ctx context.Context, calls []*config.Call) error {
	script, err := b.script(calls)
	if err != nil {
		return err
	}
	if b.Cast, err = standin.NewCast(ctx, script); err != nil {
		return err
	}
	for _, module := range modulesOf(calls) {
		for name, content := range b.Cast.Files(module) {
			if err := replaceFile(filepath.Join(module.Dir, name), []byte(content), 0o600); err != nil {
				return err
			}
		}
	}
	wording := b.wording(calls)
	if err := b.wire(wording); err != nil || !b.options.areOn() {
		return err
	}
	return b.provideKeys(wording)
}

func (b *Sandbox) script(calls []*config.Call) (standin.Script, error) {
	o := b.options
	script := standin.Script{
		Calls: calls, Sources: b.sources, Given: o.Given, Real: o.AllowSideEffects, KeepsState: o.Twin != nil,
		Speed: o.Speed, Session: *b.Session, Installer: o.Installer, PluginDirs: b.pluginDirs(),
	}
	if script.Installer == nil {
		script.Installer = &standin.Installer{Dir: filepath.Join(o.Home, "providers")}
	}
	existing, err := existingIn(o.Home)
	if script.Existing = append(existing, o.existing...); err != nil {
		return script, err
	}
	script.Lock, _ = os.ReadFile(filepath.Join(o.Dir, lockFile)) // There may be none.
	workspaces, _ := os.ReadDir(filepath.Join(o.Home, "workspaces"))
	files := []string{StateFile(o.Home)}
	for _, workspace := range workspaces {
		files = append(files, StateFile(filepath.Join(o.Home, "workspaces", workspace.Name())))
	}
	for _, file := range files {
		state, err := engine.ReadState(file)
		if err != nil {
			return script, err
		}
		script.Stored = append(script.Stored, state)
	}
	return script, nil
}

// pluginDirs are the folders that the user names, or in which the configuration has providers already.
func (b *Sandbox) pluginDirs() (dirs []string) {
	candidates := []string{filepath.Join(".terraform", "providers"), filepath.Join("terraform.d", "plugins")}
	for _, arg := range b.options.InitArgs {
		if dir, named := strings.CutPrefix(arg, "-plugin-dir="); named {
			candidates = slices.Insert(candidates, 0, dir)
		}
	}
	for _, candidate := range candidates {
		dir, _ := fromDir(b.options.Dir, candidate)
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// wire has the engine start the stand-ins, and the clouds' providers behind the desk and the proxy.
func (b *Sandbox) wire(wording string) (err error) {
	specs := slices.Collect(maps.Values(b.Cast.Specs))
	for source, program := range b.Session.Wiring.Binaries {
		spec := &standin.Spec{Source: source, Env: b.proxyFor(source)}
		if b.isOtherBuild(source) {
			spec.Program = program
		}
		if b.options.Desk != "" && b.options.areOn() {
			spec.Desk, spec.Indexed, spec.Location = b.options.Desk, b.Cast.Indexed(), likelyLocation(wording, source)
		}
		if spec.Desk != "" || spec.Env != nil {
			specs = append(specs, spec)
		}
	}
	folders := map[string]string{}
	for _, spec := range specs {
		if folders[spec.Source], err = spec.Install(b.options.Scratch); err != nil {
			return err
		}
	}
	b.Session.Wiring, err = b.Session.Wiring.With(b.options.Scratch, folders)
	return err
}
