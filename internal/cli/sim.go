package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/sim/web"
)

func newSimCommand() *cobra.Command {
	var (
		flags   simFlags
		config  web.Config
		dataDir string
	)
	cmd := &cobra.Command{
		Use:   "sim",
		Short: "Serve the simulated Hetzner and IONOS clouds",
		Long: "Serve both simulated clouds on one port until interrupted, and print the export lines\n" +
			"that point a client at them. Each token is a project of its own.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if config.Options, err = flags.options(cmd); err != nil {
				return err
			}
			config.Options.DataDir = dataDir
			return serveSim(cmd, config)
		},
	}
	flags.register(cmd, "1")
	cmd.Flags().StringVar(&config.Listen, "listen", "127.0.0.1:4780", "`address` to listen on; port 0 picks a free one")
	cmd.Flags().StringArrayVar(&config.Hosts, "allow-host", nil,
		"also answer requests for this host `name` (repeatable)")
	cmd.Flags().StringVar(&dataDir, "data", "", "keep the clouds in this `directory` (default memory only)")
	_ = cmd.MarkFlagDirname("data") // The flag exists.
	return cmd
}

// startSim starts a simulator and says where it is.
func startSim(cmd *cobra.Command, config web.Config) (*web.Server, error) {
	server, err := web.Start(config)
	if err != nil {
		return nil, err
	}
	if !server.Loopback() {
		cmd.PrintErrf(
			"Warning: %s is not a loopback address. Anyone who reaches it can read and change the simulated clouds.\n",
			config.Listen,
		)
	}
	options := config.Options
	cmd.PrintErrf("Simulator and dashboard at %s (seed %d, speed %s, faults %s).\n", server.URL, options.Seed,
		options.Speed, options.Faults)
	return server, nil
}

const proxyHint = `The official IONOS provider reaches databases, DNS, buckets and the like only at their real hosts.
Send it through the simulator as a proxy, after init:
  curl -so settle-ca.pem %[1]s%[2]s
  IONOS_API_URL= NO_PROXY= no_proxy= HTTPS_PROXY=%[1]s SSL_CERT_FILE=$PWD/settle-ca.pem tofu apply
`

func serveSim(cmd *cobra.Command, config web.Config) error {
	ctx, stop := interruptible(cmd)
	defer stop()
	server, err := startSim(cmd, config)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(
		cmd.OutOrStdout(),
		"export %s\n",
		strings.Join(server.Environment(), "\nexport "),
	); err != nil {
		return errors.Join(err, server.Close())
	}
	cmd.PrintErrf(proxyHint, server.URL, web.AuthorityPath)
	select {
	case <-ctx.Done():
	case <-server.Stopped():
	}
	return server.Close()
}
