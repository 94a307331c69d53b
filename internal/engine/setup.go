package engine

import (
	"regexp"
	"slices"
)

// aboutTheRun matches errors that name no resource and yet say how the run went.
// The engines name none for a provider's error in the plan of a deletion.
var aboutTheRun = regexp.MustCompile(
	`(?i)provider produced|plugin|condition failed|engine ended|cannot be destroyed|is deleted before`)

// IsSetupError tells a configuration that the engine cannot use from one that fails.
func (r *Result) IsSetupError() bool {
	return len(r.Errors) > 0 && !r.Began && !slices.ContainsFunc(r.Errors, func(d Diagnostic) bool {
		return d.Address != "" && !aboutTheText.MatchString(d.Summary) || aboutTheRun.MatchString(d.Summary)
	})
}

// aboutTheText matches errors that name a resource and yet are about how it is written.
var aboutTheText = regexp.MustCompile(
	`^(Unsupported (argument|block type|attribute)|Missing required argument|Reference to undeclared)`)
