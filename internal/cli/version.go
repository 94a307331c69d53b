package cli

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// stampedVersion is set by the linker in a release build.
var stampedVersion string

// Version is this build's version, with no leading "v".
func Version() string {
	version := stampedVersion
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		version = info.Main.Version
	}
	if version == "" || version == "(devel)" {
		return "0.0.0-dev"
	}
	return strings.TrimPrefix(version, "v")
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print Settle's version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "settle", Version())
			return err
		},
	}
}
