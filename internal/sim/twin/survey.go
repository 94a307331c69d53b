// Package twin holds what both clouds need to copy a live project: reading it through a function that the
// caller hands in, and keeping those parts of its answers that the simulator does not model. It knows no cloud.
package twin

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/settle/settle/internal/sim/kernel"
)

// Fetch sends a GET, and tries again where that can help. The path is relative to the API's base,
// begins with a slash and carries the query.
type Fetch = func(ctx context.Context, path string) (body []byte, status int, err error)

// Source is a live project.
type Source struct {
	Get Fetch
	// GetStorage reaches Hetzner's Storage Box API. If it is nil, Get does.
	GetStorage Fetch
	// Knows reports whether the caller holds a secret anyway, as in a state. A plan would show any other
	// value as drift, so the capture keeps those. All others are replaced. It may be nil.
	Knows func(secret string) bool
	// Buckets holds the buckets that the caller has in a state: the contents of their objects by key,
	// which are empty where it lacks them.
	Buckets map[string]map[string]string
}

// Hold tells the source of a resource in the caller's state, in case that is a bucket's object or names a bucket.
func (s *Source) Hold(typeName string, attribute func(name string) string) {
	bucket := attribute("bucket")
	if strings.HasSuffix(typeName, "_bucket") {
		bucket = attribute("name")
	}
	if bucket == "" {
		return
	}
	if s.Buckets == nil {
		s.Buckets = map[string]map[string]string{}
	}
	if s.Buckets[bucket] == nil {
		s.Buckets[bucket] = map[string]string{}
	}
	if key := attribute("key"); key != "" {
		s.Buckets[bucket][key] = cmp.Or(attribute("content"), attribute("body"), s.Buckets[bucket][key])
	}
}

// NoLogin is the status of a [Fetch] that sent nothing, since it has no credentials for that API.
const NoLogin = 0

// ErrUnauthorized is in the error of a survey whose credentials the API refused.
var ErrUnauthorized = errors.New("the API refused the credentials")

// Survey is a capture in the making. After its first error it sends nothing more.
type Survey struct {
	Source
	Capture *kernel.Capture

	err      error
	answered bool
}

// NewSurvey begins the capture of a project in the named cloud.
func NewSurvey(cloud string, source Source) *Survey {
	return &Survey{Source: source, Capture: &kernel.Capture{
		Version: kernel.CaptureVersion, Cloud: cloud,
		Lists: map[string][]json.RawMessage{}, Answers: map[string]json.RawMessage{},
	}}
}

// Read decodes the answer for a path, and reports whether there was one. What the API denies or lacks
// is a gap in the capture, unless it has been removed for good. Any other failure ends the survey.
func (s *Survey) Read(ctx context.Context, get Fetch, path string, into any) bool {
	if s.err != nil {
		return false
	}
	body, status, err := get(ctx, path)
	name, _, _ := strings.Cut(path, "?")
	switch {
	case err != nil:
		s.err = fmt.Errorf("reading %s: %w", name, err)
	case status == http.StatusUnauthorized:
		s.err = fmt.Errorf("reading %s: %w", name, ErrUnauthorized)
	case status == http.StatusGone, status == NoLogin:
	case status == http.StatusForbidden || status == http.StatusNotFound || status == http.StatusNotImplemented:
		s.Gap("%s could not be read (%d %s), so the twin lacks it", name, status, http.StatusText(status))
	case status != http.StatusOK:
		s.err = fmt.Errorf("reading %s: the API answered %d %s", name, status, http.StatusText(status))
	case Decode(body, into) != nil: // The decoder's words could quote a secret.
		s.err = fmt.Errorf("reading %s: the answer is not the API's JSON: check the endpoint", name)
	default:
		s.answered = true
		return true
	}
	return false
}

// Ask returns an answer that need not be JSON. Its status is [NoLogin] once the survey has failed.
func (s *Survey) Ask(ctx context.Context, path string) (body []byte, status int) {
	if s.err != nil {
		return nil, NoLogin
	}
	body, status, err := s.Get(ctx, path)
	if err != nil {
		s.Fail(fmt.Errorf("reading %s: %w", path, err))
	}
	s.answered = s.answered || status == http.StatusOK
	return body, status
}

// Fail ends the survey, unless it has failed before.
func (s *Survey) Fail(err error) { s.err = cmp.Or(s.err, err) }

// Failed reports whether the survey has ended with an error.
func (s *Survey) Failed() bool { return s.err != nil }

// Gap records something that the capture lacks.
func (s *Survey) Gap(format string, args ...any) {
	s.Capture.Gaps = append(s.Capture.Gaps, fmt.Sprintf(format, args...))
}

// Keep adds an item to a collection.
func (s *Survey) Keep(collection string, item any) {
	s.Capture.Lists[collection] = append(s.Capture.Lists[collection], json.RawMessage(kernel.JSON(item)))
}

// Conceal replaces a secret in an object, unless the caller knows it.
func (s *Survey) Conceal(object map[string]any, field string) {
	if secret, _ := object[field].(string); secret != "" && (s.Knows == nil || !s.Knows(secret)) {
		object[field] = "bm90IGNhcHR1cmVk" // "not captured" in Base64, which keys are written in.
	}
}

// Finish returns the capture, or the first error.
func (s *Survey) Finish() (*kernel.Capture, error) {
	switch {
	case s.err != nil:
		return nil, s.err
	case !s.answered:
		return nil, errors.New("the API let nothing be read: check the endpoint and the rights of the credentials")
	}
	return s.Capture, nil
}

// Decode reads JSON, and keeps the digits of numbers whose type is open.
func Decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}
