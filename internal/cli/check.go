package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/check"
	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/sim/kernel"
)

const maxSeeds = 10_000

type checkFlags struct {
	sim       simFlags
	variables variableFlags
	options   check.Options
	files     reportFiles
	standIns  standInFlags

	engine, providers, shard string
	json                     bool
}

func newCheckCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [flags] DIR...",
		Short: "Take configurations through their whole life on the simulator",
		Long: "Apply each configuration on the simulator, expect an empty plan, replace every server,\n" +
			"destroy, and expect an empty cloud. It needs no account and touches nothing real:\n" +
			"provisioners are skipped, and other providers and existing objects get stand-ins.\n" +
			"A directory of numbered versions (1/, 2/, ...) is applied version by version.\n\n" +
			"Exit codes: 0 all held, 1 a finding, 2 wrong usage or set-up.",
		Example:           "  settle check infra\n  settle check --thorough --faults all --seeds 5 infra",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              f.run,
	}
	f.sim.register(cmd, acceleratedSpeed)
	f.variables.register(cmd)
	f.files.register(cmd)
	registerEngine(cmd, &f.engine)
	registerProviders(cmd, &f.providers)
	registerParallelism(cmd, &f.options.Parallelism)
	f.standIns.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.options.Thorough, "thorough", false,
		"also replace each resource in turn, and import each into an empty state")
	flags.IntVar(&f.options.Seeds, "seeds", 1, "run each directory with `N` seeds")
	flags.IntVar(&f.options.Parallel, "parallel", max(runtime.NumCPU(), 4), "do at most `N` runs at once")
	flags.StringVar(&f.shard, "shard", "1/1", "do only part `I/N` of the runs")
	flags.BoolVar(&f.json, "json", false, "print the report as JSON")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, dirs []string) error {
	if len(dirs) == 0 {
		return errors.New("check needs a directory, as in: settle check . (for the current one)")
	}
	if err := f.resolve(cmd); err != nil {
		return err
	}
	subjects, errs := make([]check.Subject, len(dirs)), make([]error, len(dirs))
	for i, dir := range dirs {
		subjects[i], errs[i] = check.LoadSubject(dir, f.standIns.given)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	var err error
	if f.options.Engine, err = engine.Find(ctx, f.engine, os.Stderr); err != nil {
		return err
	}
	sim := f.options.Sim
	cmd.PrintErrf("Checking with %s on the simulator (seed %d, speed %s, faults %s).\n", f.options.Engine,
		sim.Seed, sim.Speed, sim.Faults)
	several := len(subjects)*f.options.Seeds > 1 || sim.Faults != kernel.Faults{}
	printer := newPrinter(f.json, several)
	f.options.Observer = printer
	report, err := check.Check(ctx, subjects, f.options)
	if printer.close(); err != nil {
		return err
	}
	return f.conclude(report, printer)
}

func (f *checkFlags) conclude(report *check.Report, printer *printer) error {
	printer.summary(report)
	if f.json {
		if err := printJSON(report); err != nil {
			return err
		}
	}
	if err := f.files.write(report); err != nil {
		return err
	}
	return map[check.Status]error{check.Failed: exitCode(exitFinding), check.Broken: exitCode(exitUsage)}[report.Status]
}

// resolve turns the flags into options.
func (f *checkFlags) resolve(cmd *cobra.Command) (err error) {
	o := &f.options
	if o.Seeds < 1 || o.Seeds > maxSeeds {
		return fmt.Errorf("--seeds must be from 1 to %d", maxSeeds)
	}
	if o.Parallel < 1 {
		return errors.New("--parallel must be 1 or more")
	}
	if o.Shard, o.Shards, err = parseShard(f.shard); err != nil {
		return err
	}
	if o.Sim, err = f.sim.options(cmd); err != nil {
		return err
	}
	if o.Variables, err = f.variables.options(); err != nil {
		return err
	}
	if o.Binaries, err = providerBinaries(f.providers, false); err != nil {
		return err
	}
	o.AllowSideEffects, o.NoStandIns, o.Existing = f.standIns.allowSideEffects, f.standIns.refuse, f.standIns.existing
	o.Repeat = f.repeater(cmd)
	return cmp.Or(f.standIns.probe(), f.files.probe())
}

func parseShard(text string) (shard, shards int, err error) {
	first, second, _ := strings.Cut(text, "/")
	shard, firstErr := strconv.Atoi(strings.TrimSpace(first))
	shards, secondErr := strconv.Atoi(strings.TrimSpace(second))
	if firstErr != nil || secondErr != nil || shard < 1 || shard > shards {
		return 0, 0, fmt.Errorf("shard %q is not valid: give I/N with I from 1 to N, such as 2/4", text)
	}
	return shard, shards, nil
}
