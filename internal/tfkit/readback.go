package tfkit

import (
	"slices"
	"strings"
)

// ReadsBackDifferent is the summary of the warning that an object is not as planned after a create or an update.
// Against the simulator that is a bug, so tests treat it as an error.
const ReadsBackDifferent = "An object reads back different from the plan"

// warnOfDifferences does not fail: the engine would taint a new object, and replace it in every apply.
func (r *resourceAdapter[C]) warnOfDifferences(change *Change, live Object) {
	s := r.Resource.Schema
	for _, name := range s.broken(change.Object, change.Config, live) {
		next := "The next plan shows the difference."
		if s[name].needsReplacement(live[name], change.Object[name]) {
			next = "The next plan will propose to replace the object for it."
		}
		change.Warn(name, ReadsBackDifferent,
			"The API accepted %s %s, but %s is %s, not %s. %s If the API's value is right, write it so in the "+
				"configuration, or add lifecycle { ignore_changes = [%[3]s] }.",
			r.typeName, label(live), name, s[name].show(live[name]), s[name].show(change.Object[name]), next)
	}
}

// Spellings is a value that the API takes in several forms, such as a name and an id. A resource may return it for a
// top-level text attribute: the state then keeps the form that the user wrote, and otherwise gets the first.
type Spellings []string

func (s Spellings) String() string { return s[0] }

// spelledAs resolves an object's [Spellings] to those of a plan, a state or a configuration.
func (o Object) spelledAs(own Object) Object {
	chosen := Object{}
	for name, value := range o {
		forms, _ := value.(Spellings)
		written := toString(own[name])
		isWritten := func(form string) bool { return strings.EqualFold(form, written) }
		if written != "" && slices.ContainsFunc(forms, isWritten) {
			chosen[name] = written
		}
	}
	return o.With(chosen)
}
