package standin

import (
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

const (
	hetznerAPI = "https://api.hetzner.cloud/v1"
	// largestKnown bounds what is read in place of making it up.
	largestKnown = 16 << 20
)

// known returns the results of the few data sources that can be answered truly with nothing real touched.
func known(ctx context.Context, typeName string, config cty.Value) map[string]givenValue {
	var texts map[string]string
	switch typeName {
	case "local_file", "local_sensitive_file":
		if content, found := readFile(textOf(config, "filename")); found {
			texts = map[string]string{
				"content":        string(content),
				"content_base64": base64.StdEncoding.EncodeToString(content),
			}
		}
	case "http":
		if body, found := askSimulator(ctx, textOf(config, "url")); found {
			texts = map[string]string{"response_body": body, "body": body}
		}
	}
	values := map[string]givenValue{}
	for name, text := range texts {
		values[name] = givenValue{Value: cty.StringVal(text), whole: true}
	}
	return values
}

// readFile does no more than the function file() would.
func readFile(path string) (content []byte, found bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestKnown {
		return nil, false
	}
	content, err := os.ReadFile(path)
	return content, err == nil
}

// askSimulator answers a lookup in Hetzner's API, such as of its prices, from the simulator.
func askSimulator(ctx context.Context, url string) (body string, found bool) {
	path, isHetzner := strings.CutPrefix(url, hetznerAPI+"/")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, os.Getenv("HCLOUD_ENDPOINT")+"/"+path, nil)
	if !isHetzner || err != nil {
		return "", false
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("HCLOUD_TOKEN"))
	// Under faults an answer may be refused, and the next plan must not see another value for that.
	const attempts = 8
	for range attempts {
		response, err := new(http.Transport).RoundTrip(request)
		if err != nil {
			continue
		}
		content, err := io.ReadAll(io.LimitReader(response.Body, largestKnown))
		if response.Body.Close(); err == nil && response.StatusCode == http.StatusOK {
			return string(content), true
		}
	}
	return "", false
}
