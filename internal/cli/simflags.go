package cli

import (
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/sim/kernel"
)

const (
	// Random seeds stay short enough to type.
	randomSeeds = 1_000_000
	// acceleratedSpeed is the default of check and run.
	acceleratedSpeed = "20"
)

var simFlagNames = []string{"speed", "seed", "strict", "faults", "rate-limit", "api-date"}

// simFlags are the simulator's flags, shared by sim, check and run.
type simFlags struct {
	speed, faults, rateLimit, apiDate string
	seed                              uint64
	strict                            bool
}

func (f *simFlags) register(cmd *cobra.Command, speed string) {
	flags := cmd.Flags()
	flags.StringVar(&f.speed, "speed", speed, "divide every duration by this `factor`, or \"instant\"")
	flags.Uint64Var(&f.seed, "seed", 0, "seed of the simulator's randomness (default random, printed)")
	flags.BoolVar(&f.strict, "strict", false, "use the older, stricter behaviours, and shuffle lists")
	flags.StringVar(&f.faults, "faults", "none",
		"`list` of refuse=R, lose=R, fail=R, lag=R, stall=R and quirk=R; \"all\" is all but quirk")
	flags.StringVar(&f.rateLimit, "rate-limit", "", "`size` of each rate bucket, or \"off\" (default the clouds' own)")
	flags.StringVar(&f.apiDate, "api-date", "", "behave as the APIs did on this `day`, such as 2026-08-17")
	suggest(cmd, "speed", "1", "20", "instant")
	suggest(cmd, "faults", "all", "none", "refuse=0.05", "lose=0.05", "fail=0.02", "lag=0.05", "stall=0.02",
		"quirk=0.5")
	suggest(cmd, "rate-limit", "off")
}

func suggest(cmd *cobra.Command, flag string, values ...string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func (f *simFlags) options(cmd *cobra.Command) (kernel.Options, error) {
	options := kernel.Options{Seed: f.seed, Strict: f.strict}
	if !cmd.Flags().Changed("seed") {
		options.Seed = rand.Uint64N(randomSeeds)
	}
	var err error
	if options.Speed, err = kernel.ParseSpeed(f.speed); err != nil {
		return options, err
	}
	if options.Faults, err = kernel.ParseFaults(f.faults); err != nil {
		return options, err
	}
	if cmd.Flags().Changed("rate-limit") {
		if options.RateLimit, err = kernel.ParseRateLimit(f.rateLimit); err != nil {
			return options, err
		}
	}
	if cmd.Flags().Changed("api-date") {
		if options.APIDate, err = kernel.ParseAPIDate(f.apiDate); err != nil {
			return options, err
		}
	}
	return options, nil
}
