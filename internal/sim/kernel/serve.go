package kernel

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// One answer takes about 100 ms at speed 1.
const (
	leastLatency = 70 * time.Millisecond
	mostLatency  = 130 * time.Millisecond
)

// outcome is what the client gets for one request, and when.
type outcome struct {
	Response
	latency   time.Duration
	closeConn bool
}

// Prefixes lists the URL paths of all clouds.
func (s *Sim) Prefixes() []string {
	var prefixes []string
	for _, cloud := range s.clouds {
		prefixes = append(prefixes, cloud.Prefixes()...)
	}
	return prefixes
}

// Serves reports whether a request is for one of the clouds.
func (s *Sim) Serves(r *http.Request) bool {
	cloud, _ := s.route(r)
	return cloud != nil
}

func (s *Sim) handle(r *http.Request) outcome {
	cloud, req := s.route(r)
	if cloud == nil {
		return outcome{Response: page(http.StatusNotFound)}
	}
	refusal := readBody(cloud, r, req)
	result := s.dispatch(cloud, req, credential(r.Header), refusal)
	// A read waits too: work that is done again after a kill could pick other ids than it showed.
	if err := s.save(); err != nil {
		result.Response = cloud.Refusal(http.StatusInternalServerError, err.Error())
	}
	if result.Header == nil {
		result.Header = http.Header{}
	}
	result.Header.Set("Date", s.Now().Format(http.TimeFormat))
	return result
}

func (s *Sim) route(r *http.Request) (Cloud, *Request) {
	whole, scheme := r.URL.EscapedPath(), "http://"
	if r.TLS != nil {
		scheme = "https://"
	}
	for _, cloud := range s.clouds {
		for _, prefix := range cloud.Prefixes() {
			path, found := strings.CutPrefix(whole, prefix)
			if found && (path == "" || path[0] == '/') {
				return under(cloud, prefix), &Request{
					Method: r.Method, Origin: scheme + r.Host, Prefix: prefix, Path: path,
					Query: r.URL.Query(), Header: r.Header,
				}
			}
		}
	}
	return nil, nil
}

// credential is the bearer token, the encoded user and password, or the access key.
func credential(header http.Header) string {
	scheme, value, _ := strings.Cut(strings.TrimSpace(header.Get("Authorization")), " ")
	if !strings.EqualFold(scheme, "Bearer") && !strings.EqualFold(scheme, "Basic") {
		return SignatureOf(header).AccessKey
	}
	return strings.TrimSpace(value)
}

func (s *Sim) dispatch(cloud Cloud, req *Request, token string, refusal *Response) outcome {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := s.projectOf(cloud, token)
	p := s.project(id)
	req.Access = p.access
	if token == "" {
		req.Access = AccessNone
		defer s.kept.Projects.Delete(id)
	}
	env := s.env(p)
	wire := s.pickFault(env, req)
	result := outcome{latency: env.Draw(leastLatency, mostLatency)}
	breakage := s.kept.Conditions.breakage(req)
	switch {
	case refusal != nil:
		result.Response = *refusal
	case wire == RefuseJSON:
		result.Response = cloud.Refusal(http.StatusServiceUnavailable, "the service is currently not available")
	case wire == RefuseHTML:
		result.Response = page(http.StatusBadGateway)
	case breakage != "":
		result.Response, env.fired = breakage.response(cloud), append(env.fired, Broken)
	default:
		result.Response = newVariant(cloud, &s.options).serve(env, req, func() Response {
			return s.serve(cloud, p, env, req)
		})
	}
	if req.IsWrite() || env.happened {
		s.changes++
	}
	s.trace.add(Entry{
		Time: env.Now, Project: id, Cloud: cloud.Name(), Method: req.Method,
		Path: req.Prefix + req.Path, Query: req.Query.Encode(), Status: result.Status, Faults: env.fired,
	})
	if wire == LoseAnswer {
		result.Response = page(http.StatusGatewayTimeout)
	}
	result.closeConn = wire == LoseConn
	return result
}

// pickFault returns the fault on the wire, and leaves an injected fault of the
// cloud's own for [Env.Strikes].
func (s *Sim) pickFault(env *Env, req *Request) Fault {
	fault := NoFault
	if s.options.Inject != nil {
		fault = s.options.Inject(req)
	}
	if fault == Fail || fault == Lag || fault == Stall {
		env.injected = fault
		return NoFault
	}
	if fault == NoFault {
		fault = s.options.Faults.onTheWire(env.faultRand, req.IsWrite())
	}
	if fault != NoFault {
		env.fired = append(env.fired, fault)
	}
	return fault
}

func (s *Sim) serve(cloud Cloud, p *project, env *Env, req *Request) (response Response) {
	defer func() {
		if bug := recover(); bug != nil {
			response = cloud.Refusal(
				http.StatusInternalServerError, fmt.Sprintf("this is a bug in the simulator: %v", bug),
			)
		}
	}()
	world := p.Worlds.Get(cloud.Name())
	if world == nil {
		world = cloud.NewWorld()
		p.Worlds.Set(cloud.Name(), world)
	}
	s.watch(p, cloud.Name(), env)
	world.Advance(env)
	if !req.IsWrite() {
		s.journal.Reading(func() { response = world.Serve(env, req) })
		return response
	}
	env.cause = &Cause{Request: s.trace.count + 1, Time: env.Now, Method: req.Method, Path: clip(req.Prefix + req.Path)}
	defer env.Observe()
	return world.Serve(env, req)
}

// page is an error as a gateway in front of the API would send it.
func page(status int) Response {
	title := fmt.Sprintf("%d %s", status, http.StatusText(status))
	return Response{
		Status: status,
		Header: http.Header{"Content-Type": {"text/html"}},
		Body:   []byte("<html><head><title>" + title + "</title></head><body><h1>" + title + "</h1></body></html>\n"),
	}
}
