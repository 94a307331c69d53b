package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/rehearse"
	"github.com/settle/settle/internal/sim/kernel"
)

type rehearseFlags struct {
	sim       simFlags
	variables variableFlags
	standIns  standInFlags
	options   rehearse.Options

	engine, providers, html string
	failOn                  []string
	json, markdown          bool
}

func newRehearseCommand() *cobra.Command {
	var f rehearseFlags
	cmd := &cobra.Command{
		Use:   "rehearse [flags] [DIR]",
		Short: "Try a change on a twin of production, and say what will happen",
		Long: "Copy the live project and the state into the simulator, apply the configuration there, and report\n" +
			"downtime, lost data, changed addresses, exposure, other objects that are hit, cost and duration.\n" +
			"It only reads production, so a read-only token is enough. With --base it needs no account.\n\n" +
			"Exit codes: 0 it applies and converges, 1 it does not or has an effect in --fail-on, " +
			"2 wrong usage or set-up.",
		Example: "  settle rehearse\n" +
			"  settle rehearse --base origin/main --markdown --fail-on data-loss infra",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              f.run,
	}
	f.sim.register(cmd, acceleratedSpeed)
	f.variables.register(cmd)
	f.standIns.register(cmd)
	registerEngine(cmd, &f.engine)
	registerProviders(cmd, &f.providers)
	registerParallelism(cmd, &f.options.Parallelism)
	flags, o := cmd.Flags(), &f.options
	flags.StringVar(&o.Base, "base", "", "build the twin from this git `ref` or directory, with no account")
	flags.StringVar(&o.From, "from", "", "build the twin from this `file` that --save wrote")
	flags.StringVar(&o.Save, "save", "", "write the twin, with its state, to this `file`")
	flags.StringVar(&o.State, "state", "", "take the state from this `file`, not from the backend")
	flags.BoolVar(&o.Destroy, "destroy", false, "rehearse a destroy")
	flags.StringArrayVar(&o.Replace, "replace", nil, "replace the resource at this `address` (repeatable)")
	flags.StringArrayVar(&o.Target, "target", nil, "plan only this `address` and what it needs (repeatable)")
	flags.StringSliceVar(&f.failOn, "fail-on", nil, "exit with 1 for effects of these `kinds`: "+kindNames())
	flags.BoolVar(&f.json, "json", false, "print the report as JSON")
	flags.BoolVar(&f.markdown, "markdown", false, "print the report as Markdown")
	flags.StringVar(&f.html, "html", "", "also write the report to this `file`")
	for _, pair := range [][]string{
		{"base", "from"}, {"base", "save"}, {"base", "state"}, {"json", "markdown"}, {"destroy", "replace"},
	} {
		cmd.MarkFlagsMutuallyExclusive(pair...)
	}
	return cmd
}

func kindNames() string {
	return strings.Join(lists.Each(rehearse.Kinds, func(kind rehearse.Kind) string { return string(kind) }), ", ")
}

func (f *rehearseFlags) run(cmd *cobra.Command, args []string) error {
	f.options.Dir = append(args, ".")[0]
	failOn, err := f.resolve(cmd)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	if f.options.Engine, err = engine.Find(ctx, f.engine, os.Stderr); err != nil {
		return err
	}
	f.options.Progress = func(step string) { cmd.PrintErrln(printable(step) + "...") }
	report, err := rehearse.Rehearse(ctx, f.options)
	if err == nil {
		err = f.write(cmd, report)
	}
	if err == nil && report.Fails(failOn) {
		return exitCode(exitFinding)
	}
	return err
}

// resolve turns the flags into options.
func (f *rehearseFlags) resolve(cmd *cobra.Command) (failOn []rehearse.Kind, err error) {
	o := &f.options
	for _, name := range f.failOn {
		kind := rehearse.Kind(strings.ToLower(strings.TrimSpace(name)))
		if failOn = append(failOn, kind); !slices.Contains(rehearse.Kinds, kind) {
			return nil, fmt.Errorf("--fail-on %q is no kind of effect: use any of %s", name, kindNames())
		}
	}
	if o.Sim, err = f.sim.options(cmd); err != nil {
		return nil, err
	}
	switch {
	case o.Sim.Speed == kernel.Instant:
		return nil, errors.New("--speed instant would hide how long anything takes: give a number")
	case len(f.standIns.existing) > 0 && o.Base == "":
		return nil, errors.New("--existing needs --base: any other twin holds what exists already")
	case f.standIns.allowSideEffects && o.Base == "":
		return nil, errors.New(
			"--allow-side-effects needs --base: with a real state, other providers would change real objects")
	}
	if o.Variables, err = f.variables.options(); err != nil {
		return nil, err
	}
	if o.Binaries, err = providerBinaries(f.providers, false); err != nil {
		return nil, err
	}
	if err := cmp.Or(config.Require(o.Dir), probeFile("html", f.html), probeFile("save", o.Save)); err != nil {
		return nil, err
	}
	o.Existing, o.Version = f.standIns.existing, Version()
	o.StandIns, err = f.standIns.options(o.Dir, o.Sim.Speed)
	return failOn, err
}

func (f *rehearseFlags) write(cmd *cobra.Command, report *rehearse.Report) (err error) {
	switch {
	case f.json:
		err = printJSON(report)
	case f.markdown:
		_, err = fmt.Fprint(cmd.OutOrStdout(), printable(report.Markdown()))
	default:
		_, err = fmt.Fprint(cmd.OutOrStdout(), printable(report.Text()))
	}
	if err != nil || f.html == "" {
		return err
	}
	var page bytes.Buffer
	if err := report.WriteHTML(&page); err != nil {
		return err
	}
	return os.WriteFile(f.html, page.Bytes(), 0o644)
}
