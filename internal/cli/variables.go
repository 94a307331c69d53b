package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// variableFlags holds --var and --var-file in the order given, since the last one wins.
type variableFlags struct{ given []variableFlag }

type variableFlag struct{ name, value string }

func (f *variableFlags) register(cmd *cobra.Command) {
	for name, usage := range map[string]string{
		"var":      "set a variable, as `NAME=VALUE` (repeatable)",
		"var-file": "read variables from this `file` (repeatable)",
	} {
		cmd.Flags().Func(name, usage, func(value string) error {
			f.given = append(f.given, variableFlag{name, value})
			return nil
		})
	}
}

// options are the flags as the engine takes them, in whichever directory it runs.
func (f *variableFlags) options() ([]string, error) {
	var options []string
	for _, flag := range f.given {
		value := flag.value
		if flag.name == "var-file" {
			info, err := os.Stat(value)
			if err != nil || info.IsDir() {
				return nil, fmt.Errorf(
					"--var-file %s is not a file (the path counts from the current directory)", value)
			}
			if value, err = filepath.Abs(value); err != nil {
				return nil, err
			}
		} else if name, text, found := strings.Cut(value, "="); found && strings.TrimSpace(name) != "" {
			value = strings.TrimSpace(name) + "=" + text
		} else {
			return nil, errors.New("--var needs the form NAME=VALUE, as in --var n=5")
		}
		options = append(options, "-"+flag.name+"="+value)
	}
	return options, nil
}
