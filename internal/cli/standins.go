package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/sandbox"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/engine/standin/given"
	"github.com/settle/settle/internal/sim/kernel"
)

var standInFlagNames = []string{"allow-side-effects", "no-stand-ins", "existing", "given"}

// standInFlags say what becomes of all that would reach beyond the simulator.
type standInFlags struct {
	allowSideEffects, refuse bool
	existing                 []string
	given                    string
}

func (f *standInFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.allowSideEffects, "allow-side-effects", false, "run provisioners and other providers for real")
	flags.BoolVar(&f.refuse, "no-stand-ins", false, "refuse what would need a stand-in")
	flags.StringArrayVar(&f.existing, "existing", nil,
		"first apply the configuration in this `directory` to the same cloud (repeatable)")
	flags.StringVar(&f.given, "given", "",
		"read variables and overrides from this `file` (default "+given.FileName+" beside the configuration)")
	cmd.MarkFlagsMutuallyExclusive("allow-side-effects", "no-stand-ins")
	_ = cmd.MarkFlagDirname("existing") // The flag exists.
}

// probe refuses paths that lead nowhere.
func (f *standInFlags) probe() error {
	for _, dir := range f.existing {
		if err := config.Require(dir); err != nil {
			return fmt.Errorf("--existing: %w", err)
		}
	}
	if info, err := os.Stat(f.given); f.given != "" && (err != nil || info.IsDir()) {
		return fmt.Errorf("--given %s is not a file (the path counts from the current directory)", f.given)
	}
	return nil
}

// options are the flags for one configuration.
func (f *standInFlags) options(dir string, speed kernel.Speed) (options sandbox.StandIns, err error) {
	options = sandbox.StandIns{AllowSideEffects: f.allowSideEffects, NoStandIns: f.refuse, Speed: float64(speed)}
	if err = f.probe(); err == nil {
		options.Given, err = given.Find(f.given, dir)
	}
	return options, err
}

// listStandIns has a heading and a line for each, or is empty.
func listStandIns(all []standin.StandIn) string {
	if len(all) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("Stand-ins:\n")
	for _, standIn := range standin.Sorted(all) {
		fmt.Fprintf(&text, "  %-12s  %s\n", standIn.Kind, standIn)
	}
	return text.String()
}
