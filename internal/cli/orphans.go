package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/orphans"
)

func newOrphansCommand() *cobra.Command {
	var (
		flags      workplaceFlags
		variables  variableFlags
		enginePath string
	)
	cmd := &cobra.Command{
		Use:   "orphans",
		Short: "Print import blocks for what a killed apply left outside the state",
		Long: "Plan the configuration in the current directory, and match each planned create with the live\n" +
			"objects that no state entry holds. It changes nothing. Apply, and repeat until it prints nothing.\n\n" +
			"Exit codes: 0 every match is certain, 1 some need your decision, 2 wrong usage or set-up.",
		Example: "  settle orphans > imports.tf",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := variables.options()
			if err != nil {
				return err
			}
			ctx, stop := interruptible(cmd)
			defer stop()
			if err := config.Require("."); err != nil {
				return err
			}
			place, err := flags.open(ctx, cmd, enginePath, append([]string{"plan"}, options...))
			if err != nil {
				return err
			}
			found, err := orphans.Find(ctx, place.Session, place.scratch, options)
			if err := errors.Join(err, place.close()); err != nil {
				return err
			}
			if _, err := fmt.Fprint(cmd.OutOrStdout(), found.HCL(place.Engine)); err != nil {
				return err
			}
			cmd.PrintErrf("Found %d to import, and %d for you to decide.\n", len(found.Certain), len(found.Doubtful))
			if len(found.Doubtful) > 0 {
				return exitCode(exitFinding)
			}
			return nil
		},
	}
	flags.register(cmd)
	variables.register(cmd)
	registerEngine(cmd, &enginePath)
	return cmd
}
