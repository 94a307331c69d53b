package engine

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/settle/settle/internal/lists"
)

// Event is one line of an engine's -json output.
type Event struct {
	Type       string     `json:"type"`
	Diagnostic Diagnostic `json:"diagnostic"`
	Change     Change     `json:"change"`
	Hook       Change     `json:"hook"`
}

// Change is what a plan means to do with a resource, or what an apply is doing.
type Change struct {
	Resource struct {
		Address string `json:"addr"`
		Type    string `json:"resource_type"`
	} `json:"resource"`
	// Action is "create", "read", "update", "replace", "delete", "import", "move" or "noop".
	Action    string `json:"action"`
	Importing struct {
		ID string `json:"id"`
	} `json:"importing"`
}

// Diagnostic is an error or a warning.
type Diagnostic struct {
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
	Address  string `json:"address"`
	Range    struct {
		Filename string `json:"filename"`
		Start    struct {
			Line int `json:"line"`
		} `json:"start"`
	} `json:"range"`
}

// Place is the file and line that the diagnostic is about, if any.
func (d Diagnostic) Place() string {
	if d.Range.Filename == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", d.Range.Filename, d.Range.Start.Line)
}

// Message is the summary and the detail.
func (d Diagnostic) Message() string { return strings.TrimSpace(d.Summary + "\n" + d.Detail) }

func (d Diagnostic) String() string {
	if about := strings.TrimSpace(d.Address + " " + d.Place()); about != "" {
		return about + ": " + d.Message()
	}
	return d.Message()
}

// Diagnostics are several errors or warnings.
type Diagnostics []Diagnostic

// Error words each once, since every instance of a block may repeat it.
func (ds Diagnostics) Error() string {
	var texts []string
	for _, d := range ds {
		texts = append(texts, lists.Without([]string{d.String()}, texts...)...)
	}
	return strings.Join(texts, "\n")
}

// Result is what a plan, apply or destroy reported.
type Result struct {
	// Errors is empty if the command succeeded.
	Errors, Warnings Diagnostics
	Changes          []Change
	// Began reports whether the command got as far as changing a resource.
	Began bool
	// ReadBeforeDelete reports whether an apply read a data source and deleted an object afterwards.
	ReadBeforeDelete bool
	// Differs is the verdict of a plan with -detailed-exitcode.
	Differs bool

	stray   strings.Builder
	hasRead bool
}

func (r *Result) add(line []byte) Event {
	var event Event
	if json.Unmarshal(line, &event) != nil {
		r.stray.Write(line)
	}
	switch {
	case event.Type == "planned_change":
		r.Changes = append(r.Changes, event.Change)
	case event.Type == "apply_start" && event.Hook.Action != "read":
		r.Began = true
	case event.Type == "apply_start":
		r.hasRead = r.hasRead || len(r.Changes) > 0
	case event.Type == "apply_complete" && event.Hook.Action == "delete":
		r.ReadBeforeDelete = r.hasRead
	case event.Diagnostic.Severity == "error":
		r.Errors = append(r.Errors, event.Diagnostic)
	case event.Diagnostic.Severity == "warning":
		r.Warnings = append(r.Warnings, event.Diagnostic)
	}
	return event
}

// planDiffers is the exit code of a plan that is not empty.
const planDiffers = 2

func (r *Result) end(code int, stderr string) {
	// A Go program that panics also exits with 2.
	r.Differs = code == planDiffers && len(r.Errors) == 0 && !strings.Contains(stderr, "goroutine ")
	if code == 0 || r.Differs {
		return
	}
	if text := strings.TrimSpace(r.stray.String() + stderr); len(r.Errors) == 0 || strings.Contains(text, "panic") {
		r.Errors = append(
			r.Errors,
			Diagnostic{
				Severity: "error",
				Summary:  fmt.Sprintf("The engine ended with exit code %d", code),
				Detail:   text,
			},
		)
	}
}

// Summarise counts the changes of an apply.
func Summarise(changes []Change) string {
	var parts []string
	for _, action := range []string{"create", "update", "replace", "delete", "import"} {
		if n := len(lists.Where(changes, func(c Change) bool { return c.Action == action })); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %sed", n, strings.TrimSuffix(action, "e")))
		}
	}
	if len(parts) == 0 {
		return "no change"
	}
	return strings.Join(parts, ", ")
}
