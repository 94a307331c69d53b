package converge

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"
)

const (
	// OutageLimit is how long the API may fail before a request gives up.
	OutageLimit = 45 * time.Second
	// MaxAnswerBytes bounds the body of one answer.
	MaxAnswerBytes = 256 << 20

	connectLimit = 15 * time.Second
	answerLimit  = 60 * time.Second
	// slowestUpload, in bytes a second, lengthens that limit for a large request.
	slowestUpload = 32 << 10
)

// Unanswered is the error of a write that may or may not have taken effect.
// [API.Write] deals with it.
type Unanswered struct {
	Request string
	// Status is 0 if nothing came back.
	Status int
	Reason string
	// afterBusy says that the API had put this request off before, so it was up then.
	afterBusy bool
}

func (e *Unanswered) Error() string {
	return fmt.Sprintf("%s got no usable answer (%s)", e.Request, e.Reason)
}

// attempt is the outcome of sending a request once.
type attempt struct {
	response *http.Response
	class    Class
	reason   string
	err      error
	// took leaves out the wait for the rate limit.
	took time.Duration
}

// RoundTrip sends a request at the pace that the rate limit allows, and again
// while that is safe. It returns a success, a [Final] answer or an error.
func (a *API) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, name := req.Context(), req.Method+" "+req.URL.Path
	body, err := bodyOf(req)
	if err != nil {
		return nil, err
	}
	if req.Method != http.MethodGet && IsReadOnly(ctx) {
		return nil, Permanent(fmt.Errorf("%s was not sent: this command only reads", name))
	}
	if isWrite(req) {
		a.wrote.Store(true)
	}
	began, pause := time.Now(), a.backoff()
	var failingSince time.Time
	var wasBusy bool
	var shortcutTries int
	for {
		if isGivenUp(ctx) {
			return nil, Permanent(fmt.Errorf("%s was not sent: it has failed before", name))
		}
		try := a.send(req, body)
		switch {
		case try.class == Final:
			return try.response, try.err
		case try.class == Unknown && isWrite(req):
			a.failed()
			return nil,
				&Unanswered{Request: name, Status: statusOf(try.response), Reason: try.reason, afterBusy: wasBusy}
		case try.class == Busy:
			failingSince, wasBusy = time.Time{}, true
		case isShortcut(ctx):
			wait := max(try.took, retryAfter(try.response))
			if shortcutTries++; shortcutTries == mostShortcutTries || wait >= shortcutPatience {
				return nil, fmt.Errorf("%s: %s", name, try.reason)
			}
		default:
			if failingSince.IsZero() {
				failingSince = time.Now()
			}
			if down := max(a.failed(), time.Since(failingSince)); down >= OutageLimit {
				return nil, a.outage(down, name+": "+try.reason)
			}
		}
		if Sleep(ctx, max(pause(), retryAfter(try.response))) != nil {
			return nil,
				Stopped(ctx, began, fmt.Sprintf("%s to be accepted (the last answer was: %s)", name, try.reason))
		}
	}
}

func (a *API) outage(down time.Duration, last string) error {
	return fmt.Errorf("the %s has been failing for %s (%s). Check the endpoint, "+
		"the network and the cloud's status page, then run again",
		a.dialect.Name, down.Round(time.Second), last)
}

func (a *API) send(req *http.Request, body payload) attempt {
	ctx, began := req.Context(), time.Now()
	pacer := a.pacer(a.dialect.Bucket(req))
	ticket, err := pacer.take(ctx)
	if err != nil {
		return attempt{err: Stopped(ctx, began, "room in the rate limit of the "+a.dialect.Name)}
	}
	sent := time.Now()
	response, answer, err := a.exchange(req, body) //nolint:bodyclose // The body is in memory by now.
	if err != nil {
		pacer.giveUp()
		if ctx.Err() != nil && !isWrite(req) {
			return attempt{err: Stopped(ctx, began, "an answer from the "+a.dialect.Name)}
		}
		return attempt{class: classifyNetwork(err), reason: err.Error(), err: err, took: time.Since(sent)}
	}
	try := attempt{response: response, took: time.Since(sent)}
	if response.StatusCode >= http.StatusBadRequest {
		try.class, try.reason = a.dialect.Classify(response.StatusCode, answer)
	}
	if try.class == Final || try.class == Busy {
		a.answered(sent, response.Header)
	}
	if budget, found := a.dialect.Budget(response.Header); found || response.StatusCode < http.StatusBadRequest {
		pacer.observe(ticket, budget)
	} else {
		pacer.giveUp()
	}
	return try
}

// exchange reads the whole answer, so that one cut short counts as none.
func (a *API) exchange(req *http.Request, body payload) (*http.Response, []byte, error) {
	ctx := req.Context()
	if isWrite(req) {
		// Hanging up on a write would lose the id of whatever it made.
		var cancel context.CancelFunc
		ctx, cancel = Linger(ctx)
		defer cancel()
	}
	limit := answerLimit + time.Duration(body.size/slowestUpload)*time.Second
	if isShortcut(ctx) {
		limit = shortcutAnswerLimit
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	out := req.Clone(ctx)
	out.Body, out.ContentLength, out.Close = http.NoBody, body.size, false
	if body.size > 0 {
		content, err := body.open()
		if err != nil {
			return nil, nil, Permanent(err)
		}
		out.Body, out.GetBody = content, body.open
	}
	response, err := a.next.RoundTrip(out)
	if err != nil {
		return nil, nil, err
	}
	answer, err := drain(response.Body)
	if err != nil {
		return nil, nil, err
	}
	response.Body, response.Request = io.NopCloser(bytes.NewReader(answer)), req
	return response, answer, nil
}

// payload is a request's body, which each try reads anew.
type payload struct {
	open func() (io.ReadCloser, error)
	size int64
}

// bodyOf holds in memory only what cannot be read again.
func bodyOf(req *http.Request) (payload, error) {
	if req.GetBody != nil && req.Body != nil && req.ContentLength > 0 {
		return payload{req.GetBody, req.ContentLength}, req.Body.Close()
	}
	content, err := drain(req.Body)
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
	return payload{open, int64(len(content))}, err
}

func drain(body io.ReadCloser) ([]byte, error) {
	if body == nil {
		return nil, nil
	}
	defer body.Close()
	content, err := io.ReadAll(io.LimitReader(body, MaxAnswerBytes+1))
	if err == nil && len(content) > MaxAnswerBytes {
		err = Permanent(fmt.Errorf("the body is larger than %d bytes", MaxAnswerBytes))
	}
	return content, err
}

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

// Permanent marks an error of the underlying transport as not worth a retry.
func Permanent(err error) error { return permanentError{err} }

func classifyNetwork(err error) Class {
	var (
		permanent   permanentError
		certificate *tls.CertificateVerificationError
		notTLS      tls.RecordHeaderError
		operation   *net.OpError
	)
	switch {
	case errors.As(err, &permanent), errors.As(err, &certificate), errors.As(err, &notTLS):
		return Final
	case errors.As(err, &operation) && (operation.Op == "dial" || operation.Op == "proxyconnect"):
		return Refused
	default:
		return Unknown
	}
}

func dialer() *net.Dialer { return &net.Dialer{Timeout: connectLimit, KeepAlive: 30 * time.Second} }

func isWrite(req *http.Request) bool {
	return req.Method != http.MethodGet && req.Method != http.MethodHead
}

func statusOf(response *http.Response) int {
	if response == nil {
		return 0
	}
	return response.StatusCode
}

func retryAfter(response *http.Response) time.Duration {
	if response == nil {
		return 0
	}
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}
