package engine

import (
	"slices"
	"strings"
)

// Args is an engine's command line, split at the command.
type Args struct {
	// Global are the options before the command, but for -chdir, which is Dir.
	Global  []string
	Dir     string
	Command string
	Rest    []string
}

// ParseArgs splits what follows the engine's name.
func ParseArgs(args []string) Args {
	parsed := Args{Dir: "."}
	for i, arg := range args {
		if dir, found := strings.CutPrefix(arg, "-chdir="); found {
			parsed.Dir = dir
		} else if strings.HasPrefix(arg, "-") {
			parsed.Global = append(parsed.Global, arg)
		} else {
			parsed.Command, parsed.Rest = arg, args[i+1:]
			break
		}
	}
	return parsed
}

// Option is one of a command's options or, with no Name, a positional argument.
type Option struct {
	Name, Value string
	HasValue    bool
}

func (o Option) String() string {
	switch {
	case o.Name == "":
		return o.Value
	case o.HasValue:
		return "-" + o.Name + "=" + o.Value
	default:
		return "-" + o.Name
	}
}

// valued are the engines' options whose value may be the next argument.
var valued = []string{
	"backend-config", "backup", "backup-out", "config", "exclude", "exclude-file", "filter", "from-module",
	"generate-config-out", "id", "json-into", "junit-xml", "lock-timeout", "lockfile", "out", "parallelism", "plan",
	"plugin-dir", "replace", "state", "state-out", "target", "target-file", "test-directory", "type", "var", "var-file",
}

// Options reads the arguments after the command, in each of the engines' spellings.
func (a Args) Options() []Option {
	var options []Option
	for i := 0; i < len(a.Rest); i++ {
		arg := a.Rest[i]
		var option Option
		option.Name, option.Value, option.HasValue = strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if option.Name == "" || arg[0] != '-' {
			option = Option{Value: arg}
		} else if !option.HasValue && slices.Contains(valued, option.Name) && i+1 < len(a.Rest) {
			i++
			option.Value, option.HasValue = a.Rest[i], true
		}
		options = append(options, option)
	}
	return options
}
