package check

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

const (
	// maxDifferences and maxValueText keep one finding readable.
	maxDifferences = 6
	maxValueText   = 160
)

// describe says what a change does, and to which attributes.
func describe(change *tfjson.Change) string {
	verb := "update it"
	switch actions := change.Actions; {
	case actions.Create():
		return "create it"
	case actions.Delete():
		return "delete it"
	case actions.Replace() && len(change.ReplacePaths) > 0:
		verb = "replace it, because of " + strings.Trim(fmt.Sprint(change.ReplacePaths), "[]")
	case actions.Replace():
		verb = "replace it"
	}
	lines := differences("", side{change.Before, change.BeforeSensitive},
		side{change.After, change.AfterSensitive}, change.AfterUnknown)
	// What is only unknown mostly follows from the rest.
	slices.SortStableFunc(lines,
		func(a, b string) int { return strings.Count(a, unknownText) - strings.Count(b, unknownText) })
	if len(lines) > maxDifferences {
		lines = append(lines[:maxDifferences], fmt.Sprintf("and %d more", len(lines)-maxDifferences))
	}
	return strings.Join(append([]string{verb}, lines...), "\n")
}

const unknownText = "(known after apply)"

// side is a value before or after a change, with the marks of what is sensitive in it.
type side struct{ value, sensitive any }

func (s side) at(key any) side { return side{child(s.value, key), child(s.sensitive, key)} }

func child(value, key any) any {
	switch value := value.(type) {
	case map[string]any:
		name, _ := key.(string)
		return value[name]
	case []any:
		if i, isIndex := key.(int); isIndex && i < len(value) {
			return value[i]
		}
	}
	return nil
}

func keysOf(values ...any) []any {
	names, length := map[string]any{}, 0
	for _, value := range values {
		fields, _ := value.(map[string]any)
		items, _ := value.([]any)
		maps.Copy(names, fields)
		length = max(length, len(items))
	}
	var keys []any
	for _, name := range slices.Sorted(maps.Keys(names)) {
		keys = append(keys, name)
	}
	for i := range length {
		keys = append(keys, i)
	}
	return keys
}

// differences names each attribute that changes. It shows no secret.
func differences(path string, before, after side, unknown any) []string {
	name := strings.TrimPrefix(path, ".")
	if name == "" {
		name = "value"
	}
	secret := before.sensitive == true || after.sensitive == true || strings.HasSuffix(path, ".user_data")
	keys := keysOf(before.value, after.value, unknown)
	switch {
	case unknown == true && (secret || len(keysOf(before.value)) > 0):
		return []string{name + ": " + unknownText}
	case unknown == true:
		return []string{fmt.Sprintf("%s: %s -> %s", name, show(before.value), unknownText)}
	case (secret || len(keys) == 0) && reflect.DeepEqual(before.value, after.value):
		return nil
	case secret:
		return []string{name + ": (sensitive value)"}
	case len(keys) == 0:
		return []string{fmt.Sprintf("%s: %s -> %s", name, show(before.value), show(after.value))}
	}
	var lines []string
	for _, key := range keys {
		step := fmt.Sprintf(".%s", key)
		if i, isIndex := key.(int); isIndex {
			step = fmt.Sprintf("[%d]", i)
		}
		lines = append(lines, differences(path+step, before.at(key), after.at(key), child(unknown, key))...)
	}
	return lines
}

func show(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It came from JSON.
	if shown := []rune(strings.TrimSpace(text.String())); len(shown) > maxValueText {
		return string(shown[:maxValueText]) + "..."
	}
	return strings.TrimSpace(text.String())
}
