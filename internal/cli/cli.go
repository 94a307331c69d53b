// Package cli owns the commands' flags, output and exit codes. The work itself
// is done by the packages it calls.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/engine"
)

// The exit codes. `run` passes on the engine's instead.
const (
	exitFinding     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// exitCode ends a command that has already said all it has to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Main runs one command and returns its exit code.
func Main(args []string) int {
	root := newRoot()
	root.SetArgs(args)
	err := root.ExecuteContext(context.Background())
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "settle: interrupted")
		return exitInterrupted
	default:
		fmt.Fprintln(os.Stderr, "settle:", err)
		return exitUsage
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "settle",
		Short:         "Hetzner and IONOS providers that converge in one apply, and a simulator to prove it",
		Version:       Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("settle {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())
	})
	root.AddCommand(
		newCheckCommand(),
		newRehearseCommand(),
		newRunCommand(),
		newSimCommand(),
		newOrphansCommand(),
		newExportCommand(),
		newInstallCommand(),
		newUninstallCommand(),
		newVersionCommand(),
	)
	return root
}

// interruptible returns a context that Ctrl-C, SIGTERM or a closed terminal ends.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), engine.StopSignals()...)
}
