package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/settle/settle/internal/sim/kernel"
)

// repeater words the command that repeats one run. It keeps the flags that bear on the outcome.
func (f *checkFlags) repeater(cmd *cobra.Command) func(string, uint64, kernel.Faults) string {
	words := []string{"settle", "check"}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch flag.Name {
		case "engine", "providers", "speed", "rate-limit", "api-date", "given":
			words = append(words, "--"+flag.Name, shellQuote(flag.Value.String()))
		case "existing":
			for _, dir := range f.standIns.existing {
				words = append(words, "--existing", shellQuote(dir))
			}
		case "strict", "thorough", "allow-side-effects", "no-stand-ins":
			if flag.Value.String() == "true" {
				words = append(words, "--"+flag.Name)
			}
		}
	})
	command := strings.Join(append(words, f.variables.repeated()...), " ")
	return func(dir string, seed uint64, faults kernel.Faults) string {
		if strings.HasPrefix(dir, "-") {
			dir = "./" + dir
		}
		if faults == (kernel.Faults{}) {
			return fmt.Sprintf("%s --seed %d %s", command, seed, shellQuote(dir))
		}
		return fmt.Sprintf("%s --faults %s --seed %d %s", command, faults, seed, shellQuote(dir))
	}
}

var secretName = regexp.MustCompile(`(?i)token|passw|secret|credential|private_key|api_?key|access_key`)

// repeated words the flags for a shell, with no value that its name marks as a secret.
func (f *variableFlags) repeated() []string {
	var words []string
	for _, flag := range f.given {
		value := flag.value
		if name, _, _ := strings.Cut(value, "="); flag.name == "var" && secretName.MatchString(name) {
			value = name + "=..."
		}
		words = append(words, "--"+flag.name, shellQuote(value))
	}
	return words
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func shellQuote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
