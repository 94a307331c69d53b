package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/settle/settle/internal/check"
	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/export"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/tfkit"
)

type exportFlags struct{ cloud, selector, datacenter, exceptState string }

func newExportCommand() *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use:   "export [flags] DIR",
		Short: "Write a live project as a configuration with import blocks",
		Long: "Read the project that the environment's credentials name, and write it to a new folder: a file for\n" +
			"each type, references in place of ids, secrets as variables, and import blocks. It sends only GET.\n\n" +
			"Exit codes: 0 done, 2 wrong usage or set-up, or the API failed. Then nothing is written.",
		Example: "  settle export infra\n  settle export --selector env=prod --except-state terraform.tfstate rest",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := flags.options(cmd)
			if err != nil {
				return err
			}
			if err := export.CheckFolder(args[0]); err != nil {
				return err
			}
			ctx, stop := interruptible(cmd)
			defer stop()
			result, err := exportWithProgress(ctx, options)
			if err == nil && len(result.Files) > 0 {
				err = result.Write(args[0])
			}
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), result.Summary(args[0]))
			return err
		},
	}
	set := cmd.Flags()
	set.StringVar(&flags.cloud, "cloud", "", "hcloud or ionoscloud (default: each that has credentials)")
	set.StringVar(&flags.selector, "selector", "",
		"only the Hetzner objects that a label selector matches, and their parts")
	set.StringVar(&flags.datacenter, "datacenter", "", "only an IONOS data center, by name or id, and what is in it")
	set.StringVar(&flags.exceptState, "except-state", "", "leave out what this state `file` holds")
	cmd.MarkFlagsMutuallyExclusive("selector", "datacenter")
	return cmd
}

func (f exportFlags) options(cmd *cobra.Command) (options export.Options, err error) {
	for _, name := range []string{"cloud", "selector", "datacenter", "except-state"} {
		// An unset shell variable must not widen the export.
		if flag := cmd.Flag(name); flag.Changed && tfkit.Clean(flag.Value.String()) == "" {
			return options, fmt.Errorf("--%s is empty: give it a value, or leave it out", name)
		}
	}
	options.Environment, options.Cloud = tfkit.ProcessEnvironment(Version()), strings.ToLower(tfkit.Clean(f.cloud))
	if !slices.Contains([]string{"", "hcloud", "ionoscloud"}, options.Cloud) {
		return options, fmt.Errorf("--cloud must be hcloud or ionoscloud, not %q", f.cloud)
	}
	onlyFor := func(cloud, flag string) error {
		if options.Cloud = cmp.Or(options.Cloud, cloud); options.Cloud != cloud {
			return fmt.Errorf("--%s is only for --cloud %s", flag, cloud)
		}
		return nil
	}
	if f.selector != "" {
		selector, invalid := label.Parse(f.selector)
		if invalid != nil {
			return options, fmt.Errorf("--selector %q is not a label selector such as env=prod or 'env in (a,b),!old'",
				f.selector)
		}
		options.Selector = func(labels map[string]string) bool { return selector.Matches(labels) }
		err = onlyFor("hcloud", "selector")
	}
	if f.datacenter != "" {
		options.Within = &export.Container{Type: "ionoscloud_datacenter", NameOrID: tfkit.Clean(f.datacenter)}
		err = onlyFor("ionoscloud", "datacenter")
	}
	if err == nil && f.exceptState != "" {
		options.Managed, err = managedIn(f.exceptState)
	}
	return options, err
}

func managedIn(file string) ([]engine.Instance, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("--except-state: %w", err)
	}
	// PowerShell writes UTF-16, or UTF-8 with a byte order mark.
	content, _, _ = transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), content) // Bad bytes are replaced.
	if len(bytes.TrimSpace(content)) == 0 {
		return nil, fmt.Errorf("--except-state: %s is empty. Give a file as `state pull` prints it", file)
	}
	state, err := engine.ParseState(content)
	if err != nil {
		return nil, fmt.Errorf("--except-state: %w. Give a file as `state pull` prints it", err)
	}
	return state.Served(), nil
}

func exportWithProgress(ctx context.Context, options export.Options) (*export.Result, error) {
	var mu sync.Mutex
	shown, run := progress{terminal: isTerminal(os.Stderr)}, &check.Run{Title: "Reading"}
	shown.update(run, "the project", 0, 0)
	options.Progress = func(typeName string, done, total int) {
		mu.Lock()
		defer mu.Unlock()
		// One clock for all types, so that a log also hears of many short ones.
		a := shown.active[0]
		a.phase, a.done, a.planned = typeName, done, total
	}
	ticker, finished := time.NewTicker(redrawInterval), make(chan struct{})
	defer ticker.Stop()
	var result *export.Result
	var err error
	go func() {
		defer close(finished)
		result, err = export.Run(ctx, options)
	}()
	for {
		select {
		case <-finished:
			shown.erase()
			return result, cmp.Or(ctx.Err(), err)
		case <-ticker.C:
			mu.Lock()
			shown.draw()
			mu.Unlock()
		}
	}
}
