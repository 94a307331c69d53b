package hetzner

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

type handler func(c *call) (reply, error)

type endpoint struct {
	method string
	// segments are those of the path; "*" stands for any one.
	segments []string
	handle   handler
}

// router holds the endpoints by their first segment. The first match wins.
type router map[string][]endpoint

var api = newRouter()

func newRouter() router {
	r := router{}
	for _, add := range []func(router){
		actionRoutes, catalogRoutes, imageRoutes, sshKeyRoutes, serverRoutes, serverPowerRoutes, serverActionRoutes,
		serverNetworkRoutes, primaryIPRoutes, floatingIPRoutes, networkRoutes, firewallRoutes, volumeRoutes,
		placementGroupRoutes, balancerRoutes, certificateRoutes, zoneRoutes, rrsetRoutes, storageBoxRoutes,
		storageBoxPartRoutes,
	} {
		add(r)
	}
	return r
}

func (r router) on(method, path string, handle handler) {
	segments := strings.Split(path, "/")
	r[segments[0]] = append(r[segments[0]], endpoint{method, segments, handle})
}

func (r router) find(method, path string) (handler, []string, error) {
	segments := strings.Split(strings.Trim(path, "/"), "/")
	var allowed []string
	for _, e := range r[segments[0]] {
		args, matches := e.match(segments)
		if matches && e.method == method {
			return e.handle, args, nil
		}
		if matches && !slices.Contains(allowed, e.method) {
			allowed = append(allowed, e.method)
		}
	}
	if allowed == nil {
		return nil, nil, errNoRoute
	}
	err := refuse.New(http.StatusMethodNotAllowed, "method_not_allowed", "method not allowed") // [live]
	err.Allow = strings.Join(allowed, ", ")
	return nil, nil, err
}

var errNoRoute = refuse.NotFound("api route not found") // [live]

func (e endpoint) match(segments []string) (args []string, matches bool) {
	if len(segments) != len(e.segments) {
		return nil, false
	}
	for i, want := range e.segments {
		if want == "*" {
			arg, _ := url.PathUnescape(segments[i]) // The kernel's path is validly escaped.
			args = append(args, arg)
		} else if want != segments[i] {
			return nil, false
		}
	}
	return args, true
}

// validator is a request body that can be judged without looking anything up.
type validator interface{ validate() error }

// withBody decodes and validates the request's body. Unknown fields are ignored [live].
func withBody[B any](handle func(*call, B) (reply, error)) handler {
	return func(c *call) (reply, error) {
		var body B
		if len(bytes.TrimSpace(c.req.Body)) > 0 {
			if err := json.Unmarshal(c.req.Body, &body); err != nil {
				return failed(c.badJSON(err))
			}
		}
		if v, is := any(body).(validator); is {
			if err := v.validate(); err != nil {
				return failed(err)
			}
		}
		return handle(c, body)
	}
}

// badJSON is a 422 on SSH keys, servers and volumes, and a 400 elsewhere [live].
func (c *call) badJSON(err error) error {
	if refusal, is := errors.AsType[*refuse.Error](err); is {
		return refusal
	}
	message := "failed to parse json"
	if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is && mistyped.Field != "" {
		message += ": wrong type in field '" + mistyped.Field + "'"
	}
	collection, _, _ := strings.Cut(strings.TrimPrefix(c.req.Path, "/"), "/")
	if slices.Contains([]string{"ssh_keys", "servers", "volumes"}, collection) {
		return refuse.Unprocessable("json_error", message)
	}
	return refuse.New(http.StatusBadRequest, "json_error", message)
}

// finder returns the object that a request's path names.
type finder[T any] func(c *call) (T, error)

// onObject serves a request with a body on the object that the path names.
func onObject[T, B any](find finder[T], handle func(*call, T, B) (reply, error)) handler {
	return withBody(func(c *call, body B) (reply, error) {
		item, err := find(c)
		if err != nil {
			return failed(err)
		}
		return handle(c, item, body)
	})
}
