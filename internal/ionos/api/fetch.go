package api

import (
	"context"
	"net/http"
	"strings"
)

// Fetch returns the API's own answer to a GET. The path may carry a query.
func (c *Conn) Fetch(ctx context.Context, path string) (body []byte, status int, err error) {
	path, query, _ := strings.Cut(path, "?")
	req, err := c.prepare(ctx, Request{Method: http.MethodGet, Path: path})
	if err != nil {
		return nil, 0, err
	}
	req.URL.RawQuery = query
	return c.Runtime.Fetch(req)
}
