package kernel

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Breakage is how a route of [Conditions.Broken] answers.
type Breakage string

// Garbage is a 200 whose body does not parse.
const Garbage Breakage = "garbage"

// Breakages are all the ways to break a route. A 504 is a gateway's page, and the
// other statuses are in the cloud's own format.
var Breakages = []Breakage{"403", "404", "500", "504", Garbage}

func (b Breakage) response(cloud Cloud) Response {
	status, _ := strconv.Atoi(string(b)) // Garbage has none.
	switch {
	case b == Garbage:
		header := http.Header{"Content-Type": {"application/json"}}
		return Response{Status: http.StatusOK, Header: header, Body: []byte(`{"it`)}
	case status == http.StatusGatewayTimeout:
		return page(status)
	default:
		return cloud.Refusal(status, http.StatusText(status))
	}
}

// breakage is how the conditions break a request, or "".
func (c Conditions) breakage(req *Request) Breakage {
	if req.Method != http.MethodGet {
		return ""
	}
	for _, route := range slices.Sorted(maps.Keys(c.Broken)) {
		if matchesRoute(route, req) {
			return c.Broken[route]
		}
	}
	return ""
}

func matchesRoute(route string, req *Request) bool {
	pattern, query, hasQuery := strings.Cut(route, "?")
	if matched, _ := path.Match(pattern, req.Prefix+req.Path); !matched { // checkBroken has seen the pattern.
		return false
	}
	parameters, _ := url.ParseQuery(query) // What does not parse names no parameter.
	return !hasQuery || slices.Equal(slices.Sorted(maps.Keys(parameters)), slices.Sorted(maps.Keys(req.Query)))
}

func (s *Sim) checkBroken(broken map[string]Breakage) error {
	for _, route := range slices.Sorted(maps.Keys(broken)) {
		pattern, _, _ := strings.Cut(route, "?")
		under := func(prefix string) bool { return strings.HasPrefix(pattern, prefix+"/") }
		if _, err := path.Match(pattern, ""); err != nil || !slices.ContainsFunc(s.Prefixes(), under) {
			return fmt.Errorf("the route %q is not valid: give a path under one of the APIs, such as %s, "+
				"with * for an id", route, s.Prefixes()[0])
		}
		if !slices.Contains(Breakages, broken[route]) {
			return fmt.Errorf("a route cannot break with %q: use one of %q", broken[route], Breakages)
		}
	}
	return nil
}
