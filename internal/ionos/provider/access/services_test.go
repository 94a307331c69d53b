package access

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/tfkit"
)

const servicesFile = `version: 1.0
currentProfile: mine
profiles:
  - {name: mine, environment: local, credentials: {token: secret}}
environments:
  - name: local
    products:
      - name: kafka
        endpoints:
          - {name: "http://127.0.0.1/fra", location: DE/fra}
          - {name: "http://127.0.0.1/any"}
`

// No request is sent: the test only asks where one would go.
func TestWhereAServiceIsReached(t *testing.T) {
	file := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(file, []byte(servicesFile), 0o600); err != nil {
		t.Fatal(err)
	}
	type variables = map[string]string
	const local = "http://127.0.0.1:1"
	own := variables{"IONOS_API_URL_VPN": " " + local + "/vpn\r\n"}
	for _, c := range []struct {
		service           *managed.Service
		location, general string
		environment       variables
		want              string
	}{
		{managed.VPN, "", "", nil, "https://vpn.de-fra.ionos.com"},
		{managed.VPN, "de/fra/2", "", nil, "https://vpn.de-fra.ionos.com"},
		{managed.MariaDB, "", "", nil, "https://mariadb.de-txl.ionos.com"},
		{managed.VPN, "x.example/?", "", nil, "https://vpn.x-example--.ionos.com"},
		{managed.DNS, "", "api.ionos.com/cloudapi/v6", nil, "https://dns.de-fra.ionos.com"},
		{managed.VPN, "gb/lhr", local + "/cloudapi/v6/", nil, local + "/vpn.gb-lhr.ionos.com"},
		{managed.Postgres, "gb/lhr", local + "/cloudapi/v6", nil, local},
		{managed.VPN, "", local, own, local + "/vpn"},
		{managed.VPN, "gb/lhr", "", own, "https://vpn.gb-lhr.ionos.com"},
		{managed.Kafka, "de/fra/2", "", variables{"IONOS_CONFIG_FILE": file}, "http://127.0.0.1/fra"},
		{managed.Kafka, "gb/lhr", "", variables{"IONOS_CONFIG_FILE": file}, "http://127.0.0.1/any"},
	} {
		account := &Account{
			Environment: tfkit.Environment{Getenv: func(name string) string { return c.environment[name] }},
			settings:    api.Settings{Endpoint: c.general},
		}
		if got := account.routesTo(c.service, c.location).endpoints[0].Name; got != c.want {
			t.Errorf("%s in %q, with %q and %v: %s, want %s",
				c.service.Name, c.location, c.general, c.environment, got, c.want)
		}
	}
}
