package takeover

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site is the configuration in a directory of its own, with a simulator.
type site struct {
	t         *testing.T
	dir, data string
	sim       *kernel.Sim
	env       []string
}

// newSite starts from a stored cloud, or from an empty one. The API is that of
// the day of the official provider's release.
func newSite(t *testing.T, cloud []byte) *site {
	s := &site{t: t, dir: t.TempDir(), data: t.TempDir()}
	if cloud != nil {
		s.write(filepath.Join(s.data, kernel.DataFile), cloud)
	}
	server := must(web.Start(web.Config{Options: kernel.Options{
		Speed: kernel.Instant, Seed: 1, DataDir: s.data, APIDate: time.Date(2026, time.August, 17, 0, 0, 0, 0, time.UTC),
	}}))
	t.Cleanup(func() { _ = server.Close() })
	s.sim, s.env = server.Sim, append(engine.Without(os.Environ(), "HCLOUD_", "HETZNER_", "IONOS_", "TF_"), server.Environment()...)
	s.write(filepath.Join(s.dir, "main.tf"), must(os.ReadFile(filepath.Join("testdata", "main.tf"))))
	s.write(filepath.Join(s.dir, "terraform.tfvars.json"), must(json.Marshal(map[string]any{"certificates": certificates})))
	return s
}

func (s *site) write(path string, content []byte) {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) objects() []kernel.Object { return kernel.Objects(s.sim.Projects()) }

// certificates are the same in every run, so that their keys need not be stored.
var certificates = []map[string]string{certificate(1), certificate(2)}

func certificate(seed byte) map[string]string {
	key := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
	leaf := &x509.Certificate{
		SerialNumber: big.NewInt(1), DNSNames: []string{"example.org"},
		NotBefore: time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC), NotAfter: time.Date(2126, time.January, 1, 0, 0, 0, 0, time.UTC),
	}
	encode := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	return map[string]string{
		"certificate": encode("CERTIFICATE", must(x509.CreateCertificate(nil, leaf, leaf, key.Public(), key))),
		"key":         encode("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key))),
	}
}

// swapKeys puts placeholders in place of a state's private keys, or the reverse.
func swapKeys(state []byte, hide bool) []byte {
	for i, pair := range certificates {
		from, to := fmt.Appendf(nil, `"key %d"`, i), must(json.Marshal(pair["key"]))
		if hide {
			from, to = to, from
		}
		state = bytes.ReplaceAll(state, from, to)
	}
	return state
}

func (s *site) stateFile() string { return filepath.Join(s.dir, "terraform.tfstate") }

func (s *site) restoreState(file string) {
	s.write(s.stateFile(), swapKeys(must(os.ReadFile(filepath.Join("testdata", file))), false))
}

func (s *site) recordState(file string) {
	if *record {
		s.write(filepath.Join("testdata", file), swapKeys(must(os.ReadFile(s.stateFile())), true))
	}
}

func (s *site) recordCloud() {
	if *record {
		s.write(filepath.Join("testdata", kernel.DataFile), must(os.ReadFile(filepath.Join(s.data, kernel.DataFile))))
	}
}

// provider is the site as one provider serves it.
type provider struct {
	*site
	session *engine.Session
}

func (s *site) under(binaries engine.Binaries) provider {
	path, _, _ := strings.Cut(os.Getenv("SETTLE_TEST_ENGINES"), string(os.PathListSeparator))
	found := must(engine.Find(s.t.Context(), path, io.Discard))
	wiring := must(engine.Wire(s.t.TempDir(), found, binaries, s.env))
	return provider{s, &engine.Session{Engine: found, Wiring: wiring, Dir: s.dir, Env: s.env}}
}

func (p provider) run(command string, args ...string) *engine.Result {
	p.t.Helper()
	result := must(p.session.Stream(p.t.Context(), command, args...))
	if len(result.Errors) > 0 {
		p.t.Fatalf("%s %v:\n%v", command, args, result.Errors)
	}
	return result
}
