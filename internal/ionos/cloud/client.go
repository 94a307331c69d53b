// Package cloud holds the operations on the IONOS Cloud API v6. Each returns once
// its effect is visible, whatever the API did on the way. It knows no Terraform.
//
// The API is uniform, so objects are addressed by their URL path and carry their
// properties as plain JSON. What is here is v6's own: the request queue, depth and
// entities. Package api has what it shares with IONOS's other APIs.
package cloud

import (
	"context"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
)

const basePath = "/cloudapi/v6"

// Product says where the Cloud API v6 is.
var Product = api.Product{
	Name:            "IONOS Cloud API",
	ConfigName:      "cloud",
	DefaultEndpoint: "https://api.ionos.com",
	BasePath:        basePath,
}

// Client is one contract at one endpoint.
type Client struct {
	conn    *api.Conn
	runtime *converge.API
	poller  *converge.Poller[string, status]
	// claims holds the requests and Kubernetes objects that this process knows to be its own.
	claims converge.Claims
	// accepted holds when each request of this process was accepted, and born which request last made each path.
	accepted, born sync.Map
	// worked holds when a request of this process was last done in each queue.
	worked converge.Memo[string, time.Time]
	// readers holds a reader for each collection, and misses what those of one kind have missed between them.
	readers, misses sync.Map
	// trees holds a reader for each data center, and crowds one for each collection.
	trees, crowds sync.Map
	treeMisses    atomic.Int64
	catalogues    converge.Memo[string, []Entity]
	// locations holds where each data center is, which never changes.
	locations converge.Memo[string, string]
	// surveys holds the lists of [Client.Survey], and surveyed what was in them, by path.
	surveys  converge.Memo[Ref, []Entity]
	surveyed converge.Memo[string, surveyed]
	// resumed is set once work of an earlier run has ended, which outdates kept reads.
	resumed atomic.Bool
	// statusFailed is set once the status of a request could not be read.
	statusFailed atomic.Bool
	// uses holds the uses of each reserved address, as last read.
	uses converge.Memo[string, []Props]
}

// New returns a client. It sends no request.
func New(s api.Settings) (*Client, error) {
	c := &Client{}
	conn, err := api.Connect(Product, s, c.lastWork)
	if err != nil {
		return nil, err
	}
	c.conn, c.runtime = conn, conn.Runtime
	c.poller = converge.NewPoller(c.runtime, converge.Work[string, status]{Fetch: c.fetchStatuses, Ended: status.ended})
	return c, nil
}

// Username is the user whom the settings name, if they do.
func (c *Client) Username() string { return c.conn.Username() }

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

// Fetch returns the API's own answer to a GET.
func (c *Client) Fetch(ctx context.Context, path string) (body []byte, status int, err error) {
	return c.conn.Fetch(ctx, path)
}
