package tfkit

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// waiveForDestroy drops the errors of plan rules if the engine is destroying.
//
// A destroy starts with an ordinary plan of the configuration, of which the engine keeps only the refresh. Nothing in
// the protocol tells that plan from one that will be applied, so the engine's command line has to.
func (e Environment) waiveForDestroy(diagnostics *diag.Diagnostics) {
	if !diagnostics.HasError() {
		return
	}
	if destroying, err := e.destroying(); err != nil {
		diagnostics.AddWarning("A destroy can skip these checks", "If you are destroying, add -refresh=false.")
	} else if destroying {
		*diagnostics = diagnostics.Warnings()
	}
}

func (e Environment) destroying() (bool, error) {
	if e.EngineArgs == nil {
		return false, nil
	}
	args, err := e.EngineArgs()
	return destroys(args, e.Getenv), err
}

// destroys reports whether the arguments of tofu or terraform ask for a destroy.
func destroys(args []string, getenv func(string) string) bool {
	at := slices.IndexFunc(args, func(arg string) bool { return arg == "destroy" || arg == "plan" || arg == "apply" })
	if at < 0 {
		return false
	}
	command := args[at]
	destroying := command == "destroy"
	// The engine puts these variables ahead of the flags, and the last flag wins.
	added := strings.Fields(getenv("TF_CLI_ARGS_"+command) + " " + getenv("TF_CLI_ARGS"))
	for _, arg := range slices.Concat(added, args[at+1:]) {
		name, value, hasValue := strings.Cut(strings.Trim(arg, `"'`), "=")
		if name == "-destroy" || name == "--destroy" {
			on, _ := strconv.ParseBool(value) // The engine has refused any other value.
			destroying = on || !hasValue
		}
	}
	return destroying
}

// parentArgs reads the arguments of the process that started this one. They may hold secrets: never show them.
func parentArgs() ([]string, error) {
	parent := strconv.Itoa(os.Getppid())
	if line, err := os.ReadFile("/proc/" + parent + "/cmdline"); err == nil {
		return strings.Split(string(line), "\x00")[1:], nil
	}
	line, err := exec.Command("/bin/ps", "-ww", "-o", "args=", "-p", parent).Output() //nolint:noctx // It ends at once.
	if err != nil {
		return nil, fmt.Errorf("reading the engine's command line: %w", err)
	}
	return strings.Fields(string(line)), nil
}
