package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
)

// Command is a command line of the user's, made fit for a lasting sandbox.
type Command struct {
	// Args are for the engine.
	Args []string

	options *Options
	// saves is the file that the command saves its plan in, and earlier what it held.
	saves   string
	earlier []byte
}

// Confine checks a command line, and fills in the options that follow from it.
func Confine(args engine.Args, options *Options) (*Command, error) {
	if slices.Contains([]string{"fmt", "login", "logout"}, args.Command) {
		return nil, fmt.Errorf("`%s` has nothing to do with a cloud: run it without --sim", args.Command)
	}
	if slices.Contains([]string{"query", "stacks"}, args.Command) {
		return nil, fmt.Errorf("`%s` cannot be used with --sim: its own files could lead to a real cloud", args.Command)
	}
	if args.Command == "test" && options.Engine.AtLeast("1.6") {
		options.Tests = "tests"
	}
	c := &Command{Args: lists.Without(append(slices.Clone(args.Global), args.Command), ""), options: options}
	for _, option := range args.Options() {
		var err error
		switch option.Name {
		case "state", "state-out", "backup", "backup-out", "config", "cloud-run", "from-module":
			err = fmt.Errorf("-%s cannot be used with --sim, which keeps to its own state in %s", option.Name, HomeDir)
		case "backend-config", "migrate-state", "force-copy":
			continue // The backend is the sandbox's.
		case "upgrade", "plugin-dir":
			options.InitArgs = append(options.InitArgs, option.String())
		case "var", "var-file":
			options.Variables = append(options.Variables, option.String())
		case "test-directory":
			if args.Command == "test" {
				options.Tests = option.Value
			}
		case "out", "generate-config-out", "junit-xml", "json-into":
			// What the user asks for by name must outlive the copy.
			if option.Value, err = fromDir(args.Dir, option.Value); option.Name == "out" {
				c.saves = option.Value
				c.earlier, _ = os.ReadFile(c.saves) // Mostly there is none yet.
			}
		default:
			if namesPlan(args.Command, option) {
				option.Value, err = c.unwrapPlan(args, option.Value)
			}
		}
		if err != nil {
			return nil, err
		}
		c.Args = append(c.Args, option.String())
	}
	return c, nil
}

func fromDir(dir, path string) (string, error) {
	if strings.TrimSpace(path) == "" || filepath.IsAbs(path) {
		return path, nil
	}
	return filepath.Abs(filepath.Join(dir, path))
}
