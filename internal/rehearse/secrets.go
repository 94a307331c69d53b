package rehearse

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/providers"
)

// shortestSecret keeps a sensitive "1" or "true" from blanking half the report.
const shortestSecret = 6

// secrets are the values that no report may show. The zero value has none.
type secrets struct{ values map[string]bool }

func (s *secrets) add(value string) {
	if s.values == nil {
		s.values = map[string]bool{}
	}
	// It may come back quoted, or a line at a time.
	quoted := strconv.Quote(value)
	for _, form := range append(strings.Split(value, "\n"), value, quoted[1:len(quoted)-1]) {
		if form = strings.TrimSpace(form); len(form) >= shortestSecret {
			s.values[form] = true
		}
	}
}

// learn takes what the engine has marked as sensitive, and what the resources declare to be secret.
func (s *secrets) learn(state *engine.State) {
	eachLeaf(state.SensitiveOutputs, s.add)
	for _, instance := range slices.Concat(state.Instances, state.Data) {
		eachLeaf(instance.Sensitive, s.add)
		declaration, _ := providers.Resource(instance.Type) // Any other type declares none.
		for _, path := range declaration.Secrets {
			eachLeaf(valuesAt(instance.Values, path), s.add)
		}
	}
}

// valuesAt follows a path into every member of the collections on its way.
func valuesAt(value any, path []string) any {
	if len(path) == 0 {
		return value
	}
	if items, isList := value.([]any); isList {
		return lists.Each(items, func(item any) any { return valuesAt(item, path) })
	}
	fields, _ := value.(map[string]any)
	return valuesAt(fields[path[0]], path[1:])
}

func (s *secrets) hider() func(string) string {
	var pairs []string
	// The longer goes first, where one holds another.
	for _, value := range slices.SortedFunc(maps.Keys(s.values), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, value, "(sensitive value)")
	}
	return strings.NewReplacer(pairs...).Replace
}

func (s *secrets) hideIn(err error) error { return errors.New(s.hider()(err.Error())) }
