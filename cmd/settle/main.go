// Settle checks Terraform and OpenTofu configurations against simulated clouds,
// and serves the hcloud and ionoscloud providers.
package main

import (
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/settle/settle/internal/cli"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/tfkit"
)

func main() {
	var err error
	switch provider, named := providers.Named(os.Args[0]); {
	case standin.IsProgram(os.Args[0]):
		err = standin.Serve(os.Args[0], func() tfprotov6.ProviderServer {
			return provider.Server(tfkit.ProcessEnvironment(cli.Version()))
		})
	case named:
		err = provider.Serve(cli.Version())
	default:
		os.Exit(cli.Main(os.Args[1:]))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
