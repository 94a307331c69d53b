package web

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

// ControlVersion is the version of the routes under /_settle/. Health reports it.
const ControlVersion = 1

// maxAdvance bounds one step of the clock.
const maxAdvance = 366 * 24 * time.Hour

var projectID = regexp.MustCompile(`^[0-9a-f]{16}$`)

type control struct {
	sim *kernel.Sim
	// editing keeps two changes to parts of the conditions from undoing each other.
	editing sync.Mutex
}

type object = map[string]any

type methods map[string]func(*http.Request) (any, error)

func (m methods) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if serve := m[strings.Replace(r.Method, http.MethodHead, http.MethodGet, 1)]; serve != nil {
		answer(serve).ServeHTTP(w, r)
		return
	}
	allowed := strings.Join(slices.Sorted(maps.Keys(m)), ", ")
	w.Header().Set("Allow", allowed)
	refuse(w, http.StatusMethodNotAllowed, fmt.Errorf("%s takes %s", r.URL.Path, allowed))
}

// setting is a value that GET reads and PUT or POST replaces.
func setting(read func() any, replace func(*http.Request) error) methods {
	write := func(r *http.Request) (any, error) {
		if err := replace(r); err != nil {
			return nil, err
		}
		return read(), nil
	}
	return methods{
		http.MethodGet:  func(*http.Request) (any, error) { return read(), nil },
		http.MethodPut:  write,
		http.MethodPost: write,
	}
}

func controlRoutes(sim *kernel.Sim) http.Handler {
	c := &control{sim: sim}
	table := map[string]methods{
		"health":     {http.MethodGet: c.health},
		"projects":   {http.MethodGet: c.projects},
		"trace":      {http.MethodGet: c.trace},
		"events":     {http.MethodGet: c.events},
		"reset":      {http.MethodPost: c.reset},
		"advance":    {http.MethodPost: c.advance},
		"access":     {http.MethodPut: c.setAccess, http.MethodPost: c.setAccess},
		"faults":     setting(func() any { return sim.Options().Faults }, c.setFaults),
		"stock":      setting(c.stock, c.setStock),
		"quotas":     setting(c.quotas, c.setQuotas),
		"conditions": setting(func() any { return sim.Conditions() }, c.setConditions),
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if route := table[strings.TrimPrefix(r.URL.Path, "/_settle/")]; route != nil {
			route.ServeHTTP(w, r)
			return
		}
		names := strings.Join(slices.Sorted(maps.Keys(table)), ", ")
		refuse(w, http.StatusNotFound, fmt.Errorf("no such control route: /_settle/ has %s", names))
	})
}

func (c *control) health(*http.Request) (any, error) {
	options := c.sim.Options()
	return object{
		"status": "ok", "version": ControlVersion, "now": c.sim.Now(), "requests": c.sim.Requests(),
		"seed": options.Seed, "speed": options.Speed.String(), "strict": options.Strict,
	}, nil
}

func (c *control) projects(*http.Request) (any, error) {
	return object{"projects": c.sim.Projects()}, nil
}

func (c *control) trace(r *http.Request) (any, error) {
	return listAfter(r, "requests", "a request", c.sim.Trace)
}

func (c *control) events(r *http.Request) (any, error) {
	return listAfter(r, "events", "an event", c.sim.Events)
}

// listAfter answers with the entries of a log that follow the one which the query names.
func listAfter[T any](r *http.Request, key, entry string, read func(seq uint64) []T) (any, error) {
	text := cmp.Or(r.URL.Query().Get("after"), "0")
	after, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return nil, invalid("after=%q is not valid: give the seq of %s", text, entry)
	}
	return object{key: append([]T{}, read(after)...)}, nil
}

// owner names a project by its token or by its id.
type owner struct {
	Token   *string `json:"token"`
	Project *string `json:"project"`
}

func (o owner) id() (string, error) {
	switch {
	case (o.Token == nil) == (o.Project == nil):
		return "", invalid(`give either "token" or "project"`)
	case o.Token != nil && strings.TrimSpace(*o.Token) == "":
		return "", invalid(`"token" is empty`)
	case o.Token != nil:
		return kernel.ProjectID(*o.Token), nil
	case !projectID.MatchString(*o.Project):
		return "", invalid(`"project" must be an id from /_settle/projects`)
	default:
		return *o.Project, nil
	}
}

func (c *control) reset(r *http.Request) (any, error) {
	var body owner
	if err := decode(r, &body); err != nil && !errors.Is(err, errNoBody) {
		return nil, err
	}
	if body == (owner{}) {
		return object{"reset": "all"}, c.sim.Reset()
	}
	id, err := body.id()
	if err != nil {
		return nil, err
	}
	return object{"reset": id}, c.sim.Reset(id)
}

func (c *control) setAccess(r *http.Request) (any, error) {
	var body struct {
		owner
		Access kernel.Access `json:"access"`
	}
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	id, err := body.id()
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]kernel.Access{kernel.AccessFull, kernel.AccessRead, kernel.AccessNone}, body.Access) {
		return nil, invalid(`"access" must be "full", "read" or "none"`)
	}
	return object{"project": id, "access": body.Access}, c.sim.SetAccess(id, body.Access)
}

func (c *control) advance(r *http.Request) (any, error) {
	var body struct {
		By string `json:"by"`
	}
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	by, err := time.ParseDuration(strings.TrimSpace(body.By))
	if err != nil || by < 0 || by > maxAdvance {
		return nil, invalid(`"by" must be a duration of up to a year, such as "90s" or "2h"`)
	}
	err = c.sim.Advance(by)
	return object{"now": c.sim.Now()}, err
}

func (c *control) setFaults(r *http.Request) error {
	var faults kernel.Faults
	if err := decode(r, &faults); err != nil {
		return err
	}
	if err := faults.Validate(); err != nil {
		return badRequest{err}
	}
	return c.sim.SetFaults(faults)
}
