package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/install"
)

const lockAdvice = "In a configuration that has a .terraform.lock.hcl, delete these providers' blocks from that\n" +
	"file once, then run init."

func newInstallCommand() *cobra.Command {
	var options install.Options
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Put the providers where plain tofu and terraform find them",
		Long: "Copy Settle into your plugin folder. From then on `init` takes its providers instead of the\n" +
			"official ones, in every configuration of yours. Run it again after an upgrade.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, err := install.Root()
			if err != nil {
				return err
			}
			if options.Binary, err = os.Executable(); err != nil {
				return err
			}
			warnings := installWarnings(root)
			if err := install.Install(root, options); err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			fmt.Fprintf(out, "Installed Settle %s in %s, as:\n", Version(), root)
			for _, provider := range engine.Providers {
				fmt.Fprintf(out, "  %s, versions %s\n",
					strings.Join(provider.Sources(options.OwnAddress), " and "), install.Range(provider))
			}
			fmt.Fprintln(out, lockAdvice, "`settle uninstall` takes them away again.")
			for _, warning := range warnings {
				cmd.PrintErrln("Warning:", warning)
			}
			return nil
		},
	}
	registerOwnAddress(cmd, &options.OwnAddress)
	cmd.Flags().Func("pin", "also stand in for this `PROVIDER=VERSION` (repeatable)", func(text string) error {
		pin, err := install.ParsePin(text)
		options.Pins = append(options.Pins, pin)
		return err
	})
	return cmd
}

func installWarnings(root string) []string {
	var warnings []string
	if file := engine.InstallationSettings(os.Environ()); file != "" {
		warnings = append(
			warnings,
			fmt.Sprintf("%s has a provider_installation block, so the engines look only where that says.\n"+
				"Add filesystem_mirror { path = %q } to it, and exclude these providers from its other methods.",
				file, filepath.Join(root, "plugins")),
		)
	}
	if _, err := os.Stat(root); err != nil && os.Getenv("XDG_CONFIG_HOME") != "" {
		theirs := filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "opentofu")
		if _, err := os.Stat(theirs); err == nil {
			warnings = append(
				warnings,
				fmt.Sprintf(
					"now that %s exists, OpenTofu looks there for credentials, not in %s. Copy them over.",
					root,
					theirs,
				),
			)
		}
	}
	return warnings
}

func newUninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Remove what install wrote",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, err := install.Root()
			if err != nil {
				return err
			}
			removal, err := install.Uninstall(root)
			for _, file := range removal.Kept {
				cmd.PrintErrf("Kept %s, which has changed since it was installed.\n", file)
			}
			switch {
			case err != nil:
			case removal.Found:
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "Removed Settle's providers from %s.\n%s\n", root, lockAdvice)
			default:
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "Settle's providers are not installed in %s.\n", root)
			}
			return err
		},
	}
}
