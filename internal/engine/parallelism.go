package engine

import (
	"fmt"
	"slices"
	"strings"
)

// RaisedParallelism is how many resources Settle's providers are best given at once. The engines' default is 10.
// See docs/performance.md for the measurements.
const RaisedParallelism = 200

// TakesParallelism reports whether a command works on resources, and neither it nor the environment says on how many.
func TakesParallelism(args Args, env []string) bool {
	added := Getenv(env, "TF_CLI_ARGS") + " " + Getenv(env, "TF_CLI_ARGS_"+args.Command)
	return slices.Contains([]string{"plan", "apply", "destroy", "refresh"}, args.Command) &&
		!strings.Contains(added, "-parallelism") &&
		!slices.ContainsFunc(args.Options(), func(o Option) bool { return o.Name == "parallelism" })
}

// withParallelism adds the session's parallelism to a command line that takes it.
func (s *Session) withParallelism(line, env []string) []string {
	args := ParseArgs(line)
	if s.Parallelism == 0 || !TakesParallelism(args, env) {
		return line
	}
	return slices.Insert(slices.Clone(line), len(line)-len(args.Rest), fmt.Sprint("-parallelism=", s.Parallelism))
}
