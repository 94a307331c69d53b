package hetzner

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// operation is one method of one path of the vendor's specifications.
type operation struct {
	name      string
	pattern   *regexp.Regexp
	responses *openapi3.Responses
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

var operations = sync.OnceValues(func() (all []operation, _ error) {
	for _, file := range []string{"hetzner-cloud.openapi.json", "hetzner-storage.openapi.json"} {
		data, err := os.ReadFile(filepath.Join("..", "..", "..", "..", "shared", "specs", file))
		if err != nil {
			return nil, err
		}
		var tree any
		if err := json.Unmarshal(data, &tree); err != nil {
			return nil, err
		}
		// The discriminators map to names that the inlined schemas no longer have. Their oneOf is enough.
		walk(tree, func(o map[string]any) { delete(o, "discriminator") })
		doc, err := openapi3.NewLoader().LoadFromData([]byte(kernel.JSON(tree)))
		if err != nil {
			return nil, err
		}
		for _, path := range doc.Paths.InMatchingOrder() {
			for method, op := range doc.Paths.Value(path).Operations() {
				name := method + " " + path
				all = append(all, operation{
					name, regexp.MustCompile("^" + placeholder.ReplaceAllString(name, "[^/]+") + "$"), op.Responses,
				})
			}
		}
	}
	return all, nil
})

// laterFields are the changes to objects that are newer than the specifications.
// Each turns an object back into its specified form.
var laterFields = []struct {
	name  string
	since time.Time
	undo  func(object map[string]any)
}{
	{"an unassigned Primary IP says so", eraUnassignedType, func(o map[string]any) {
		if o["assignee_type"] == "unassigned" {
			o["assignee_type"] = "server"
		}
	}},
	{"load balancers hold Primary IPs", eraBalancerIPs, func(o map[string]any) {
		if o["assignee_type"] == "load_balancer" {
			o["assignee_type"] = "server"
		}
	}},
	{"volumes have an assignee", eraVolumeAssignee, func(o map[string]any) { delete(o, "assignee") }},
	{"deprecated is gone", eraNoDeprecatedField, func(o map[string]any) {
		if o["cores"] != nil {
			o["deprecated"] = false
		} else if o["os_flavor"] != nil || o["max_targets"] != nil {
			o["deprecated"] = nil
		}
	}},
}

// otherAnswers are the answers that the specifications do not have, with the reason.
var otherAnswers = map[string]string{
	"DELETE /load_balancers/{id} Created": "it has had an action since 2026-10-05",
	"GET /actions/{id} Not Found":         "the real API answers in plain text",
}

func walk(value any, visit func(map[string]any)) {
	switch v := value.(type) {
	case map[string]any:
		visit(v)
		for _, field := range v {
			walk(field, visit)
		}
	case []any:
		for _, item := range v {
			walk(item, visit)
		}
	}
}

// validate holds an answer against its specification, where those are present.
func (p *project) validate(method, path string, a answer) {
	p.t.Helper()
	all, err := operations()
	if err != nil {
		return // TestEverySpecifiedOperationIsServed reports it.
	}
	op := lists.First(all, func(op operation) bool { return op.pattern.MatchString(method + " " + path) })
	if op.name == "" {
		if a.status < http.StatusBadRequest && !strings.HasSuffix(path, "/members") { // Members came on 2026-09-15.
			p.t.Errorf("%s succeeded but is not specified", a.request)
		}
		return
	}
	if a.status < http.StatusBadRequest || a.status == http.StatusNotImplemented {
		p.served[op.name] = true
	}
	if otherAnswers[op.name+" "+http.StatusText(a.status)] != "" {
		return
	}
	if err := p.conforms(op, a); err != nil {
		p.t.Errorf("%s: the answer %d breaks the specification: %.600v", a.request, a.status, err)
	}
}

func (p *project) conforms(op operation, a answer) error {
	response := op.responses.Status(a.status)
	if response == nil && a.status >= http.StatusBadRequest {
		response = op.responses.Value(text(a.status/100) + "xx")
	}
	if response == nil {
		return errors.New("the status is not specified")
	}
	media := response.Value.Content.Get("application/json")
	if media == nil {
		if a.raw != "" {
			return errors.New("there should be no body")
		}
		return nil
	}
	var body any
	if err := json.Unmarshal([]byte(a.raw), &body); err != nil {
		return err
	}
	for _, change := range laterFields {
		if date := p.sim.Options().APIDate; date.IsZero() || !date.Before(change.since) {
			walk(body, change.undo)
		}
	}
	if date := p.sim.Options().APIDate; !date.IsZero() && date.Before(eraNoDatacenterField) {
		walk(body, func(o map[string]any) { // The specifications are newer than this field's removal.
			if o["location"] != nil {
				delete(o, "datacenter")
			}
		})
	}
	return media.Schema.Value.VisitJSON(body, openapi3.VisitAsResponse())
}

func needSpecs(t *testing.T) []operation {
	all, err := operations()
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the vendor's OpenAPI files are not in ../shared/specs, so no answer is checked against them")
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestEverySpecifiedOperationIsServed(t *testing.T) {
	all := needSpecs(t)
	simulate(t, kernel.Options{APIDate: day(2026, time.August, 17)}, func(p *project) {
		tour(p)
		p.get("/datacenters").is("datacenters.*.id", "2 3 4 5 6 7")
		p.get("/datacenters/3").is("datacenter.location.name", "hel1")
		for _, op := range all {
			if !p.served[op.name] {
				t.Errorf("the tour has no success and no 501 for %s", op.name)
			}
		}
	})
}

func TestTheValidatorRefusesAWrongAnswer(t *testing.T) {
	op := lists.First(needSpecs(t), func(op operation) bool { return op.name == "GET /servers/{id}" })
	simulate(t, kernel.Options{}, func(p *project) {
		p.add("s", newServer("s"))
		good := p.get("/servers/<s>")
		for from, to := range map[string]string{
			`"status":"running"`: `"status":"up"`, `"locked":false,`: "",
			`"cores":2`: `"cores":"2"`, `"labels":{}`: `"labels":null`,
		} {
			bad := good
			if bad.raw = strings.ReplaceAll(good.raw, from, to); p.conforms(op, bad) == nil {
				t.Errorf("an answer with %s in place of %s passed", to, from)
			}
		}
	})
}
