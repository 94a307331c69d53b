// Package refuse words the errors of Hetzner's API: their statuses, codes and details.
package refuse

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/settle/settle/internal/lists"
)

type obj = map[string]any

// Error is a refusal or the error of an action. One with no code is sent as plain text.
type Error struct {
	Code    string         `json:"code"`
	Message string         `json:"message"`
	Status  int            `json:"-"`
	Details map[string]any `json:"-"`
	// Allow lists the methods that a path takes, for a 405.
	Allow string `json:"-"`
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// New returns any error.
func New(status int, code, message string) *Error {
	return &Error{Status: status, Code: code, Message: message}
}

// Unprocessable is a 422.
func Unprocessable(code, message string) error {
	return New(http.StatusUnprocessableEntity, code, message)
}

// Invalid blames the request as a whole.
func Invalid(message string) error { return Unprocessable("invalid_input", message) }

// ServiceError is a rule that has no code of its own.
func ServiceError(message string) error { return Unprocessable("service_error", message) }

// NotFound is a 404.
func NotFound(message string) error { return New(http.StatusNotFound, "not_found", message) }

// Protected is a change that a protection rules out.
func Protected(message string) error { return New(http.StatusLocked, "protected", message) }

// Locked is a change that has to wait for another.
func Locked(message string) error { return New(http.StatusLocked, "locked", message) }

// LockedKind is [Locked] in the usual words.
func LockedKind(noun string) error {
	return Locked("cannot perform operation because " + noun + " is locked")
}

func (e *Error) about(reason string, fields ...string) error {
	e.Details = obj{"fields": lists.Each(fields, func(name string) obj {
		return obj{"name": name, "messages": []string{reason}}
	})}
	return e
}

// InvalidField blames fields, with the reason in the details.
func InvalidField(reason string, fields ...string) error {
	noun := "field"
	if len(fields) > 1 {
		noun = "fields"
	}
	message := fmt.Sprintf("invalid input in %s '%s'", noun, strings.Join(fields, "', '"))
	return New(http.StatusUnprocessableEntity, "invalid_input", message).about(reason, fields...)
}

// MissingField blames a field that is required.
func MissingField(field string) error { return InvalidField("Missing data for required field.", field) }

// NotUnique blames a field whose value is taken.
func NotUnique(field, message string) error {
	return New(http.StatusConflict, "uniqueness_error", message).about(message, field)
}

// OverLimit names the limit that is reached.
func OverLimit(name, message string) error {
	err := New(http.StatusForbidden, "resource_limit_exceeded", message)
	err.Details = obj{"limits": []obj{{"name": name}}}
	return err
}

// Internal is a 500.
func Internal() error {
	return New(http.StatusInternalServerError, "server_error", "internal server error")
}

// RemovedEndpoint is a 410.
func RemovedEndpoint() error {
	err := New(http.StatusGone, "deprecated_api_endpoint", "API functionality was removed")
	err.Details = obj{"announcement": "https://docs.hetzner.cloud/changelog"}
	return err
}
