// Package api is what all of IONOS's APIs share: credentials on the wire, failover between endpoints,
// errors, rate limits, and waiting on metadata.state. It knows no product's objects, and no Terraform.
package api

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
	"time"

	"github.com/settle/settle/internal/converge"
)

// Product is one of IONOS's APIs.
type Product struct {
	// Name stands in messages, and ConfigName in the IONOS config file.
	Name, ConfigName string
	// DefaultEndpoint is the real API's host, and BasePath what every path there starts with.
	DefaultEndpoint, BasePath string
}

func (p Product) baseURL(endpoint string) (string, error) {
	base := strings.TrimRight(cmp.Or(endpoint, p.DefaultEndpoint), "/")
	if !strings.Contains(base, "://") {
		base = "https://" + base
	}
	if !converge.ValidEndpoint(base) {
		return "", fmt.Errorf("the endpoint must be a URL such as %s%s, with no user and no query",
			p.DefaultEndpoint, p.BasePath)
	}
	return strings.TrimSuffix(base, p.BasePath) + p.BasePath, nil
}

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

// Conn sends one contract's requests to one endpoint of a product.
type Conn struct {
	// Runtime retries, paces, locks and waits for it.
	Runtime *converge.API

	settings Settings
	base     string
}

// Connect returns a connection, and sends no request.
// LastWork is the product's [converge.Dialect.LastWork].
func Connect(p Product, s Settings, lastWork func(context.Context, []string) time.Time) (*Conn, error) {
	base, err := p.baseURL(s.Endpoint)
	if err != nil {
		return nil, err
	}
	if s.Transport == nil {
		s.Transport = converge.NewTransport()
	}
	dialect := converge.Dialect{Name: p.Name, Classify: classify, Bucket: bucket, Budget: budget, LastWork: lastWork}
	return &Conn{Runtime: converge.New(dialect, s.Transport), settings: s, base: base}, nil
}

// Name is the endpoint's [Settings.Name].
func (c *Conn) Name() string { return c.settings.Name }

// Base is the URL that paths are added to.
func (c *Conn) Base() string { return c.base }

// Username is the user whom the settings name, if they do.
func (c *Conn) Username() string { return c.settings.Username }

// Request is one call to the API.
type Request struct {
	Method, Path string
	Query        url.Values
	Body         any
	// Marker goes into the user agent, by which a request log can prove a write ours.
	Marker string
}

// Call sends a request, and decodes a success into the given value if there is one.
func (c *Conn) Call(ctx context.Context, r Request, into any) (http.Header, error) {
	req, err := c.prepare(ctx, r)
	if err != nil {
		return nil, err
	}
	response, err := c.Runtime.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return nil, err
	case response.StatusCode >= http.StatusMultipleChoices:
		return nil, newRefusal(r.Method+" "+r.Path, response.StatusCode, body)
	case into == nil || len(bytes.TrimSpace(body)) == 0 && r.Method != http.MethodGet:
		return response.Header, nil
	}
	if raw, wanted := into.(*[]byte); wanted {
		*raw = body
	} else if json.Unmarshal(body, into) != nil {
		return nil, fmt.Errorf("the answer to %s %s is not the API's JSON: check the provider's endpoint",
			r.Method, r.Path)
	}
	return response.Header, nil
}

func (c *Conn) prepare(ctx context.Context, r Request) (*http.Request, error) {
	var content []byte
	if r.Body != nil {
		var err error
		if content, err = json.Marshal(r.Body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, r.Method, c.base+r.Path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	req.URL.RawQuery = strings.ReplaceAll(r.Query.Encode(), "+", "%20")
	req.Header.Set("Accept", "application/json")
	req.Header.Set("User-Agent", strings.TrimSpace("settle/"+c.settings.Version+" "+r.Marker))
	if r.Method != http.MethodGet {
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
