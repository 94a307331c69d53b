package access

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/tfkit"
)

func transport(environment tfkit.Environment, e endpoint) (http.RoundTripper, error) {
	if environment.Transport != nil {
		return environment.Transport, nil
	}
	config := &tls.Config{InsecureSkipVerify: e.SkipTLSVerify, MinVersion: tls.VersionTLS12}
	if e.CertificateAuthData != "" {
		if config.RootCAs, _ = x509.SystemCertPool(); config.RootCAs == nil {
			config.RootCAs = x509.NewCertPool()
		}
		if !config.RootCAs.AppendCertsFromPEM([]byte(e.CertificateAuthData)) {
			return nil, errors.New("certificateAuthData in the IONOS config file is not a certificate in PEM form")
		}
	}
	pin := strings.NewReplacer(":", "", " ", "").Replace(tfkit.Clean(environment.Getenv("IONOS_PINNED_CERT")))
	if pin != "" {
		// The fingerprint stands in for the chain of trust.
		config.InsecureSkipVerify = true
		config.VerifyConnection = func(state tls.ConnectionState) error {
			sum := sha256.Sum256(state.PeerCertificates[0].Raw)
			if !strings.EqualFold(hex.EncodeToString(sum[:]), pin) {
				return converge.Permanent(errors.New(
					"the endpoint's certificate does not have the SHA-256 fingerprint in IONOS_PINNED_CERT"))
			}
			return nil
		}
	}
	network := converge.NewTransport()
	network.TLSClientConfig = config
	return network, nil
}
