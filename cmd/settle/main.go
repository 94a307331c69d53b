// Settle checks Terraform and OpenTofu configurations against simulated clouds,
// and serves the hcloud and ionoscloud providers.
package main

import (
	"fmt"
	"os"

	"github.com/settle/settle/internal/cli"
	"github.com/settle/settle/internal/providers"
)

func main() {
	if provider, named := providers.Named(os.Args[0]); named {
		if err := provider.Serve(cli.Version()); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	os.Exit(cli.Main(os.Args[1:]))
}
