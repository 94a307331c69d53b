package kernel

import (
	"fmt"
	"io"
	"net/http"
)

// Limits on a request's body.
const (
	MaxBodyBytes = 1 << 20
	MaxBodyDepth = 32
)

// readBody fills req.Body, or returns the refusal of a body beyond the limits.
func readBody(cloud Cloud, r *http.Request, req *Request) *Response {
	if r.Body == nil {
		return nil
	}
	limit := MaxBodyBytes
	_, isStore := cloud.(objectStore)
	if isStore {
		limit = MaxObjectBytes
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, int64(limit)+1))
	switch {
	case err != nil:
		return new(cloud.Refusal(http.StatusBadRequest, "the request body could not be read"))
	case len(body) > limit:
		return new(cloud.Refusal(
			http.StatusRequestEntityTooLarge, fmt.Sprintf("the request body is larger than %d bytes", limit),
		))
	case !isStore && nestsTooDeep(body):
		return new(cloud.Refusal(
			http.StatusBadRequest, fmt.Sprintf("the request body nests deeper than %d levels", MaxBodyDepth),
		))
	}
	req.Body = body
	return nil
}

func nestsTooDeep(body []byte) bool {
	depth, inString := 0, false
	for i := 0; i < len(body); i++ {
		switch c := body[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			if depth++; depth > MaxBodyDepth {
				return true
			}
		case c == '}' || c == ']':
			depth--
		}
	}
	return false
}
