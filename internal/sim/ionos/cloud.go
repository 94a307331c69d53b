// Package ionos simulates the IONOS Cloud API v6.
//
// The API is uniform, so one engine serves it: a tree of entities with
// properties, and a queue of requests for each data center. A table of kinds
// gives each noun its fields, its rules and its side effects.
//
// Each rule names its source in square brackets: live (a recorded answer), spec
// (the OpenAPI file), docs, sdk, tests (the official provider and its tests),
// report (a public bug report or another client) or assumed.
package ionos

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"

	"github.com/settle/settle/internal/sim/kernel"
)

// Prefix is the URL path of the API.
const Prefix = "/cloudapi/v6"

// Cloud is the simulated API.
type Cloud struct{}

// Name implements [kernel.Cloud].
func (Cloud) Name() string { return "ionos" }

// Prefixes implements [kernel.Cloud].
func (Cloud) Prefixes() []string { return []string{Prefix} }

// NewWorld implements [kernel.Cloud].
func (Cloud) NewWorld() kernel.World {
	return &world{
		Entities: map[string]*entity{}, Members: map[string][]string{}, Ghosts: map[string]*entity{},
		Requests: map[string]*request{}, Lines: map[string][]string{},
	}
}

// Refusal implements [kernel.Cloud].
func (Cloud) Refusal(status int, message string) kernel.Response {
	return (&refusal{status, strconv.Itoa(status), message}).response()
}

// refusal is an error of the API. A nil one means consent.
type refusal struct {
	status        int
	code, message string
}

// The shape of errors. [spec]
func (r *refusal) response() kernel.Response {
	return answer(r.status, object{
		"httpStatus": r.status,
		"messages":   []any{object{"errorCode": r.code, "message": r.message}},
	})
}

var (
	errNotFound     = &refusal{http.StatusNotFound, "309", "Resource does not exist"}  // [live]
	errUnauthorized = &refusal{http.StatusUnauthorized, "315", "Unauthorized"}         // [live]
	errForbidden    = &refusal{http.StatusForbidden, "316", "Access Denied"}           // [assumed]
	errRateLimit    = &refusal{http.StatusTooManyRequests, "429", "Too Many Requests"} // [assumed]
)

// invalid refuses one property, with code 100 and its path. [live]
func invalid(property, format string, args ...any) *refusal {
	return &refusal{http.StatusUnprocessableEntity, "100", "[(root).properties." + property + "] " + fmt.Sprintf(format, args...)}
}

// refused is the backend's objection, with code 200 whatever the cause. [live]
func refused(format string, args ...any) *refusal {
	return &refusal{http.StatusUnprocessableEntity, "200", "[VDC-5-1] " + fmt.Sprintf(format, args...)}
}

func notModelled(req *kernel.Request) *refusal {
	return &refusal{http.StatusNotImplemented, "501", fmt.Sprintf("The simulator does not model %s %s%s", req.Method, Prefix, req.Path)}
}

func answer(status int, body any) kernel.Response {
	response := kernel.Response{Status: status, Header: http.Header{}}
	if body != nil {
		response.Header.Set("Content-Type", "application/json")
		response.Body, _ = json.Marshal(body) // Bodies hold JSON types only.
	}
	return response
}
