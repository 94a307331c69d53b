// Package hetzner simulates the Hetzner Cloud and Storage Box APIs.
//
// A comment beside each rule names its source in square brackets: live (answers
// recorded from the real API), spec (the OpenAPI files), docs (the changelog and
// manuals), sdk (hcloud-go), tests (the vendor's own clients and test suites),
// report (a public bug report) or assumed.
//
// What needs no project lies in the folders below: refuse (errors), validate (single fields),
// label (labels and selectors), dnsrecord (records and zone files) and survey (reading a live
// project). Here are the objects, a file or a few for each kind, and what they share: the
// catalogue (catalog*), twins (load*) and events (observe, facts).
package hetzner

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/survey"
	"github.com/settle/settle/internal/sim/kernel"
)

// Cloud is the simulated API. One project serves the cloud and the Storage Box
// endpoints, and both under every prefix: their paths do not collide.
type Cloud struct {
	prefixes []string
}

// New returns the API, served under the given URL paths.
func New(prefixes ...string) Cloud { return Cloud{prefixes} }

// Name implements [kernel.Cloud].
func (Cloud) Name() string { return survey.Cloud }

// Prefixes implements [kernel.Cloud].
func (h Cloud) Prefixes() []string { return h.prefixes }

// Names implements [kernel.Cloud].
func (Cloud) Names() kernel.Names {
	return kernel.Names{
		Kinds:       nouns,
		ServerTypes: sortedKeys(builtIn.ServerTypes.byName), Images: sortedKeys(builtIn.Images.byName),
		Locations: sortedKeys(builtIn.Locations.byName), Switches: switches,
	}
}

// NewWorld implements [kernel.Cloud].
func (Cloud) NewWorld() kernel.World { return &world{} }

// Refusal implements [kernel.Cloud].
func (Cloud) Refusal(status int, message string) kernel.Response {
	code := "json_error"
	switch status {
	case http.StatusForbidden:
		code = "forbidden" // [spec]
	case http.StatusNotFound:
		code = "not_found" // [spec]
	case http.StatusInternalServerError:
		code = "server_error" // [spec]
	case http.StatusServiceUnavailable:
		code = "unavailable" // [spec]
	}
	return errorResponse(refuse.New(status, code, message))
}

var (
	requestLimit = kernel.Limit{Name: "requests", Size: 3600, PerSecond: 1} // [spec]
	// Action endpoints have a bucket of their own [live], refilled twice as fast [assumed].
	actionLimit = kernel.Limit{Name: "actions", Size: 7200, PerSecond: 2}
)

// call is a world at one moment, with the request being served if there is one.
type call struct {
	*world
	env *kernel.Env
	req *kernel.Request
	// args are the path's variable segments.
	args []string
	// chosenID, if set, is the id of the next new object.
	chosenID int64
	// aimed is the object that the path names, once it has been looked for.
	aimed ref
}

// obj is a JSON object. In a reply, a [renderer] or a list of actions is rendered
// after the work that takes no time has finished.
type obj = map[string]any

type renderer interface{ render(c *call) obj }

// show renders an object, with what a twin keeps of its live answer.
func (c *call) show(item renderer) obj {
	if object, is := item.(interface{ meta() *base }); is {
		return object.meta().Overlay.Apply(item.render(c))
	}
	return item.render(c)
}

type reply struct {
	status int
	body   obj
}

func ok(body obj) (reply, error)      { return reply{http.StatusOK, body}, nil }
func created(body obj) (reply, error) { return reply{http.StatusCreated, body}, nil }
func noContent() (reply, error)       { return reply{status: http.StatusNoContent}, nil }
func failed(err error) (reply, error) { return reply{}, err }

// Advance implements [kernel.World].
func (w *world) Advance(env *kernel.Env) {
	c := &call{world: w, env: env}
	w.Queue.Run(env, c.happen)
}

// Serve implements [kernel.World]. It checks route, token, permission, body and
// object in that order [live].
func (w *world) Serve(env *kernel.Env, req *kernel.Request) kernel.Response {
	handle, args, err := api.find(req.Method, req.Path)
	if err != nil {
		return errorResponse(err)
	}
	if req.Access == kernel.AccessNone {
		return errorResponse(unauthorized(req))
	}
	bucket, limit := &w.RequestBucket, requestLimit
	if strings.Contains(req.Path+"/", "/actions/") {
		bucket, limit = &w.ActionBucket, actionLimit
	}
	level, allowed := bucket.Take(env, limit)
	var response kernel.Response
	switch {
	case !allowed:
		response = errorResponse(refuse.New( // [spec]
			http.StatusTooManyRequests, "rate_limit_exceeded", "limit of requests per hour reached",
		))
	case req.IsWrite() && req.Access == kernel.AccessRead:
		response = errorResponse(refuse.New(http.StatusForbidden, "forbidden", "permission denied")) // [live]
	default:
		response = (&call{world: w, env: env, req: req, args: args}).answer(handle)
	}
	response.Header.Set("X-Correlation-Id", fmt.Sprintf("%016x", env.Rand.Uint64())) // [report]
	response.Header.Set("RateLimit-Limit", strconv.Itoa(level.Size))
	response.Header.Set("RateLimit-Remaining", strconv.Itoa(level.Remaining))
	// The reset is when the bucket is full, not when the next request passes [live].
	response.Header.Set("RateLimit-Reset", strconv.FormatInt((level.Full.UnixMilli()+999)/1000, 10))
	return response
}

func unauthorized(req *kernel.Request) error {
	message := "the token you have provided is invalid"
	if req.Header.Get("Authorization") == "" {
		message = "token is required"
	}
	return refuse.New(http.StatusUnauthorized, "unauthorized", message) // [live]
}

func (c *call) answer(handle handler) kernel.Response {
	if c.req.IsWrite() {
		c.watch()
	}
	result, err := handle(c)
	if err != nil {
		return errorResponse(err)
	}
	if c.req.IsWrite() {
		c.env.Aim(c.aimOf(result))
	}
	c.Advance(c.env) // Quick actions are finished in the answer that makes them [live].
	if result.body == nil {
		return kernel.Response{Status: result.status, Header: http.Header{}}
	}
	for key, value := range result.body {
		switch late := value.(type) {
		case renderer:
			result.body[key] = c.show(late)
		case []*action:
			result.body[key] = renderAll(c, late)
		}
	}
	return jsonResponse(result.status, result.body)
}
