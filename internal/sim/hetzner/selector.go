package hetzner

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
)

// selector is a list of terms that must all hold.
type selector []term

type term struct {
	key, operator string
	values        []string
}

var (
	setTerm     = regexp.MustCompile(`^(\S+)\s+(in|notin)\s*\(([^()]*)\)$`)
	compareTerm = regexp.MustCompile(`^([^\s!=]+)\s*(==|=|!=)\s*(\S+)$`)
)

func parseSelector(text string) (selector, error) {
	parts := splitTerms(strings.TrimSuffix(strings.TrimSpace(text), ",")) // One final comma passes [live].
	s := make(selector, len(parts))
	for i, part := range parts {
		s[i] = parseTerm(strings.TrimSpace(part))
		// An empty term, an empty value and a stray bracket are refused [live].
		if !isLabelKey(s[i].key) || slices.ContainsFunc(s[i].values, func(v string) bool { return !labelWord.MatchString(v) }) {
			return nil, invalid("invalid label_selector: cannot parse '" + strings.TrimSpace(part) + "'")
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

func (s selector) matches(l labels) bool {
	return !slices.ContainsFunc(s, func(t term) bool { return !t.matches(l) })
}

func (t term) matches(l labels) bool {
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

// selectorText is a valid selector that an object keeps as it was written.
type selectorText struct {
	Selector string `json:"selector"`
	parsed   selector
}

// UnmarshalJSON refuses a selector that does not parse.
func (s *selectorText) UnmarshalJSON(data []byte) (err error) {
	type plain selectorText
	if err := json.Unmarshal(data, (*plain)(s)); err != nil {
		return err
	}
	s.parsed, err = parseSelector(s.Selector)
	return err
}
