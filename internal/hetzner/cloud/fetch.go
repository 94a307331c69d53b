package cloud

import (
	"context"
	"net/http"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud"
)

// Fetch returns the API's own answer to a GET, from whichever of the two APIs serves the path.
func (c *Client) Fetch(ctx context.Context, path string) (body []byte, status int, err error) {
	request, err := c.sdkFor(path).NewRequest(ctx, http.MethodGet, path, nil)
	if err != nil {
		return nil, 0, err
	}
	return c.api.Fetch(request)
}

func (c *Client) sdkFor(path string) *hcloud.Client {
	if strings.HasPrefix(path, storagePaths) {
		return c.storage
	}
	return c.cloud
}
