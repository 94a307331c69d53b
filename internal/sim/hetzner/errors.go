package hetzner

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/settle/settle/internal/lists"
)

// apiError is a refusal or the error of an action. One with no code is sent as plain text.
type apiError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	status  int
	details obj
	allow   string
}

func (e *apiError) Error() string { return e.Code + ": " + e.Message }

func refuse(status int, code, message string) *apiError {
	return &apiError{status: status, Code: code, Message: message}
}

func unprocessable(code, message string) error {
	return refuse(http.StatusUnprocessableEntity, code, message)
}

func invalid(message string) error      { return unprocessable("invalid_input", message) }
func serviceError(message string) error { return unprocessable("service_error", message) }
func notFound(message string) error     { return refuse(http.StatusNotFound, "not_found", message) }
func protected(message string) error    { return refuse(http.StatusLocked, "protected", message) }
func locked(message string) error       { return refuse(http.StatusLocked, "locked", message) }

func lockedKind(noun string) error {
	return locked("cannot perform operation because " + noun + " is locked")
}

func (e *apiError) about(reason string, fields ...string) error {
	e.details = obj{"fields": lists.Each(fields, func(name string) obj { return obj{"name": name, "messages": []string{reason}} })}
	return e
}

// invalidField blames fields, with the reason in the details.
func invalidField(reason string, fields ...string) error {
	noun := "field"
	if len(fields) > 1 {
		noun = "fields"
	}
	message := fmt.Sprintf("invalid input in %s '%s'", noun, strings.Join(fields, "', '"))
	return refuse(http.StatusUnprocessableEntity, "invalid_input", message).about(reason, fields...)
}

func missingField(field string) error { return invalidField("Missing data for required field.", field) }

func notUnique(field, message string) error {
	return refuse(http.StatusConflict, "uniqueness_error", message).about(message, field)
}

func overLimit(name, message string) error {
	err := refuse(http.StatusForbidden, "resource_limit_exceeded", message)
	err.details = obj{"limits": []obj{{"name": name}}}
	return err
}

func internalError() error {
	return refuse(http.StatusInternalServerError, "server_error", "internal server error")
}

func removedEndpoint() error {
	err := refuse(http.StatusGone, "deprecated_api_endpoint", "API functionality was removed")
	err.details = obj{"announcement": "https://docs.hetzner.cloud/changelog"}
	return err
}

func notModelled(c *call) (reply, error) {
	return failed(refuse(http.StatusNotImplemented, "not_implemented",
		fmt.Sprintf("Settle's simulator does not model %s %s", c.req.Method, c.req.Path)))
}

// errGone ends an action whose object was deleted meanwhile [live].
var errGone = refuse(http.StatusConflict, "aborted", "")
