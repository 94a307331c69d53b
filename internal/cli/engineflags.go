package cli

import (
	"fmt"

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

func registerParallelism(cmd *cobra.Command, value *uint) {
	cmd.Flags().UintVar(value, "parallelism", 0, fmt.Sprintf(
		"work on `N` resources at once (default %d, or the engine's with provisioners or other providers)",
		engine.RaisedParallelism))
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
