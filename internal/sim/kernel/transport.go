package kernel

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"time"
)

// ServeHTTP serves the clouds' APIs.
func (s *Sim) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	result := s.handle(r)
	if pause(r.Context(), result.latency) != nil {
		return
	}
	if result.closeConn {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), result.Header)
	w.WriteHeader(result.Status)
	_, _ = w.Write(result.Body) // A client that left is not the simulator's problem.
}

// RoundTrip serves the clouds' APIs with no socket, so that a test can run under
// testing/synctest.
func (s *Sim) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer func() { _ = r.Body.Close() }()
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	served := *r
	if served.Host == "" {
		served.Host = r.URL.Host
	}
	result := s.handle(&served)
	if err := pause(r.Context(), result.latency); err != nil {
		return nil, err
	}
	if result.closeConn {
		return nil, io.ErrUnexpectedEOF
	}
	return &http.Response{
		Status:     fmt.Sprintf("%d %s", result.Status, http.StatusText(result.Status)),
		StatusCode: result.Status,
		Proto:      "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header:        result.Header,
		Body:          io.NopCloser(bytes.NewReader(result.Body)),
		ContentLength: int64(len(result.Body)),
		Request:       r,
	}, nil
}

func pause(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
