package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/settle/settle/internal/converge"
)

func classify(status int, body []byte) (converge.Class, string) {
	refusal := newRefusal("", status, body)
	switch {
	case status == http.StatusTooManyRequests:
		return converge.Busy, refusal.reason()
	case status == http.StatusServiceUnavailable && refusal.fromAPI():
		return converge.Refused, refusal.reason()
	case status >= http.StatusInternalServerError && status != http.StatusNotImplemented:
		return converge.Unknown, refusal.reason()
	default:
		return converge.Final, refusal.reason()
	}
}

// deleteProtected knows the one 403 that passes with time: a managed service still uses a LAN.
func deleteProtected(text string) bool {
	return strings.Contains(text, "(code 451)") || strings.Contains(text, "is delete-protected by")
}

// refusal is a final answer of the API.
type refusal struct {
	request  string
	status   int
	Messages []struct{ ErrorCode, Message string }
}

func newRefusal(request string, status int, body []byte) *refusal {
	r := &refusal{request: request, status: status}
	_ = json.Unmarshal(body, r) // A gateway's page has no messages.
	return r
}

func (r *refusal) fromAPI() bool { return len(r.Messages) > 0 }

func (r *refusal) reason() string {
	text := fmt.Sprintf("HTTP %d", r.status)
	for _, m := range r.Messages {
		text += fmt.Sprintf(": %s (code %s)", strings.TrimSpace(m.Message), m.ErrorCode)
	}
	return text
}

func (r *refusal) Error() string {
	text := r.request + " was refused with " + r.reason()
	switch {
	case r.status == http.StatusUnauthorized:
		return text + ". Check the token (IONOS_TOKEN), or the username and password"
	case !r.fromAPI():
		return text + ", not in the API's format. Check the provider's endpoint"
	case r.status == http.StatusForbidden && strings.Contains(text, "paas-feature"):
		return text + ". The contract lacks this product: ask IONOS to enable it"
	case r.status == http.StatusForbidden && !deleteProtected(text):
		return text + ". The user may have read-only access, or lack a privilege: " +
			"check the user's groups and their shares"
	}
	return text
}

// Is takes only the API's own word for it that an object is gone.
func (r *refusal) Is(target error) bool {
	if target == converge.ErrNoAccess {
		return r.status == http.StatusForbidden && !deleteProtected(r.reason())
	}
	return target == converge.ErrNotFound && r.fromAPI() &&
		(r.status == http.StatusNotFound || strings.Contains(r.reason(), "The access key cannot be found"))
}

// Status is that of the API's final answer behind an error, or 0.
func Status(err error) int {
	if r, refused := errors.AsType[*refusal](err); refused {
		return r.status
	}
	return 0
}

// Objected reports whether the API turned a write down on its merits, at once.
func Objected(err error) bool {
	var r *refusal
	return errors.As(err, &r) && !converge.Gone(err) &&
		(r.status == http.StatusUnprocessableEntity || deleteProtected(r.reason()))
}
