package kernel

import (
	"net/http"
	"net/url"
)

// Cloud is one simulated API.
type Cloud interface {
	// Name is the cloud's key in stored data and in the trace.
	Name() string
	// Prefixes are the URL paths under which the API is served.
	Prefixes() []string
	// NewWorld returns an empty project. Stored data is unmarshalled into one.
	NewWorld() World
	// Names are what [Conditions] can name in this cloud.
	Names() Names
	// Refusal words an error that the kernel raises (400, 403, 404, 413, 500, 503) in the
	// cloud's own format.
	Refusal(status int, message string) Response
}

// World is all that one project holds in one cloud. It survives a round trip
// through encoding/json, its pending effects included, and is used by one
// goroutine at a time. What grows with the project belongs in the collections of package records.
type World interface {
	// Advance runs the effects that are due at env.Now.
	Advance(env *Env)
	// Serve answers one request. Advance has just run. A read changes no item of a collection.
	Serve(env *Env, req *Request) Response
	// View describes the project to people and to checks.
	View(env *Env) View
}

// Access is what a project's token may do.
type Access string

// The levels of access. AccessNone also stands for a request with no token.
const (
	AccessFull Access = "full"
	AccessRead Access = "read"
	AccessNone Access = "none"
)

// Request is an API call whose body has been read.
type Request struct {
	Method string
	// Origin is the scheme and host that the client used.
	Origin string
	// Prefix is the one of [Cloud.Prefixes] that matched, and Path the rest, still escaped.
	Prefix, Path string
	Query        url.Values
	Header       http.Header
	Body         []byte
	Access       Access
}

// IsWrite reports whether the request may change something.
func (r *Request) IsWrite() bool {
	return r.Method != http.MethodGet && r.Method != http.MethodHead && r.Method != http.MethodOptions
}

// Response is a finished answer. It shares no memory with the world.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}
