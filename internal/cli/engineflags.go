package cli

import (
	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/engine"
)

func registerEngine(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "engine", "", "`path` of tofu or terraform (default from PATH, else installed)")
}

func registerProviders(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "providers", "", "use the provider binaries in this `directory` instead of Settle's")
	_ = cmd.MarkFlagDirname("providers") // The flag exists.
}

func providerBinaries(dir string, ownAddress bool) (engine.Binaries, error) {
	if dir != "" {
		return engine.BinariesIn(dir)
	}
	return engine.OwnBinaries(ownAddress)
}

func registerOwnAddress(cmd *cobra.Command, own *bool) {
	cmd.Flags().BoolVar(own, "own-address", false,
		"serve only settle/hcloud and settle/ionoscloud, and leave the official providers alone")
}
