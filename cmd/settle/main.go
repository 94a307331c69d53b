// Settle checks Terraform and OpenTofu configurations against simulated clouds,
// and serves the hcloud and ionoscloud providers.
package main

import (
	"os"

	"github.com/settle/settle/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
