package sandbox

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
)

// Command is a command line of the user's, made fit for a lasting sandbox.
type Command struct {
	// Args are for the engine.
	Args []string

	home string
	// plan is the file that the command saves its plan in, and earlier the mark of what it held.
	plan, earlier string
}

// Confine checks a command line, and fills in the options that follow from it.
func Confine(args engine.Args, options *Options) (*Command, error) {
	if slices.Contains([]string{"fmt", "login", "logout"}, args.Command) {
		return nil, fmt.Errorf("`%s` has nothing to do with a cloud: run it without --sim", args.Command)
	}
	if args.Command == "test" && options.Engine.AtLeast("1.6") {
		options.Tests = "tests"
	}
	c := &Command{Args: append(slices.Clone(args.Global), args.Command), home: options.Home}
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
				c.plan, c.earlier = option.Value, c.mark(option.Value)
			}
		case "":
			if args.Command == "apply" {
				option.Value, err = c.ownPlan(args.Dir, option.Value)
			}
		}
		if err != nil {
			return nil, err
		}
		c.Args = append(c.Args, option.String())
	}
	c.Args = slices.DeleteFunc(c.Args, func(arg string) bool { return arg == "" && args.Command == "" })
	return c, nil
}

func fromDir(dir, path string) (string, error) {
	if strings.TrimSpace(path) == "" || filepath.IsAbs(path) {
		return path, nil
	}
	return filepath.Abs(filepath.Join(dir, path))
}

// ownPlan refuses a plan from elsewhere, which carries its own backend and tokens.
func (c *Command) ownPlan(dir, name string) (string, error) {
	path, err := fromDir(dir, name)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(c.mark(path)); err != nil {
		return "", fmt.Errorf("%s is not a plan that `settle run --sim` saved here, so it could touch something real: plan again with --sim", name)
	}
	return path, nil
}

// mark is the file whose presence says that the sandbox saved this very plan.
func (c *Command) mark(plan string) string {
	content, err := os.ReadFile(plan)
	if err != nil {
		return ""
	}
	return filepath.Join(c.home, "plans", fmt.Sprintf("%x", sha256.Sum256(content)))
}

// Finish records the plan that the command saved, if it did.
func (c *Command) Finish() error {
	mark := c.mark(c.plan)
	if mark == "" || mark == c.earlier {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(mark), 0o700); err != nil {
		return err
	}
	return os.WriteFile(mark, nil, 0o600)
}
