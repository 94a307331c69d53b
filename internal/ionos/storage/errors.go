package storage

import (
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/settle/settle/internal/converge"
)

func dialect(region string) converge.Dialect {
	return converge.Dialect{
		Name: "IONOS Object Storage in " + region, Classify: classify,
		Bucket: func(*http.Request) string { return "requests" },
		Budget: func(http.Header) (converge.Budget, bool) { return converge.Budget{}, false },
	}
}

func classify(status int, body []byte) (converge.Class, string) {
	r := newRefusal("", status, body)
	switch {
	case status == http.StatusTooManyRequests, r.Code == "SlowDown", r.Code == "OperationAborted":
		return converge.Busy, r.reason()
	case status == http.StatusServiceUnavailable && r.Code != "", r.Code == "RequestTimeout":
		return converge.Refused, r.reason()
	case status >= http.StatusInternalServerError && status != http.StatusNotImplemented:
		return converge.Unknown, r.reason()
	default:
		return converge.Final, r.reason()
	}
}

// refusal is a final answer of the API.
type refusal struct {
	request       string
	status        int
	Code, Message string
}

func newRefusal(request string, status int, body []byte) *refusal {
	r := &refusal{request: request, status: status}
	_ = xml.Unmarshal(body, r) // A gateway's page has no code.
	return r
}

func (r *refusal) reason() string {
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.status, r.Code))
	if message := strings.TrimRight(strings.TrimSpace(r.Message), "."); message != "" {
		text += ": " + message
	}
	return text
}

const checkKeys = "Check s3_access_key and s3_secret_key (IONOS_S3_ACCESS_KEY, IONOS_S3_SECRET_KEY)"

var advice = map[string]string{
	"":                      "That is not in the API's format: check the provider's endpoint",
	"InvalidAccessKeyId":    checkKeys,
	"SignatureDoesNotMatch": checkKeys,
	"RequestTimeTooSkewed":  "Set this machine's clock",
	"BucketAlreadyExists":   "Bucket names are shared by all customers: choose another",
	"AccessDenied":          "Check the bucket's region, its policy and the rights of the access key",
}

func (r *refusal) Error() string {
	return strings.TrimSuffix(r.request+" was refused with "+r.reason()+". "+advice[r.Code], ". ")
}

// Is takes only the API's own word for it that something is gone.
func (r *refusal) Is(target error) bool {
	return target == converge.ErrNotFound && r.status == http.StatusNotFound && r.Code != "" ||
		target == converge.ErrNoAccess && r.status == http.StatusForbidden
}

func hasCode(err error, codes ...string) bool {
	r, refused := errors.AsType[*refusal](err)
	return refused && slices.Contains(codes, r.Code)
}

func hasStatus(err error, statuses ...int) bool {
	r, refused := errors.AsType[*refusal](err)
	return refused && slices.Contains(statuses, r.status)
}

// sendError carries an error of [region.Do] through the SDK.
type sendError struct{ error }

// plain takes the SDK's wrapping off a call's error.
func plain[T any](output T, err error) (T, error) {
	if sent, ours := errors.AsType[sendError](err); ours {
		return output, sent.error
	}
	if _, garbled := errors.AsType[*smithy.DeserializationError](err); garbled {
		return output, fmt.Errorf("the answer is not the API's XML: check the provider's endpoint (%w)", err)
	}
	return output, err
}

// failure is [plain] for a call whose output does not matter.
func failure[T any](output T, err error) error {
	_, err = plain(output, err)
	return err
}
