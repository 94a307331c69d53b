package api

import (
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
)

// Failover sends to one of several endpoints of the same API, and moves on to the next when that fails.
// It never sends a request twice: whether that is safe is for the runtime above it to say.
type Failover struct {
	Product Product
	// Statuses count as a failure of the endpoint, as any error of the network does.
	Statuses []int

	routes  []route
	current atomic.Int64
}

type route struct {
	base      *url.URL
	transport http.RoundTripper
}

// Add appends an endpoint. Only its scheme and host are used.
func (f *Failover) Add(endpoint string, transport http.RoundTripper) error {
	base, err := f.Product.baseURL(endpoint)
	if err != nil {
		return err
	}
	parsed, err := url.Parse(base)
	f.routes = append(f.routes, route{parsed, transport})
	return err
}

// RoundTrip implements [http.RoundTripper].
func (f *Failover) RoundTrip(req *http.Request) (*http.Response, error) {
	turn := f.current.Load()
	to := f.routes[turn%int64(len(f.routes))]
	out := req.Clone(req.Context())
	out.URL.Scheme, out.URL.Host, out.Host = to.base.Scheme, to.base.Host, to.base.Host
	response, err := to.transport.RoundTrip(out)
	if err != nil || slices.Contains(f.Statuses, response.StatusCode) {
		f.current.CompareAndSwap(turn, turn+1)
	}
	return response, err
}
