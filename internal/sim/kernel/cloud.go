package kernel

import (
	"net/http"
	"net/url"
	"time"
)

// Cloud is one simulated API.
type Cloud interface {
	// Name is the cloud's key in stored data and in the trace.
	Name() string
	// Prefixes are the URL paths under which the API is served.
	Prefixes() []string
	// NewWorld returns an empty project. Stored data is unmarshalled into one.
	NewWorld() World
	// Refusal words an error that the kernel raises (400, 413, 500, 503) in the
	// cloud's own format.
	Refusal(status int, message string) Response
}

// World is all that one project holds in one cloud. It survives a round trip
// through encoding/json, its pending effects included, and is used by one
// goroutine at a time.
type World interface {
	// Advance runs the effects that are due at env.Now.
	Advance(env *Env)
	// Serve answers one request. Advance has just run.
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

// View is a project's contents in terms common to all clouds. It holds no secret.
type View struct {
	// Objects are what the project's owner made and would pay for; no catalogue entries.
	Objects []Object `json:"objects"`
	// Jobs are the unfinished and the most recent actions or requests, oldest first.
	Jobs    []Job   `json:"jobs"`
	Buckets []Level `json:"buckets"`
}

// Object is one thing in a cloud.
type Object struct {
	// Kind is the API's noun in snake case, such as "server" or "primary_ip".
	Kind string `json:"kind"`
	// ID is unique within the kind.
	ID     string            `json:"id"`
	Name   string            `json:"name"`
	Status string            `json:"status,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	// Settings are what a client chose. They leave out ids, times and whatever
	// the cloud picked, so two runs of one configuration have equal settings.
	Settings map[string]string `json:"settings,omitempty"`
	// Addresses are the object's IP addresses or ranges.
	Addresses []string `json:"addresses,omitempty"`
	// Parent contains the object: a subnet's network, a LAN's data center.
	Parent *Ref `json:"parent,omitempty"`
	// Links are what it is attached or assigned to.
	Links []Ref `json:"links,omitempty"`
}

// Ref points to an [Object].
type Ref struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
}

// Job is a Hetzner action or an IONOS request.
type Job struct {
	ID      string `json:"id"`
	Command string `json:"command"`
	Target  Ref    `json:"target"`
	// Status is "queued", "running", "done" or "failed".
	Status   string    `json:"status"`
	Accepted time.Time `json:"accepted"`
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
}

// Conditions are the circumstances that a test can set for all projects.
type Conditions struct {
	// Quotas caps the objects of a kind in each project, by [Object.Kind].
	Quotas map[string]int `json:"quotas,omitempty"`
	// OutOfStock lists server types, everywhere ("cx23") or in one place ("cx23@fsn1").
	OutOfStock []string `json:"out_of_stock,omitempty"`
	// Offered lists retired server types and images that can be ordered again.
	Offered []string `json:"offered,omitempty"`
	// Stalled lists the data centers, by id or name, whose queues stand still.
	Stalled []string `json:"stalled,omitempty"`
	// Switches sets single strict behaviours, whatever [Options.Strict] says.
	Switches map[string]bool `json:"switches,omitempty"`
}
