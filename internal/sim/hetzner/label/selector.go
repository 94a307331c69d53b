package label

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

// Selector is a list of terms that must all hold.
type Selector []term

type term struct {
	key, operator string
	values        []string
}

var (
	setTerm     = regexp.MustCompile(`^(\S+)\s+(in|notin)\s*\(([^()]*)\)$`)
	compareTerm = regexp.MustCompile(`^([^\s!=]+)\s*(==|=|!=)\s*(\S+)$`)
)

// Parse reads a selector.
func Parse(text string) (Selector, error) {
	parts := splitTerms(strings.TrimSuffix(strings.TrimSpace(text), ",")) // One final comma passes [live].
	s := make(Selector, len(parts))
	for i, part := range parts {
		s[i] = parseTerm(strings.TrimSpace(part))
		// An empty term, an empty value and a stray bracket are refused [live].
		if !isKey(s[i].key) ||
			slices.ContainsFunc(s[i].values, func(v string) bool { return !labelWord.MatchString(v) }) {
			return nil, refuse.Invalid("invalid label_selector: cannot parse '" + strings.TrimSpace(part) + "'")
		}
	}
	return s, nil
}

// splitTerms cuts at the commas outside brackets.
func splitTerms(text string) []string {
	var parts []string
	start, bracketed := 0, false
	for i, char := range text {
		switch {
		case char == '(' || char == ')':
			bracketed = char == '('
		case char == ',' && !bracketed:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

func parseTerm(text string) term {
	if m := setTerm.FindStringSubmatch(text); m != nil {
		return term{m[1], m[2], lists.Each(strings.Split(m[3], ","), strings.TrimSpace)}
	}
	if m := compareTerm.FindStringSubmatch(text); m != nil {
		return term{m[1], m[2], []string{m[3]}}
	}
	if key, negated := strings.CutPrefix(text, "!"); negated {
		return term{key: strings.TrimSpace(key), operator: "!"}
	}
	return term{key: text}
}

// Matches reports whether an object with these labels is selected.
func (s Selector) Matches(l Set) bool {
	return !slices.ContainsFunc(s, func(t term) bool { return !t.matches(l) })
}

func (t term) matches(l Set) bool {
	value, present := l[t.key]
	listed := present && slices.Contains(t.values, value)
	switch t.operator {
	case "":
		return present
	case "!":
		return !present
	case "!=":
		return present && !listed // Unlike in Kubernetes, the key must be there [live].
	case "notin":
		return !listed // [live]
	default:
		return listed
	}
}

// Text is a valid selector that an object keeps as it was written.
type Text struct {
	Selector string `json:"selector"`
	parsed   Selector
}

// UnmarshalJSON refuses a selector that does not parse.
func (s *Text) UnmarshalJSON(data []byte) (err error) {
	type plain Text
	if err := json.Unmarshal(data, (*plain)(s)); err != nil {
		return err
	}
	s.parsed, err = Parse(s.Selector)
	return err
}

// ParseText reads a selector that is to be kept.
func ParseText(text string) (*Text, error) {
	parsed, err := Parse(text)
	return &Text{text, parsed}, err
}

// Matches is [Selector.Matches].
func (s *Text) Matches(l Set) bool { return s.parsed.Matches(l) }

// Matching makes up labels that a selector matches. An empty or invalid one asks for none.
func Matching(text string) Set {
	matching := Set{}
	s, _ := Parse(text) // It is nil then.
	for _, t := range s {
		switch t.operator {
		case "", "!=":
			matching[t.key] = "assumed"
		case "=", "==", "in":
			matching[t.key] = t.values[0]
		}
	}
	return matching
}
