package cloud

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud"

	"github.com/settle/settle/internal/converge"
)

const storagePaths = "/storage_box"

func (c *Client) dialect() converge.Dialect {
	return converge.Dialect{
		Name: "Hetzner API", Classify: classify, Bucket: bucket, Budget: budget, LastWork: c.lastWork,
	}
}

// classes sorts the error codes that are not final. Any other answer of 500 or
// more is of unknown effect.
var classes = map[string]converge.Class{
	"locked":              converge.Busy,
	"conflict":            converge.Busy,
	"rate_limit_exceeded": converge.Busy,
	"maintenance":         converge.Refused,
	"robot_unavailable":   converge.Refused,
}

// advice gives the way out of the final errors that any request can meet.
var advice = map[hcloud.ErrorCode]string{
	"unauthorized":            "Check the provider's token or HCLOUD_TOKEN.",
	"forbidden":               "The token may be read-only; changes need one with write permission.",
	"token_readonly":          "The token is read-only; changes need one with write permission.",
	"resource_limit_exceeded": "A quota or limit is used up: free something, or ask Hetzner to raise it.",
	"resource_unavailable":    "Hetzner has no capacity for this now: try later, or another type or location.",
	"deprecated_api_endpoint": "Hetzner has removed this part of the API. For datacenters, " +
		"use hcloud_location and hcloud_server_type.",
	"placement_error":         "Hetzner has no capacity for this now: try later, or another type or location.",
	"private_net_only_server": PublicOnly,
	"protected": "Settle never lifts a protection: " +
		"switch it off in the configuration and apply that first.",
}

func classify(status int, body []byte) (converge.Class, string) {
	var failure struct {
		Error struct{ Code, Message string }
	}
	_ = json.Unmarshal(body, &failure) // A gateway answers in HTML; the status then decides.
	reason := fmt.Sprintf("%d %s", status, http.StatusText(status))
	if failure.Error.Code != "" {
		reason = fmt.Sprintf("%d %s: %s", status, failure.Error.Code, failure.Error.Message)
	}
	class, listed := classes[failure.Error.Code]
	switch {
	case listed:
		return class, reason
	case status == http.StatusTooManyRequests, status == http.StatusLocked && failure.Error.Code != "protected":
		return converge.Busy, reason
	case status >= http.StatusInternalServerError && status != http.StatusNotImplemented,
		status == http.StatusRequestTimeout:
		return converge.Unknown, reason
	default:
		return converge.Final, reason
	}
}

// bucket tells the rate buckets apart: each API has its own, and one more for actions.
func bucket(request *http.Request) string {
	path := request.URL.Path + "/"
	return fmt.Sprint(strings.Contains(path, storagePaths), strings.Contains(path, "/actions/"))
}

// budget derives the refill rate from the time at which the bucket is full again.
func budget(header http.Header) (converge.Budget, bool) {
	size, errSize := strconv.Atoi(header.Get("RateLimit-Limit"))
	remaining, errRemaining := strconv.Atoi(header.Get("RateLimit-Remaining"))
	full, errFull := strconv.ParseInt(header.Get("RateLimit-Reset"), 10, 64)
	if errors.Join(errSize, errRemaining, errFull) != nil {
		return converge.Budget{}, false
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	// Both times are rounded to seconds, so one more errs on the slow side.
	seconds := max(full-now.Unix(), 0) + 1
	return converge.Budget{
		Size: size, Remaining: remaining, PerSecond: float64(max(size-remaining, 1)) / float64(seconds),
	}, true
}

// refusal is a final error of the API.
type refusal struct {
	request string
	cause   hcloud.Error
}

func explain(request *http.Request, err error) error {
	name := request.Method + " " + request.URL.Path
	var cause hcloud.Error
	switch {
	case errors.As(err, &cause):
		return &refusal{request: name, cause: cause}
	case errors.Is(err, hcloud.ErrStatusCode):
		return fmt.Errorf("%s got an answer that is not the API's (%w): check the provider's endpoint", name, err)
	default:
		return err
	}
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("the API refused %s: %v", r.request, r.cause)
	if details, ok := r.cause.Details.(hcloud.ErrorDetailsInvalidInput); ok {
		for _, field := range details.Fields {
			text += fmt.Sprintf("; %s: %s", field.Name, strings.Join(field.Messages, ", "))
		}
	}
	if way, found := advice[r.cause.Code]; found {
		text += ". " + way
	}
	return text
}

func (r *refusal) Unwrap() error { return r.cause }

// refused reports whether the API refused with one of the codes.
func refused(err error, codes ...hcloud.ErrorCode) bool { return hcloud.IsError(err, codes...) }

// says reports whether the API's message has the words. Many broken preconditions
// share one code, and only the message tells them apart.
func says(err error, words string) bool {
	var cause hcloud.Error
	return errors.As(err, &cause) && strings.Contains(strings.ToLower(cause.Message), words)
}

// missing reports a true 404, which a wrong endpoint's unknown route is not.
func missing(err error) bool { return refused(err, "not_found") && !says(err, "route not found") }
