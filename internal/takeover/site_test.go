package takeover

import (
	"encoding/json"
	"os"
	"path/filepath"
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
	// recorded is the folder with what the official provider left.
	recorded string
	sim      *kernel.Sim
	env      []string
	// proxy holds the variables that lead the official provider's other clients to the simulator.
	proxy []string
}

// newSite starts from the recorded configuration in a folder of testdata, and a stored cloud or
// an empty one. The API is that of the day of the official provider's release.
func newSite(t *testing.T, recording string, cloud []byte) *site {
	s := &site{t: t, dir: t.TempDir(), data: t.TempDir(), recorded: filepath.Join("testdata", recording)}
	if cloud != nil {
		s.write(filepath.Join(s.data, kernel.DataFile), cloud)
	}
	server := must(web.Start(web.Config{Options: kernel.Options{
		Speed:   kernel.Instant,
		Seed:    1,
		DataDir: s.data,
		APIDate: time.Date(2026, time.August, 17, 0, 0, 0, 0, time.UTC),
	}}))
	t.Cleanup(func() { _ = server.Close() })
	s.sim, s.env = server.Sim, append(
		engine.Without(os.Environ(), "HCLOUD_", "HETZNER_", "IONOS_", "TF_"),
		server.Environment()...)
	s.proxy = append(server.ProxyEnvironment(), "IONOS_ALLOW_INSECURE=true")
	s.env = append(s.env, "TF_VAR_certificates="+string(must(json.Marshal(certificates))))
	s.write(filepath.Join(s.dir, configFile), must(os.ReadFile(filepath.Join(s.recorded, configFile))))
	return s
}

func (s *site) write(path string, content []byte) {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) objects() []kernel.Object { return kernel.Objects(s.sim.Projects()) }
