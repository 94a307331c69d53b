package converge

import (
	"context"
	"net/http"
)

type readOnlyKey struct{}

// ReadOnly returns a context under which [API.RoundTrip], the way of every request, sends nothing but GET.
func ReadOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, readOnlyKey{}, true)
}

// IsReadOnly reports whether the caller changes nothing, so that what it has read stays good.
func IsReadOnly(ctx context.Context) bool { return ctx.Value(readOnlyKey{}) != nil }

// Fetch sends a request under [ReadOnly], and returns the answer as it came, whatever its status.
func (a *API) Fetch(req *http.Request) (body []byte, status int, err error) {
	response, err := a.RoundTrip(req.WithContext(ReadOnly(req.Context())))
	if err != nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	body, err = drain(response.Body)
	return body, response.StatusCode, err
}
