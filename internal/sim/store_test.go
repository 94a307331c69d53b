package sim

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/sim/kernel"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// projectsIn decodes the projects of a file of version 1.
func projectsIn(t *testing.T, content []byte) any {
	var file struct{ Data struct{ Projects any } }
	if err := json.Unmarshal(content, &file); err != nil {
		t.Fatal(err)
	}
	return withoutEmpty(file.Data.Projects)
}

// withoutEmpty drops the fields that hold nothing, which may be null or left out too.
func withoutEmpty(value any) any {
	switch value := value.(type) {
	case float64:
		if value == 0 {
			return nil
		}
	case map[string]any:
		for name := range value {
			value[name] = withoutEmpty(value[name])
		}
		if maps.DeleteFunc(value, func(_ string, field any) bool { return field == nil }); len(value) == 0 {
			return nil
		}
	case []any:
		for i := range value {
			value[i] = withoutEmpty(value[i])
		}
		if len(value) == 0 {
			return nil
		}
	}
	return value
}

func TestDataOfVersion1OpensWhole(t *testing.T) {
	fixtures := must(filepath.Glob("../takeover/testdata/*/" + kernel.DataFile))
	if len(fixtures) < 4 {
		t.Fatalf("there are only %q", fixtures)
	}
	for _, fixture := range fixtures {
		options, old := kernel.Options{DataDir: t.TempDir()}, must(os.ReadFile(fixture))
		if err := os.WriteFile(filepath.Join(options.DataDir, kernel.DataFile), old, 0o600); err != nil {
			t.Fatal(err)
		}
		for _, from := range []string{"the old file", "the database"} {
			opened := must(New(options))
			if diff := cmp.Diff(projectsIn(t, old), projectsIn(t, must(opened.Export()))); diff != "" {
				t.Errorf("%s, from %s (-stored +opened):\n%.3000s", fixture, from, diff)
			}
			if err := opened.Close(); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// post returns the id of what it made.
func post(b *testing.B, s *kernel.Sim, path, body string) string {
	request := must(http.NewRequest(http.MethodPost, "http://127.0.0.1"+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+token)
	answer, err := s.RoundTrip(request)
	if err != nil {
		b.Fatal(err)
	}
	defer answer.Body.Close()
	content := must(io.ReadAll(answer.Body))
	var made struct {
		ID      string
		Network struct{ ID json.Number }
	}
	if err := json.Unmarshal(content, &made); err != nil || answer.StatusCode >= http.StatusMultipleChoices {
		b.Fatalf("%s: %s", path, content)
	}
	return made.ID + made.Network.ID.String()
}

// fleet prepares a project, and returns the path and the body that add a named server to it.
type fleet func(b *testing.B, s *kernel.Sim) (path, body string)

func hetznerFleet(b *testing.B, s *kernel.Sim) (path, body string) {
	network := post(b, s, HcloudPath+"/networks", `{"name":"net","ip_range":"10.0.0.0/16",
		"subnets":[{"type":"cloud","ip_range":"10.0.0.0/16","network_zone":"eu-central"}]}`)
	post(b, s, HcloudPath+"/firewalls",
		`{"name":"wall","apply_to":[{"type":"label_selector","label_selector":{"selector":"role"}}]}`)
	return HcloudPath + "/servers", `{"name":"s%d","server_type":"cx23","image":"debian-13","location":"fsn1",
		"labels":{"role":"web"},"networks":[` + network + `]}`
}

func ionosFleet(b *testing.B, s *kernel.Sim) (path, body string) {
	dc := IonosPath + "/datacenters/" + post(b, s, IonosPath+"/datacenters", `{"properties":{"location":"de/fra"}}`)
	post(b, s, dc+"/lans", `{"properties":{"public":true}}`)
	return dc + "/servers", `{"properties":{"name":"s%d","cores":1,"ram":1024},"entities":{
		"volumes":{"items":[{"properties":{"size":10,"type":"HDD","licenceType":"LINUX"}}]},
		"nics":{"items":[{"properties":{"lan":1}}]}}}`
}

// stored returns a function that adds a server to a stored fleet of some size.
func (f fleet) stored(b *testing.B, size int) func() {
	options := kernel.Options{Speed: kernel.Instant}
	s := must(New(options))
	path, body := f(b, s)
	count := 0
	create := func() { count++; post(b, s, path, fmt.Sprintf(body, count)) }
	for range size {
		create()
	}
	options.DataDir = b.TempDir()
	if err := os.WriteFile(filepath.Join(options.DataDir, kernel.DataFile), must(s.Export()), 0o600); err != nil {
		b.Fatal(err)
	}
	s = must(New(options))
	b.Cleanup(func() { _ = s.Close() })
	return create
}

// BenchmarkStore reports the median time to create and store a server among 100, and how much longer that takes
// among 10,000. The two sizes take turns.
func BenchmarkStore(b *testing.B) {
	for cloud, f := range map[string]fleet{"hetzner": hetznerFleet, "ionos": ionosFleet} {
		b.Run(cloud, func(b *testing.B) {
			creates := [...]func(){f.stored(b, 100), f.stored(b, 10_000)}
			var spent [len(creates)][]time.Duration
			for b.Loop() {
				for size, create := range creates {
					start := time.Now()
					create()
					spent[size] = append(spent[size], time.Since(start))
				}
			}
			median := func(size int) float64 {
				return slices.Sorted(slices.Values(spent[size]))[len(spent[size])/2].Seconds()
			}
			b.ReportMetric(median(0)*1000, "ms/create")
			b.ReportMetric(median(1)/median(0), "create-10k/100")
		})
	}
}
