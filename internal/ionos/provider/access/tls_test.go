package access

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func TestAnEndpointsCertificateIsTrustedOnlyAsConfigured(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"id": "x"}`)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	authority := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	fingerprint := strings.ReplaceAll(fmt.Sprintf("% X", sha256.Sum256(server.Certificate().Raw)), " ", ":")
	for name, c := range map[string]struct {
		endpoint  endpoint
		pin, want string
	}{
		"an unknown authority": {want: "unknown authority"},
		"its authority":        {endpoint: endpoint{CertificateAuthData: authority}},
		"no check":             {endpoint: endpoint{SkipTLSVerify: true}},
		"its fingerprint":      {pin: fingerprint + "\r\n"},
		"another fingerprint, with no check": {
			endpoint: endpoint{SkipTLSVerify: true},
			pin:      "00",
			want:     "IONOS_PINNED_CERT",
		},
	} {
		network, err := transport(tfkit.Environment{Getenv: func(string) string { return c.pin }}, c.endpoint)
		if err != nil {
			t.Fatal(err)
		}
		client, err := cloud.New(api.Settings{Endpoint: server.URL, Token: "token", Transport: network})
		if err != nil {
			t.Fatal(err)
		}
		_, err = client.Live(t.Context(), cloud.Ref{Path: "/datacenters/x"})
		if (err == nil) != (c.want == "") || err != nil &&
			(!strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "has been failing")) {
			t.Errorf("%s: the error is %v, want %q at the first try", name, err, c.want)
		}
	}
}
