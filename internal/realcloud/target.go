// Package realcloud runs the samples' lifecycle tests on a real project, and reports
// where its answers differ from the simulator's. See docs/real-cloud.md.
package realcloud

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/tfkit"
)

// Target is one project of one cloud.
type Target struct {
	// Provider is "hcloud" or "ionoscloud".
	Provider string
	Token    string
	// Endpoint ends in the API's version. StorageEndpoint is that of Hetzner's Storage Boxes.
	Endpoint, StorageEndpoint string
	// Contract picks one of an IONOS user's contracts.
	Contract string
}

const (
	hcloud     = "hcloud"
	ionoscloud = "ionoscloud"
)

// Targets returns the projects for which the environment has a token, if it sets SETTLE_TEST_REAL=1.
func Targets(getenv func(string) string) (targets []Target, err error) {
	get := func(name string) string { return strings.TrimRight(tfkit.Clean(getenv(name)), "/") }
	if get("SETTLE_TEST_REAL") != "1" {
		return nil, nil
	}
	if token := tfkit.Clean(getenv("HCLOUD_TOKEN")); token != "" {
		cloud, storage := get("HCLOUD_ENDPOINT"), get("HETZNER_ENDPOINT")
		if (cloud == "") != (storage == "") {
			return nil, errors.New("set both HCLOUD_ENDPOINT and HETZNER_ENDPOINT or neither: " +
				"with one, a part of the tests would go to the real API")
		}
		targets = append(targets, Target{
			Provider: hcloud, Token: token,
			Endpoint:        cmp.Or(cloud, "https://api.hetzner.cloud/v1"),
			StorageEndpoint: cmp.Or(storage, "https://api.hetzner.com/v1"),
		})
	}
	if token := tfkit.Clean(getenv("IONOS_TOKEN")); token != "" {
		endpoint := cmp.Or(get("IONOS_API_URL"), "api.ionos.com")
		if !strings.Contains(endpoint, "://") {
			endpoint = "https://" + endpoint
		}
		targets = append(targets, Target{
			Provider: ionoscloud, Token: token, Contract: get("IONOS_CONTRACT_NUMBER"),
			Endpoint: strings.TrimSuffix(endpoint, sim.IonosPath) + sim.IonosPath,
		})
	}
	if len(targets) == 0 {
		return nil, errors.New("SETTLE_TEST_REAL needs HCLOUD_TOKEN or IONOS_TOKEN")
	}
	return targets, nil
}

// simulated returns the same cloud on the simulator at origin.
func simulated(provider, origin, token string) Target {
	if provider == ionoscloud {
		return Target{Provider: provider, Token: token, Endpoint: origin + sim.IonosPath}
	}
	return Target{
		Provider: provider, Token: token, Endpoint: origin + sim.HcloudPath, StorageEndpoint: origin + sim.HetznerPath,
	}
}

// environment gives the provider the target, and nothing of the process's own settings.
func (t Target) environment(transport http.RoundTripper) tfkit.Environment {
	variables := map[string]string{
		"HCLOUD_TOKEN": t.Token, "HCLOUD_ENDPOINT": t.Endpoint, "HETZNER_ENDPOINT": t.StorageEndpoint,
		"IONOS_TOKEN": t.Token, "IONOS_API_URL": t.Endpoint, "IONOS_CONTRACT_NUMBER": t.Contract,
	}
	return tfkit.Environment{
		Version: "test", Transport: transport, Getenv: func(name string) string { return variables[name] },
	}
}

// url places a path below the endpoint that serves it.
func (t Target) url(path string) string {
	if strings.HasPrefix(path, "/storage_box") {
		return t.StorageEndpoint + path
	}
	return t.Endpoint + path
}

// path is a request's path below its endpoint.
func (t Target) path(request *http.Request) string {
	address := request.URL.Scheme + "://" + request.URL.Host + request.URL.EscapedPath()
	if path, found := strings.CutPrefix(address, t.Endpoint); found {
		return path
	}
	return strings.TrimPrefix(address, t.StorageEndpoint)
}
