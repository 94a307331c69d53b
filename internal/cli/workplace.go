package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/assume"
	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/sandbox"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/sim/web"
)

// workplaceFlags say where run and orphans run the engine: in the user's directory, on
// the real clouds, or in a lasting sandbox on the simulator.
type workplaceFlags struct {
	sim                   simFlags
	standIns              standInFlags
	listen, providers     string
	simulated, ownAddress bool
}

func (f *workplaceFlags) register(cmd *cobra.Command) {
	f.sim.register(cmd, acceleratedSpeed)
	registerOwnAddress(cmd, &f.ownAddress)
	f.standIns.register(cmd)
	cmd.Flags().BoolVar(&f.simulated, "sim", false,
		"work on a simulated cloud, kept with its state in "+sandbox.HomeDir+"/")
	cmd.Flags().StringVar(&f.listen, "listen", "", "`address` of the simulator and its dashboard (default a free port)")
}

// workplace is a session, and what has to be cleared away after it.
type workplace struct {
	*engine.Session
	// args are the engine's.
	args    []string
	scratch string
	server  *web.Server
	command *sandbox.Command
	desk    *assume.Desk
}

func (w *workplace) close() error {
	var errs []error
	if w.command != nil {
		errs = append(errs, w.command.Finish())
	}
	if w.desk != nil {
		fmt.Fprint(os.Stderr, printable(listStandIns(w.desk.StandIns())))
		errs = append(errs, w.desk.Close())
	}
	if w.server != nil {
		errs = append(errs, w.server.Close())
	}
	// Windows keeps a file that is still open, which must not hide how the engine ended.
	if err := os.RemoveAll(w.scratch); err != nil {
		fmt.Fprintln(os.Stderr, "Warning: temporary files are left:", err)
	}
	return errors.Join(errs...)
}

func (f *workplaceFlags) open(
	ctx context.Context, cmd *cobra.Command, enginePath string, args []string,
) (*workplace, error) {
	// Whoever forgets --sim must not find out from a bill.
	for _, name := range slices.Concat([]string{"listen"}, standInFlagNames, simFlagNames) {
		if cmd.Flags().Changed(name) && !f.simulated {
			return nil, fmt.Errorf("--%s needs --sim: without it, the engine works on the real clouds", name)
		}
	}
	binaries, err := providerBinaries(f.providers, f.ownAddress)
	if err != nil {
		return nil, err
	}
	w := &workplace{Session: &engine.Session{Env: os.Environ()}, args: args}
	if w.Engine, err = engine.Find(ctx, enginePath, os.Stderr); err != nil {
		return nil, err
	}
	if w.scratch, err = os.MkdirTemp("", "settle-"); err != nil {
		return nil, err
	}
	w.Wiring, err = engine.Wire(filepath.Join(w.scratch, "wiring"), w.Engine, binaries, w.Env)
	if err == nil && f.simulated {
		err = f.simulate(ctx, cmd, w)
	} else if err == nil {
		err = f.inspect(cmd, w)
	}
	if err != nil {
		return nil, errors.Join(err, w.close())
	}
	return w, nil
}

// inspect looks at a command that is to run on the real clouds.
func (f *workplaceFlags) inspect(cmd *cobra.Command, w *workplace) error {
	args := engine.ParseArgs(w.args)
	modules := config.LoadTree(args.Dir, w.Engine.Name)
	if engine.TakesParallelism(args, w.Env) {
		w.Parallelism = sandbox.ParallelismFor(args.Dir, modules, w.Session)
	}
	if f.providers == "" {
		if err := config.Unserved(modules, engine.Ionoscloud.Sources(f.ownAddress)); err != nil {
			cmd.PrintErrf("Warning: %s.\n", err)
		}
	}
	return sandbox.RefuseSimulatedPlan(args)
}

func (f *workplaceFlags) simulate(ctx context.Context, cmd *cobra.Command, w *workplace) error {
	args := engine.ParseArgs(w.args)
	if err := config.Require(args.Dir); err != nil {
		return err
	}
	simulator, err := f.sim.options(cmd)
	if err != nil {
		return err
	}
	options := sandbox.Options{
		Engine:     w.Engine,
		Wiring:     w.Wiring,
		Dir:        args.Dir,
		Scratch:    w.scratch,
		Home:       filepath.Join(args.Dir, sandbox.HomeDir),
		Lasting:    true,
		OwnAddress: f.ownAddress,
	}
	if options.StandIns, err = f.standIns.options(args.Dir, simulator.Speed); err != nil {
		return err
	}
	if w.command, err = sandbox.Confine(args, &options); err != nil {
		return err
	}
	simulator.DataDir = filepath.Join(options.Home, "cloud")
	if w.server, err = startSim(cmd, web.Config{Options: simulator, Listen: f.listen}); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(options.Home, ".gitignore"), []byte("*\n"), 0o644); err != nil {
		return err
	}
	if w.desk, err = assume.Open(w.server.Sim, web.Token); err != nil {
		return err
	}
	options.Simulator, options.Proxy, options.Desk = w.server.Environment(), w.server.ProxyEnvironment(), w.desk.URL
	return f.enter(ctx, cmd, w, options)
}

// enter applies the existing configurations, opens the sandbox, and says what it stands in for.
func (f *workplaceFlags) enter(ctx context.Context, cmd *cobra.Command, w *workplace, options sandbox.Options) error {
	var standIns []standin.StandIn
	for _, dir := range f.standIns.existing {
		cmd.PrintErrf("Applying %s first.\n", dir)
		own := options
		own.Variables = nil // They are the command's, and count from its directory.
		existing, _, err := sandbox.ApplyExisting(ctx, dir, own)
		if err != nil {
			return err
		}
		standIns = append(standIns, existing.StandIns()...)
	}
	opened, err := sandbox.Open(ctx, options)
	if err != nil {
		return err
	}
	w.Session, w.args = opened.Session, w.command.Args
	cmd.PrintErr(printable(listStandIns(append(standIns, opened.StandIns()...))))
	return sandbox.Unmatched(options.Given, opened)
}
