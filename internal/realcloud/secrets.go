package realcloud

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	secretKey = regexp.MustCompile(
		`(?i)password|secret|token|private_?key|tsig_key|user_?data|kubeconfig|ssourl|wss_url`)
	// personal matches e-mail addresses, and the number of an IONOS contract as errors give it.
	personal = regexp.MustCompile(`[\w.+-]+@[\w-]+\.[\w.-]+|(?i:contract\W+(number\W+)?\d+)`)
)

// secrets collects the secret values that pass in either direction, to keep them out of messages.
type secrets struct {
	mu     sync.Mutex
	values map[string]bool
}

func (s *secrets) add(value string) {
	const shortest = 5 // Anything shorter would blank out ordinary words.
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values == nil {
		s.values = map[string]bool{}
	}
	// By the line, since a message may show a line break in any form.
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= shortest {
			s.values[line] = true
		}
	}
}

func (s *secrets) note(e exchange) {
	walk("", "", []any{e.sent, e.answer}, func(_, key string, value any) bool {
		if secret, isText := value.(string); isText && secretKey.MatchString(key) {
			s.add(secret)
		}
		return true
	})
}

func (s *secrets) hide(message string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	for _, value := range slices.SortedFunc(maps.Keys(s.values), longestFirst) {
		message = strings.ReplaceAll(message, value, "(hidden)")
	}
	return personal.ReplaceAllString(message, "(hidden)")
}
