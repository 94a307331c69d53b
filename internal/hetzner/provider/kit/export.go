package kit

import "github.com/settle/settle/internal/tfkit"

// LeaveOutLabelled keeps out of an export an object that a controller has marked as its own.
// An empty value stands for any.
func LeaveOutLabelled(draft *tfkit.Draft, key, value, controller string) {
	if has, labelled := draft.StringMap("labels")[key]; labelled && (value == "" || has == value) {
		draft.LeftOut = "managed by " + controller
	}
}
