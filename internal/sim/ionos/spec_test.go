package ionos

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

const specFile = "../../../../shared/specs/ionos-cloud.openapi.yaml"

// The specification is older than the SDK, and stricter than recorded answers.
// These are the only ways in which answers may differ from it.
var (
	newerPaths = []string{"/securitygroups"}
	// A reference has no properties, and a node pool needs no CPU family.
	mayBeMissing = []string{"properties", "cpuFamily"}
	newerTypes   = []string{"security-group"}
)

func TestAnswersFollowTheSpecification(t *testing.T) {
	if _, err := os.Stat(specFile); err != nil {
		t.Skip("the OpenAPI file is not at " + specFile)
	}
	spec, err := openapi3.NewLoader().LoadFromFile(specFile)
	if err != nil {
		t.Fatal(err)
	}
	for _, schema := range spec.Components.Schemas {
		for _, property := range schema.Value.Properties {
			// It declares some properties both an object and one of some strings.
			if all := property.Value.AllOf; len(all) > 0 && len(all[0].Value.Enum) > 0 {
				property.Value.Type = nil
			}
		}
	}
	types := spec.Components.Schemas["Type"].Value
	types.Enum = append(types.Enum, wire.List(newerTypes...)...)
	withRig(t, kernel.Options{}, func(r *rig) {
		paths := r.tour()
		for _, path := range paths {
			r.get(path + "?depth=3")
			r.get(path[:strings.LastIndex(path, "/")] + "?depth=1")
		}
		for _, path := range []string{
			"/", "/locations", "/locations/de", "/locations/de/fra", "/images", "/templates",
			"/requests", "/contracts", "/labels", "/k8s/versions", "/um/resources",
		} {
			r.get(path + "?depth=2")
		}
		r.want(404, "GET", "/datacenters/none", "")
		for _, path := range slices.Backward(paths) {
			r.settle("DELETE", path, "")
		}
		if left := r.view().Objects; len(left) > 0 {
			r.Errorf("left after deleting everything: %v", left)
		}
		validated := 0
		for _, got := range r.seen {
			if !slices.ContainsFunc(newerPaths, func(part string) bool { return strings.Contains(got.path, part) }) {
				validate(r.T, spec, got)
				validated++
			}
		}
		r.Logf("%d answers validated", validated)
	})
}

func operationOf(spec *openapi3.T, got reply) *openapi3.Operation {
	path, _, _ := strings.Cut(got.path, "?")
	for _, pattern := range spec.Paths.InMatchingOrder() {
		if slices.EqualFunc(strings.Split(pattern, "/"), strings.Split(path, "/"), func(a, b string) bool {
			return a == b || strings.HasPrefix(a, "{")
		}) {
			return spec.Paths.Value(pattern).GetOperation(got.method)
		}
	}
	return nil
}

func validate(t *testing.T, spec *openapi3.T, got reply) {
	operation := operationOf(spec, got)
	if operation == nil {
		t.Errorf("%s %s is not in the specification", got.method, got.path)
		return
	}
	response := operation.Responses.Value(strconv.Itoa(got.status))
	if got.status >= 400 {
		response = operation.Responses.Default()
	}
	if response == nil {
		t.Errorf("%s %s: the specification has no status %d", got.method, got.path, got.status)
		return
	}
	content := response.Value.Content.Get("application/json")
	if content == nil || got.raw == "" && got.method == "DELETE" {
		return
	}
	var body any
	if err := json.Unmarshal([]byte(got.raw), &body); err != nil {
		t.Errorf("%s %s: %v", got.method, got.path, err)
	}
	report(
		t, got, content.Schema.Value.VisitJSON(withoutNulls(body), openapi3.MultiErrors(), openapi3.VisitAsResponse()),
	)
}

func report(t *testing.T, got reply, err error) {
	switch err := err.(type) { //nolint:errorlint // The tree of errors is walked level by level.
	case nil:
	case openapi3.MultiError:
		for _, one := range err {
			report(t, got, one)
		}
	case *openapi3.SchemaError:
		if err.Origin != nil {
			report(t, got, err.Origin)
			return
		}
		place := err.JSONPointer()
		missing := err.SchemaField == "required" && slices.Contains(mayBeMissing, place[len(place)-1])
		if !missing {
			t.Errorf("%s %s at %v: %s", got.method, got.path, place, err.Reason)
		}
	default:
		t.Errorf("%s %s: %.300s", got.method, got.path, err)
	}
}

// withoutNulls drops unset properties, which the real API sends as null although
// the specification does not call them nullable.
func withoutNulls(value any) any {
	switch value := value.(type) {
	case object:
		kept := object{}
		for name, nested := range value {
			if nested != nil {
				kept[name] = withoutNulls(nested)
			}
		}
		return kept
	case []any:
		return lists.Each(value, withoutNulls)
	default:
		return value
	}
}
