package storage

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
)

type object = map[string]any

func bare(policy string) string { return strings.TrimPrefix(policy, "\ufeff") }

// parsePolicy returns no statements for what is no policy. They are part of the policy, so edits to them show there.
func parsePolicy(text string) (policy object, statements []object) {
	decoder := json.NewDecoder(strings.NewReader(bare(text)))
	if decoder.UseNumber(); !json.Valid([]byte(bare(text))) || decoder.Decode(&policy) != nil {
		return nil, nil
	}
	for _, member := range members(policy["Statement"]) {
		statement, isObject := member.(object)
		if !isObject {
			return nil, nil
		}
		statements = append(statements, statement)
	}
	return policy, statements
}

// members takes a single value for a list of one.
func members(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

// IsPolicy reports whether a text has the outline of a bucket policy.
func IsPolicy(text string) bool {
	_, statements := parsePolicy(text)
	return len(statements) > 0
}

// StandardPolicy returns a policy as it is written, unless it has one of the official provider's own short forms.
func StandardPolicy(text string) string {
	policy, statements := parsePolicy(text)
	written := encode(policy)
	for _, statement := range statements {
		expand(statement)
	}
	if standard := encode(policy); standard != written {
		return standard
	}
	return bare(text)
}

// impliedKeys are the condition keys that the short forms leave out.
var impliedKeys = map[string]string{
	"IpAddress": "aws:SourceIp", "NotIpAddress": "aws:SourceIp",
	"DateGreaterThan": "aws:CurrentTime", "DateLessThan": "aws:CurrentTime",
}

func expand(statement object) {
	isShort := func(value any) bool { _, keyed := value.(object); return value != nil && !keyed }
	if principal := statement["Principal"]; isShort(principal) && principal != "*" {
		statement["Principal"] = object{"AWS": principal}
	}
	conditions, _ := statement["Condition"].(object)
	for operator, key := range impliedKeys {
		if isShort(conditions[operator]) {
			conditions[operator] = object{key: conditions[operator]}
		}
	}
}

// SamePolicy reports whether two texts are one policy. Order does not count, nor does a list around a single value.
func SamePolicy(a, b string) bool { return IsPolicy(a) && policyMeaning(a) == policyMeaning(b) }

func policyMeaning(text string) string {
	policy, statements := parsePolicy(text)
	for _, statement := range statements {
		if expand(statement); statement["Principal"] == "*" {
			statement["Principal"] = object{"AWS": "*"}
		}
		conditions, _ := statement["Condition"].(object)
		for operator, condition := range conditions {
			if keyed, _ := condition.(object); strings.HasPrefix(operator, "Date") {
				for key, dates := range keyed {
					keyed[key] = lists.Each(members(dates), inUTC)
				}
			}
		}
	}
	return meaning(policy)
}

func inUTC(value any) any {
	if moment, err := time.Parse(time.RFC3339, fmt.Sprint(value)); err == nil {
		return moment.UTC().Format(time.RFC3339)
	}
	return value
}

// meaning is one text for all spellings of a value, and "" for an empty one.
func meaning(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
	case object:
		for key, field := range value {
			if meant := meaning(field); meant != "" {
				parts = append(parts, encode(key)+":"+meant)
			} else if key != "Sid" && key != "Id" && key != "Condition" {
				parts = append(parts, encode(key))
			}
		}
	case []any:
		parts = lists.Each(value, meaning)
	default:
		if text := fmt.Sprint(value); text != "" {
			return encode(text)
		}
	}
	parts = slices.Compact(slices.Sorted(slices.Values(parts)))
	if _, isList := value.([]any); len(parts) == 0 || isList && len(parts) == 1 {
		return strings.Join(parts, "")
	}
	return "(" + strings.Join(parts, ",") + ")"
}

func encode(value any) string {
	text, _ := json.Marshal(value) // It was decoded from JSON.
	return string(text)
}
