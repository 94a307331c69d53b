package sandbox

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/standin/given"
)

// Unfilled says what to add to settle.hcl, if the errors come from missing variables or from made-up values.
func (b *Sandbox) Unfilled(errs engine.Diagnostics) error {
	file := cmp.Or(b.options.Given.Path, filepath.Join(b.options.Dir, given.FileName))
	if block := b.variablesToFill(errs); block != "" {
		return fmt.Errorf("variables have no value. Give them with --var NAME=VALUE or --var-file FILE, "+
			"or fill in this block in %s:\n\n%s", file, block)
	}
	if blocks := b.Cast.BlocksToFill(errs); blocks != "" {
		return fmt.Errorf("%w\nThis follows from values that were made up. "+
			"Give real ones, in these blocks in %s:\n\n%s", b.Shown(errs), file, blocks)
	}
	return nil
}

// aboutTheSchema matches errors that a change to a provider's schema can cause.
var aboutTheSchema = regexp.MustCompile(`^Unsupported (argument|block type|attribute)|Elements of a set`)

// WithPins adds, to the errors of a configuration that the engine cannot use, the ignored pins that may be the cause.
func (b *Sandbox) WithPins(errs engine.Diagnostics) error {
	var hints string
	if slices.ContainsFunc(errs, func(d engine.Diagnostic) bool { return aboutTheSchema.MatchString(d.Message()) }) {
		hints = "\nIf this works with an older release of the provider: Settle has the latest schema, " +
			"whichever release is pinned. A list that has become a set is indexed as tolist(...)[0]."
	}
	for _, setting := range b.standIns {
		if strings.HasPrefix(setting.Subject, enginePin) {
			hints += fmt.Sprintf("\nThe %s at %s was %s. Give --engine one that meets it.",
				setting.Subject, setting.Place, setting.Detail)
			break
		}
	}
	return fmt.Errorf("%w%s", errs, hints)
}
