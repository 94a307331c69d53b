// Bench runs one workload with Settle's providers and with those in a folder, each on a
// simulator of its own with the same seed, and prints requests, time and peak memory.
// It fetches and builds nothing.
//
//	go run ./cmd/bench --providers DIR --n 100
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/sim/kernel"
)

// bench is what both sides have in common.
type bench struct {
	engine           engine.Engine
	sim              kernel.Options
	workload         string
	variables        []string
	parallelism      uint
	inARow, together bool
}

func main() {
	var err error
	if provider, named := providers.Named(os.Args[0]); !named {
		err = run(os.Args[1:])
	} else if dir := os.Getenv(meterVariable); dir != "" {
		err = meter(dir)
	} else {
		err = provider.Serve("bench")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(args []string) (err error) {
	var b bench
	flags := pflag.NewFlagSet("bench", pflag.ExitOnError)
	others := flags.String("providers", "", "`directory` of the provider binaries to compare with (default none)")
	enginePath := flags.String("engine", "", "`path` of tofu or terraform (default from PATH)")
	n := flags.Int("n", 100, "the workload's variable n, if it has one")
	variables := flags.StringArray("var", nil, "set another variable, as `NAME=VALUE`")
	speed := flags.String("speed", "1", "the simulator's speed; time ratios mean something only at 1")
	date := flags.String("api-date", "2026-08-17", "the `day` whose APIs both sides meet")
	flags.StringVar(&b.workload, "workload", "testdata/workloads/fleet", "`directory` of the configuration")
	flags.Uint64Var(&b.sim.Seed, "seed", 1, "the simulator's seed")
	faults := flags.String("faults", "none", "the simulator's faults, as for settle sim")
	flags.UintVar(&b.parallelism, "parallelism", 0, "the engine's, for both sides (default what each comes with)")
	flags.BoolVar(&b.inARow, "in-a-row", false, "do not let the rate buckets refill between the phases")
	flags.BoolVar(&b.together, "together", false, "run both sides at once, which needs cores to spare")
	if err := flags.Parse(args); err != nil || flags.NArg() > 0 {
		return errors.New("it takes flags only: see --help")
	}
	if b.sim.Speed, err = kernel.ParseSpeed(*speed); err != nil {
		return err
	}
	if b.sim.Faults, err = kernel.ParseFaults(*faults); err != nil {
		return err
	}
	if b.sim.APIDate, err = kernel.ParseAPIDate(*date); err != nil {
		return err
	}
	if err := b.setVariables(*n, *variables); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var found bool
	if b.engine, found, err = engine.FindPresent(ctx, *enginePath); err != nil || !found {
		return cmp.Or(err, errors.New("there is no engine: put tofu or terraform on PATH, or name one with --engine"))
	}
	return b.compare(ctx, *others)
}

func (b *bench) setVariables(n int, others []string) error {
	if err := config.Require(b.workload); err != nil {
		return err
	}
	module, err := config.Load(b.workload, b.workload, engine.OpenTofu)
	if err != nil {
		return err
	}
	for _, variable := range module.Blocks("variable", "name") {
		if variable.Labels[0] == "n" {
			b.variables = append(b.variables, fmt.Sprintf("-var=n=%d", n))
		}
	}
	for _, pair := range others {
		b.variables = append(b.variables, "-var="+pair)
	}
	return nil
}

func (b *bench) compare(ctx context.Context, others string) error {
	own, err := engine.OwnBinaries(false)
	if err != nil {
		return err
	}
	sides := []*side{{name: "settle", binaries: own, parallelism: cmp.Or(b.parallelism, engine.RaisedParallelism)}}
	if others != "" {
		binaries, err := engine.BinariesIn(others)
		if err != nil {
			return err
		}
		sides = append(sides, &side{name: "other", binaries: binaries, parallelism: b.parallelism})
	}
	group, ctx := errgroup.WithContext(ctx)
	if !b.together {
		group.SetLimit(1)
	}
	for _, s := range sides {
		group.Go(func() error { return b.measure(ctx, s) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	fmt.Printf("%s %v with %s, on the simulator (speed %s, seed %d, APIs of %s)\n",
		b.workload, b.variables, b.engine, b.sim.Speed, b.sim.Seed, b.sim.APIDate.Format(time.DateOnly))
	return report(os.Stdout, sides)
}
