package storage

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/settle/settle/internal/converge"
)

// At splits a URL on the real cloud into a region and the rest.
func At(address string) (region, path string, found bool) {
	for _, region := range Regions {
		if path, found := strings.CutPrefix(address, "https://"+Host(region)+"/"); found {
			return region, path, true
		}
	}
	return "", "", false
}

// Fetch returns a region's own answer to a GET. The path is escaped, and may carry a query.
// It never downloads an object: for one, it returns the headers, as JSON.
func (c *Client) Fetch(ctx context.Context, region, path string) (body []byte, status int, err error) {
	r, err := c.in(ctx, region)
	if err != nil {
		return nil, 0, err
	}
	if !strings.Contains(path, "/") || strings.Contains(path, "?") {
		body, _, status, err = c.fetch(ctx, r, path, "")
		return body, status, err
	}
	body, header, status, err := c.fetch(ctx, r, path, firstByte)
	if status == http.StatusRequestedRangeNotSatisfiable { // It is empty.
		body, header, status, err = c.fetch(ctx, r, path, "")
	}
	if err != nil || status >= http.StatusMultipleChoices {
		return body, status, err
	}
	body, err = json.Marshal(header)
	return body, http.StatusOK, err
}

func (c *Client) fetch(ctx context.Context, r *region, path, span string) ([]byte, http.Header, int, error) {
	req, err := http.NewRequestWithContext(converge.ReadOnly(ctx), http.MethodGet, r.endpoint+"/"+path, nil)
	if err != nil {
		return nil, nil, 0, err
	}
	nothing := fmt.Sprintf("%x", sha256.Sum256(nil))
	req.Header = http.Header{
		"X-Amz-Content-Sha256": {nothing}, "User-Agent": {c.userAgent()}, "Accept-Encoding": {"identity"},
	}
	if span != "" {
		req.Header.Set("Range", span)
	}
	credentials, _ := c.credentials(ctx) // They are at hand.
	signer := v4.NewSigner(func(options *v4.SignerOptions) { options.DisableURIPathEscaping = true })
	if err := signer.SignHTTP(ctx, credentials, req, nothing, "s3", r.name, time.Now()); err != nil {
		return nil, nil, 0, err
	}
	response, err := r.runtime.RoundTrip(req)
	if err != nil {
		return nil, nil, 0, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return body, response.Header, response.StatusCode, err
}
