package tfkit

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"sync"

	"github.com/settle/settle/internal/converge"
)

// The search for orphans runs inside a plan, where each provider configuration has
// its credentials. OrphansVariable names a JSON file of [Held] objects and switches
// the search on. Each planned create with candidates then gets a warning whose
// summary is OrphansSummary and whose detail is a JSON list of [Candidate].
const (
	OrphansVariable = "SETTLE_ORPHANS"
	OrphansSummary  = "settle:orphans"
)

// Held is an object in the state.
type Held struct {
	Type   string         `json:"type"`
	Values map[string]any `json:"values"`
}

// Candidate is a live object that a planned create may already have made.
type Candidate struct {
	ImportID string `json:"import_id"`
	// Equal lists the configured arguments that it has as planned, and Different the others.
	Equal     []string `json:"equal"`
	Different []string `json:"different"`
	// Fits is false if importing it would lead to its replacement.
	Fits bool `json:"fits"`
}

type orphanSearch struct {
	held []Held
	// owned holds the ids that are unique across types and that some resource has.
	owned sync.Map
}

func newOrphanSearch(file string, schemas map[string]Schema) (*orphanSearch, error) {
	if file == "" {
		return nil, nil
	}
	search := &orphanSearch{}
	content, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(content, &search.held)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the file in %s: %w", OrphansVariable, err)
	}
	for _, held := range search.held {
		search.own(schemas[held.Type], held.Values)
	}
	return search, nil
}

func (o *orphanSearch) own(s Schema, values map[string]any) {
	for name, attr := range s {
		if attr.owns {
			for _, id := range append(items(values[name]), values[name]) {
				o.owned.Store(plainText(id), true)
			}
		}
	}
}

func (o *orphanSearch) holds(typeName string, identity Object) bool {
	if _, owned := o.owned.Load(toString(identity["id"])); owned {
		return true
	}
	for _, held := range o.held {
		same := held.Type == typeName
		for name, value := range identity {
			same = same && (held.Values[name] == nil || plainText(held.Values[name]) == plainText(value))
		}
		if same {
			return true
		}
	}
	return false
}

func plainText(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// seekOrphan reports the candidates for a planned create. If exactly one fits, its
// values go into the plan, so that dependants can be found in the same run.
func (r *resourceAdapter[C]) seekOrphan(ctx context.Context, client C, change *Change) error {
	if r.Orphans == nil || r.Import == nil {
		return nil
	}
	ids, err := r.Orphans(ctx, client, change.Object)
	if err != nil && !converge.Gone(err) {
		return err
	}
	var candidates []Candidate
	var fitting []Object
	for _, id := range ids {
		live, err := r.readCandidate(ctx, client, id)
		if converge.Gone(err) {
			continue
		} else if err != nil {
			return err
		}
		candidate := r.compare(id, change.Config, live)
		if candidates = append(candidates, candidate); candidate.Fits {
			fitting = append(fitting, live)
		}
	}
	if len(fitting) == 1 {
		change.Object = r.Resource.Schema.fill(change.Object, fitting[0])
		r.host.orphans.own(r.Resource.Schema, fitting[0])
	}
	if len(candidates) > 0 {
		detail, _ := json.Marshal(candidates) // Plain data always marshals.
		change.Warn("", OrphansSummary, "%s", detail)
	}
	return nil
}

// readCandidate counts an object that the state holds as not found.
func (r *resourceAdapter[C]) readCandidate(ctx context.Context, client C, id string) (Object, error) {
	s := r.Resource.Schema
	identity, err := r.Import(ctx, client, id)
	if err != nil {
		return nil, err
	}
	if identity = s.coerce(identity); r.host.orphans.holds(r.typeName, identity) {
		return nil, converge.ErrNotFound
	}
	return r.read(ctx, client, &State{Object: s.complete(identity), notes: notes{Imported: true}})
}

func (r *resourceAdapter[C]) compare(id string, config, live Object) Candidate {
	s := r.Resource.Schema
	adopted := r.adopt(live, config)
	planned := planner{}.object(s, "", adopted, config)
	candidate := Candidate{ImportID: id, Fits: true}
	for _, name := range s.names() {
		a := s[name]
		switch {
		case !a.settable() || a.local || a.unreadable && !a.block || !isKnown(config[name]):
		case !a.means(adopted[name], planned[name]):
			candidate.Different = append(candidate.Different,
				fmt.Sprintf("%s is %s, not %s", name, a.show(live[name]), a.show(planned[name])))
			candidate.Fits = candidate.Fits && !a.needsReplacement(adopted[name], planned[name])
		case !a.isUnset(config[name]):
			candidate.Equal = append(candidate.Equal, name)
		}
	}
	return candidate
}
