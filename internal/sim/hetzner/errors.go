package hetzner

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/kernel"
)

func notModelled(c *call) (reply, error) {
	return failed(refuse.New(http.StatusNotImplemented, "not_implemented",
		fmt.Sprintf("Settle's simulator does not model %s %s", c.req.Method, c.req.Path)))
}

// errGone ends an action whose object was deleted meanwhile [live].
var errGone = refuse.New(http.StatusConflict, "aborted", "")

func jsonResponse(status int, body obj) kernel.Response {
	return kernel.Response{
		Status: status, Header: http.Header{"Content-Type": {"application/json"}},
		Body: []byte(kernel.JSON(body) + "\n"),
	}
}

func errorResponse(err error) kernel.Response {
	var e *refuse.Error
	if !errors.As(err, &e) {
		panic(err)
	}
	if e.Code == "" {
		return kernel.Response{
			Status: e.Status, Header: http.Header{"Content-Type": {"text/plain; charset=utf-8"}},
			Body: []byte(e.Message),
		}
	}
	response := jsonResponse(e.Status, obj{"error": obj{"code": e.Code, "message": e.Message, "details": e.Details}})
	if e.Allow != "" {
		response.Header.Set("Allow", e.Allow)
	}
	return response
}
