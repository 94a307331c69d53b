// Package cloud holds the operations on the IONOS Cloud API v6. Each returns once
// its effect is visible, whatever the API did on the way. It knows no Terraform.
//
// The API is uniform, so objects are addressed by their URL path and carry their
// properties as plain JSON.
package cloud

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/settle/settle/internal/converge"
)

const (
	basePath        = "/cloudapi/v6"
	defaultEndpoint = "https://api.ionos.com"
)

// Settings say how to reach one contract through one endpoint.
type Settings struct {
	// Name tells the endpoint from others of the same account, in work left for the next run.
	Name string
	// Endpoint may lack the scheme and the API's path. Empty means the real API.
	Endpoint                  string
	Token, Username, Password string
	ContractNumber            string
	Version                   string
	Transport                 http.RoundTripper
}

// Client is one contract at one endpoint.
type Client struct {
	settings Settings
	base     string
	api      *converge.API
	poller   *converge.Poller[string, status]
	// claims holds the requests and Kubernetes objects that this process knows to be its own.
	claims converge.Claims
	// accepted holds when each request of this process was accepted, and born which request last made each path.
	accepted, born sync.Map
	// worked holds when a request of this process was last done in each queue.
	worked converge.Memo[string, time.Time]
	// readers holds a reader for each collection, and misses what those of one kind have missed between them.
	readers, misses sync.Map
	catalogues      converge.Memo[string, []Entity]
	// resumed is set once work of an earlier run has ended, which outdates kept reads.
	resumed atomic.Bool
	// statusFailed is set once the status of a request could not be read.
	statusFailed atomic.Bool
	// uses holds the uses of each reserved address, as last read.
	uses converge.Memo[string, []Props]
}

func baseURL(endpoint string) (string, error) {
	base := strings.TrimRight(cmp.Or(endpoint, defaultEndpoint), "/")
	if !strings.Contains(base, "://") {
		base = "https://" + base
	}
	if !converge.ValidEndpoint(base) {
		return "", fmt.Errorf("the endpoint must be a URL such as %s%s, with no user and no query", defaultEndpoint, basePath)
	}
	return strings.TrimSuffix(base, basePath) + basePath, nil
}

// New returns a client. It sends no request.
func New(s Settings) (*Client, error) {
	base, err := baseURL(s.Endpoint)
	if err != nil {
		return nil, err
	}
	if s.Transport == nil {
		s.Transport = converge.NewTransport()
	}
	c := &Client{settings: s, base: base}
	c.api = converge.New(c.dialect(), s.Transport)
	c.poller = converge.NewPoller(c.api, converge.Work[string, status]{Fetch: c.fetchStatuses, Ended: status.ended})
	return c, nil
}

// Username is the user whom the settings name, if they do.
func (c *Client) Username() string { return c.settings.Username }

// request is one call to the API.
type request struct {
	method, path string
	query        url.Values
	body         any
	// marker goes into the user agent, by which the request log can prove a write ours.
	marker string
}

// call sends a request, and decodes a success into the given value if there is one.
func (c *Client) call(ctx context.Context, r request, into any) (http.Header, error) {
	req, err := c.prepare(ctx, r)
	if err != nil {
		return nil, err
	}
	response, err := c.api.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return nil, err
	case response.StatusCode >= http.StatusMultipleChoices:
		return nil, newRefusal(r.method+" "+r.path, response.StatusCode, body)
	case into == nil || len(bytes.TrimSpace(body)) == 0 && r.method != http.MethodGet:
		return response.Header, nil
	}
	if raw, wanted := into.(*[]byte); wanted {
		*raw = body
	} else if json.Unmarshal(body, into) != nil {
		return nil, fmt.Errorf("the answer to %s %s is not the API's JSON: check the provider's endpoint", r.method, r.path)
	}
	return response.Header, nil
}

func (c *Client) prepare(ctx context.Context, r request) (*http.Request, error) {
	var content []byte
	if r.body != nil {
		var err error
		if content, err = json.Marshal(r.body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, r.method, c.base+r.path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	req.URL.RawQuery = strings.ReplaceAll(r.query.Encode(), "+", "%20")
	req.Header.Set("Accept", "application/json")
	req.Header.Set("User-Agent", strings.TrimSpace("settle/"+c.settings.Version+" "+r.marker))
	if r.method != http.MethodGet {
		req.Header.Set("Content-Type", "application/json")
	}
	if c.settings.ContractNumber != "" {
		req.Header.Set("X-Contract-Number", c.settings.ContractNumber)
	}
	if c.settings.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.settings.Token)
	} else {
		req.SetBasicAuth(c.settings.Username, c.settings.Password)
	}
	return req, nil
}

// Join adds ids to a path. Whatever they hold, each stays one segment.
func Join(path string, ids ...string) string {
	for _, id := range ids {
		if strings.Trim(id, ".") == "" {
			id = "no-id" + id
		}
		path += "/" + url.PathEscape(id)
	}
	return path
}

// parent is the path with its last segment cut off.
func parent(path string) string { return path[:max(strings.LastIndex(path, "/"), 0)] }

func lastSegment(path string) string { return path[strings.LastIndex(path, "/")+1:] }

// DatacenterOf is the path of the data center that a path lies in, or "".
func DatacenterOf(path string) string {
	if parts := strings.SplitN(path, "/", 4); len(parts) > 2 && parts[1] == "datacenters" {
		return strings.Join(parts[:3], "/")
	}
	return ""
}
