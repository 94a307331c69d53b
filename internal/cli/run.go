package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/engine"
)

func newRunCommand() *cobra.Command {
	var flags workplaceFlags
	cmd := &cobra.Command{
		Use:   "run [flags] -- tofu|terraform ARGS...",
		Short: "Run an engine with Settle's providers",
		Long: "Run tofu or terraform with Settle's providers in place of the official ones, and pass on\n" +
			"its exit code. No file of yours is changed for that. Without --sim the clouds are the real ones.",
		Example: "  settle run -- tofu plan\n  settle run --sim -- tofu apply",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("run needs an engine's command, as in: settle run -- tofu plan")
			}
			ctx, stop := interruptible(cmd)
			defer stop()
			place, err := flags.open(ctx, cmd, args[0], args[1:])
			if err != nil {
				return err
			}
			if ctx.Err() != nil {
				return errors.Join(ctx.Err(), place.close())
			}
			if place.Parallelism > 0 && engine.TakesParallelism(engine.ParseArgs(place.args), place.Env) {
				cmd.PrintErrf("Settle has raised -parallelism to %d. Give it yourself to choose another.\n",
					place.Parallelism)
			}
			code, err := place.Attached(place.args)
			if err := errors.Join(err, place.close()); err != nil {
				return err
			}
			return exitCode(code)
		},
	}
	flags.register(cmd)
	registerProviders(cmd, &flags.providers)
	cmd.MarkFlagsMutuallyExclusive("providers", "own-address")
	cmd.Flags().SetInterspersed(false)
	return cmd
}
