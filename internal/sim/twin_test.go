package sim

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
)

// token owns the recorded projects.
const token = "settlesimulator0000000000000000000000000000000000000000000000000"

func reader(s *kernel.Sim, base string) twin.Fetch {
	return func(ctx context.Context, path string) ([]byte, int, error) {
		path, isURL := strings.CutPrefix(path, "https:/")
		if !isURL {
			path = base + path
		}
		path = strings.TrimPrefix(path, "/api.ionos.com")
		req, answer := httptest.NewRequestWithContext(ctx, http.MethodGet, path, nil), httptest.NewRecorder()
		req.Header.Set("Authorization", "Bearer "+token)
		s.ServeHTTP(answer, req)
		body, err := io.ReadAll(answer.Body)
		return body, answer.Code, err
	}
}

// The recorded clouds hold what the official providers made of every resource.
func TestTheTwinOfARecordedCloudGivesTheSameCapture(t *testing.T) {
	for provider, survey := range map[string]func(*kernel.Sim) (*kernel.Capture, error){
		"hcloud": func(s *kernel.Sim) (*kernel.Capture, error) {
			return SurveyHetzner(t.Context(), twin.Source{
				Get: reader(s, HcloudPath), GetStorage: reader(s, HetznerPath),
			})
		},
		"ionoscloud": func(s *kernel.Sim) (*kernel.Capture, error) {
			return SurveyIonos(t.Context(), twin.Source{Get: reader(s, IonosPath)})
		},
	} {
		check := func(err error) {
			if t.Helper(); err != nil {
				t.Fatalf("%s: %v", provider, err)
			}
		}
		dir, recorded := t.TempDir(), read(t, filepath.Join("../takeover/testdata", provider, kernel.DataFile))
		check(os.WriteFile(filepath.Join(dir, kernel.DataFile), []byte(recorded), 0o600))
		source, err := New(kernel.Options{Speed: kernel.Instant, DataDir: dir})
		check(err)
		want, err := survey(source)
		check(err)
		copied, err := New(kernel.Options{Speed: kernel.Instant})
		check(err)
		_, err = copied.Load(kernel.ProjectID(token), want.Cloud, want)
		check(err)
		got, err := survey(copied)
		check(err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-source +twin):\n%.3000s", provider, diff)
		}
		objects := func(s *kernel.Sim) []string {
			return slices.Sorted(slices.Values(lists.Each(kernel.Objects(s.Projects()), func(o kernel.Object) string {
				return kernel.JSON([]any{o.Ref(), o.Name, o.Status, o.Labels, o.Addresses, o.Parent, o.Links, o.Price})
			})))
		}
		if diff := cmp.Diff(objects(source), objects(copied)); diff != "" || len(objects(copied)) < 20 {
			t.Errorf("%s: the twin has %d objects (-source +twin):\n%.3000s", provider, len(objects(copied)), diff)
		}
		check(source.Close())
	}
}
