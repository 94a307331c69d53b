package rehearse

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/engine"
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
	found := engine.Texts(state.SensitiveOutputs)
	for _, instance := range slices.Concat(state.Instances, state.Data) {
		found = append(found, engine.Texts(instance.Sensitive)...)
		declaration, _ := providers.Resource(instance.Type) // Any other type declares none.
		for _, path := range declaration.Secrets {
			found = append(found, instance.TextsAt(path...)...)
		}
	}
	for _, value := range found {
		s.add(value)
	}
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
