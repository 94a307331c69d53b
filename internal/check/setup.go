package check

import (
	"regexp"
	"slices"

	"github.com/settle/settle/internal/engine"
)

// aboutTheRun matches errors that name no resource and yet say how the run went.
var aboutTheRun = regexp.MustCompile(`(?i)provider produced|plugin|condition failed|engine ended|cannot be destroyed`)

// isSetupError tells a configuration that the engine cannot use from one that fails.
func isSetupError(result *engine.Result) bool {
	return len(result.Errors) > 0 && !result.Began && !slices.ContainsFunc(result.Errors, func(d engine.Diagnostic) bool {
		return d.Address != "" && !aboutTheText.MatchString(d.Summary) || aboutTheRun.MatchString(d.Summary)
	})
}

// aboutTheText matches errors that name a resource and yet are about how it is written.
var aboutTheText = regexp.MustCompile(`^(Unsupported (argument|block type|attribute)|Missing required argument|Reference to undeclared)`)
