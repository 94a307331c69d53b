package tfkit

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/hcltext"
)

// Report collects errors and warnings. A place is an attribute such as "name" or
// "nic.0.lan", or "" for the whole resource. Members of sets have no place of
// their own: name the set.
type Report struct{ diagnostics *diag.Diagnostics }

// Silent is a report that nobody reads.
func Silent() Report { return Report{new(diag.Diagnostics)} }

// Fail reports an error.
func (r Report) Fail(place, summary, detail string, args ...any) {
	r.add(place, diag.NewErrorDiagnostic(summary, fmt.Sprintf(detail, args...)))
}

// Warn reports a warning.
func (r Report) Warn(place, summary, detail string, args ...any) {
	r.add(place, diag.NewWarningDiagnostic(summary, fmt.Sprintf(detail, args...)))
}

// Failed reports whether there is an error.
func (r Report) Failed() bool { return r.diagnostics.HasError() }

func (r Report) add(place string, diagnostic diag.Diagnostic) {
	if place != "" {
		at := path.Empty()
		for step := range strings.SplitSeq(place, ".") {
			if index, err := strconv.Atoi(step); err == nil {
				at = at.AtListIndex(index)
			} else {
				at = at.AtName(step)
			}
		}
		diagnostic = diag.WithPath(at, diagnostic)
	}
	r.diagnostics.Append(diagnostic)
}

// Headed is an error whose gist goes into the diagnostic's summary, which engines never wrap.
type Headed struct {
	Headline string
	Cause    error
}

func (e *Headed) Error() string { return e.Headline + ": " + e.Cause.Error() }

// failure turns an operation's error into a diagnostic.
func (r Report) failure(summary, resourceType string, err error, outcome string) {
	detail := Explain(err)
	var unmanaged *converge.Unmanaged
	var headed *Headed
	switch {
	case errors.As(err, &headed):
		summary += ": " + headed.Headline
		detail = Explain(headed.Cause)
	case errors.As(err, &unmanaged):
		// Engines leave indented lines unwrapped.
		block := strings.TrimSpace(hcltext.ImportBlock(resourceType+".NAME", unmanaged.ImportID))
		detail += "\n\nNothing was adopted. If it is meant to be this resource, " +
			"add this block with the resource's address:\n\n  " +
			strings.ReplaceAll(block, "\n", "\n  ")
	case errors.Is(err, context.DeadlineExceeded):
		detail += "\n\nThe resource's timeouts block sets how long to wait."
	}
	if outcome != "" {
		detail += "\n\n" + outcome
	}
	r.Fail("", summary, "%s", detail)
}

// Explain words an error as a sentence, without the wrapping that net/http adds.
func Explain(err error) string {
	text := err.Error()
	var transport *url.Error
	if errors.As(err, &transport) {
		text = strings.Replace(text, transport.Error(), transport.Err.Error(), 1)
	}
	if text == "" || strings.HasSuffix(text, ".") {
		return capitalise(text)
	}
	return capitalise(text) + "."
}

func capitalise(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if first == "" || strings.ContainsAny(first, "_.:") || first[0] < 'a' || first[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// guard runs a resource's code and turns a panic into an error, so that the
// process lives on and no other resource's object is lost.
func guard(run func() error) (err error) {
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("this is a bug in Settle, please report it: %v\n\n%s", bug, debug.Stack())
		}
	}()
	return run()
}
