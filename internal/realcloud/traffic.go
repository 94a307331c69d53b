package realcloud

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// exchange is one request of the provider with its answer. The bodies are decoded JSON.
type exchange struct {
	method, path string
	status       int
	sent, answer any
}

// tap is a transport that shows each answered request to observe.
type tap struct {
	target  Target
	next    http.RoundTripper
	observe func(exchange)
}

func (t tap) RoundTrip(request *http.Request) (*http.Response, error) {
	var sent []byte
	if request.Body != nil {
		var err error
		request = request.Clone(request.Context())
		if sent, err = reread(&request.Body); err != nil {
			return nil, err
		}
	}
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	answer, err := reread(&response.Body)
	if err != nil {
		return nil, err
	}
	t.observe(exchange{request.Method, t.target.path(request), response.StatusCode, decode(sent), decode(answer)})
	return response, nil
}

// reread reads a body, and leaves one with the same content in its place.
func reread(body *io.ReadCloser) ([]byte, error) {
	content, err := io.ReadAll(*body)
	_ = (*body).Close() // It was only read.
	if *body = http.NoBody; len(content) > 0 {
		*body = io.NopCloser(bytes.NewReader(content))
	}
	return content, err
}

// decode returns nil for what is not JSON, and keeps numbers exact.
func decode(content []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(content))
	if decoder.UseNumber(); decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

// at follows keys through decoded JSON, to nil if one is missing.
func at(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

func text(value any) string { return fmt.Sprint(value) }

// walk visits each value in decoded JSON, with its key and a place such as ".servers[].name".
// It enters an object or a list only if visit returns true.
func walk(place, key string, value any, visit func(place, key string, value any) bool) {
	if !visit(place, key, value) {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			walk(place+"."+key, key, field, visit)
		}
	case []any:
		for _, item := range value {
			walk(place+"[]", key, item, visit)
		}
	}
}
