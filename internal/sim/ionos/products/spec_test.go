package products_test

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/settle/settle/internal/sim/kernel"
)

const specFolder = "../../../../../shared/ionos/products/specs/"

// specification is one of the four that IONOS has published under an open licence. All are years older than the SDKs.
type specification struct {
	file, base string
	// within is the path under which the file has the API.
	within string
	// newer are the parts of paths that it lacks, and differences the ends of the places where an answer may differ.
	newer, differences []string
}

var specifications = []specification{
	{file: "postgresql", base: "/databases/postgresql", newer: []string{"/users", "/databases"}},
	{file: "mongodb", base: "/databases/mongodb"},
	{file: "container-registry", base: "/containerregistries"},
	{
		file: "autoscaling", base: "/autoscaling", within: "/cloudapi/autoscaling",
		differences: []string{"volumes.0.image"}, // An alias may now stand for it.
	},
}

func TestAnswersFollowTheSpecifications(t *testing.T) {
	if _, err := os.Stat(specFolder); err != nil {
		t.Skip("the OpenAPI files are not in " + specFolder)
	}
	var seen []reply
	withRig(t, kernel.Options{}, func(r *rig) {
		paths := r.tour()
		for _, path := range paths {
			r.get(path)
			r.get(strings.TrimSuffix(path, "/"+idOf(path)) + "?depth=1")
		}
		for _, path := range []string{
			pg + "/backups", pg + "/postgresversions", "/databases/mongodb/templates", "/containerregistries/locations",
		} {
			r.get(path)
		}
		for _, path := range slices.Backward(paths) {
			r.write("DELETE", path, "")
			wait()
			r.want(404, "GET", path, "")
		}
		seen = r.seen
	})
	for _, s := range specifications {
		document := s.load(t)
		validated := 0
		for _, got := range seen {
			path, serves := strings.CutPrefix(got.path, s.base)
			if serves && !slices.ContainsFunc(s.newer, func(part string) bool { return strings.Contains(path, part) }) {
				s.validate(t, document, s.within+path, got)
				validated++
			}
		}
		if t.Logf("%s: %d answers validated", s.file, validated); validated < 5 {
			t.Errorf("%s: too few", s.file)
		}
	}
}

func (s specification) load(t *testing.T) *openapi3.T {
	text, err := os.ReadFile(specFolder + "ionos-" + s.file + ".openapi.yaml")
	if err != nil {
		t.Fatal(err)
	}
	// One file has references in the form of OpenAPI 2.
	mended := strings.ReplaceAll(string(text), "#/definitions/", "#/components/schemas/")
	document, err := openapi3.NewLoader().LoadFromData([]byte(mended))
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func (s specification) validate(t *testing.T, document *openapi3.T, path string, got reply) {
	path, _, _ = strings.Cut(path, "?")
	patterns := document.Paths.InMatchingOrder()
	at := slices.IndexFunc(patterns, func(pattern string) bool {
		return slices.EqualFunc(strings.Split(pattern, "/"), strings.Split(path, "/"), func(a, b string) bool {
			return a == b || strings.HasPrefix(a, "{")
		})
	})
	if at < 0 || document.Paths.Value(patterns[at]).GetOperation(got.method) == nil {
		t.Errorf("%s %s is not in the specification", got.method, got.path)
		return
	}
	responses := document.Paths.Value(patterns[at]).GetOperation(got.method).Responses
	response := responses.Value(strconv.Itoa(got.status))
	if response == nil && got.status >= 400 {
		response = responses.Default()
	}
	if response == nil {
		t.Errorf("%s %s: the specification has no status %d", got.method, got.path, got.status)
	} else if content := response.Value.Content.Get("application/json"); content != nil {
		s.report(t, got, content.Schema.Value.VisitJSON(
			map[string]any(got.Props), openapi3.MultiErrors(), openapi3.VisitAsResponse()))
	}
}

func (s specification) report(t *testing.T, got reply, err error) {
	var one *openapi3.SchemaError
	if several, are := err.(openapi3.MultiError); are { //nolint:errorlint // The tree is walked level by level.
		for _, err := range several {
			s.report(t, got, err)
		}
	} else if errors.As(err, &one) && one.Origin != nil {
		s.report(t, got, errors.Unwrap(one.Origin))
	} else if one != nil {
		place := strings.Join(one.JSONPointer(), ".")
		if !slices.ContainsFunc(s.differences, func(end string) bool { return strings.HasSuffix(place, end) }) {
			t.Errorf("%s %s at %s: %.200s", got.method, got.path, place, one.Reason)
		}
	} else if err != nil {
		t.Errorf("%s %s: %.300s", got.method, got.path, err)
	}
}
