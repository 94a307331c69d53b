package provider_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

// The bed's transport is in memory: no connection is opened to these endpoints.
const configFile = `version: 1.0
currentProfile: other
profiles:
  - {name: other, environment: none, credentials: {token: wrong}}
  - {name: mine, environment: local, credentials: {token: ` + testbed.Token + `}}
environments:
  - name: local
    products:
      - name: cloud
        endpoints:
          - {name: "http://127.0.0.1/cloudapi/v6", location: de/fra}
`

func TestTheConfigFileGivesCredentialsAndEndpoints(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(configFile, "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		b.Env = map[string]string{
			"IONOS_TOKEN":           "",
			"IONOS_API_URL":         "",
			"IONOS_CONFIG_FILE":     path,
			"IONOS_CURRENT_PROFILE": " Mine ",
		}
		b.Converge(datacenter + declare("lan.lan", inDC+`location = "de/fra"`))
		if project := b.Sim.Projects()[0].ID; project != kernel.ProjectID(testbed.Token) {
			t.Errorf("the objects are in project %s", project)
		}
		b.Apply(datacenter + declare("private_crossconnect.p", `name = "p"`)).Fails("no endpoint for the location")
		b.Env["IONOS_CURRENT_PROFILE"] = "missing"
		b.Plan(datacenter).Fails(`no profile named "missing"`)
	})
}

func TestBadSettingsNameTheWayOut(t *testing.T) {
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		b.Converge(datacenter)
		b.Env = map[string]string{"IONOS_TOKEN": ""}
		b.Plan(datacenter).Fails("no credentials.*IONOS_TOKEN")
		b.Env = map[string]string{"IONOS_API_URL": "ftp://127.0.0.1"}
		b.Plan(datacenter).Fails("must be a URL")
		// A 404 that is not the API's own must not drop anything from the state.
		b.Env = map[string]string{"IONOS_API_URL": "http://127.0.0.1/elsewhere"}
		b.Plan(datacenter).Fails("Check the provider's endpoint")
		b.Env = nil
		if err := b.Sim.SetAccess(kernel.ProjectID(testbed.Token), kernel.AccessNone); err != nil {
			t.Fatal(err)
		}
		b.Plan(datacenter).Fails("401.*Check the token").Sends(1, "GET")
	})
}

func withConfigFile(b *testbed.Bed, content string) {
	path := filepath.Join(b.T.TempDir(), "config")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		b.T.Fatal(err)
	}
	b.Env = map[string]string{"IONOS_API_URL": "", "IONOS_CONFIG_FILE": path}
}

func TestAStaleConfigFileStopsOnlyARunThatNeedsIt(t *testing.T) {
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		for _, content := range []string{"currentProfile: gone", `{"userdata.token": `} {
			withConfigFile(b, content)
			b.Plan("").Succeeds().Warns("config file is stale").Sends(0, "")
			b.Env["IONOS_TOKEN"] = ""
			b.Plan("").Fails("no profile named|is not YAML")
		}
	})
}

func TestEndpointsFailOver(t *testing.T) {
	const twoEndpoints = `
environments:
  - name: default
    products:
      - name: cloud
        endpoints: [{name: "http://127.0.0.1:1/cloudapi/v6"}, {name: "http://127.0.0.1:2"}]
`
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		b.Before = func(request *http.Request) {
			setFaults(b, map[string]kernel.Faults{"1": {Refuse: 1}}[request.URL.Port()])
		}
		config := declare("user.u", person)
		withConfigFile(b, twoEndpoints)
		b.Apply(config).Fails("has been failing").Warns("set the failover strategy to roundRobin")
		withConfigFile(b, twoEndpoints+"failover: {strategy: random}")
		b.Plan(config).Fails("use roundRobin or none")
		withConfigFile(b, twoEndpoints+"failover: {strategy: roundRobin, failoverOnStatusCodes: [502, 503]}")
		b.Converge(config)
		wantObjects(b, "user", 1)
	})
}
