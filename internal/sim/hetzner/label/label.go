// Package label holds the rules for labels, and the selectors that match them.
package label

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

// Set is the labels of one object.
type Set map[string]string

var labelWord = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?$`)

// isKey accepts a word with an optional DNS prefix [spec], the reserved one too [live].
func isKey(key string) bool {
	if prefix, word, prefixed := strings.Cut(key, "/"); prefixed {
		return validate.IsHostName(prefix) && labelWord.MatchString(word)
	}
	return labelWord.MatchString(key)
}

// IsValid lets a value be empty [spec].
func IsValid(key, value string) bool {
	return isKey(key) && (value == "" || labelWord.MatchString(value))
}

// UnmarshalJSON refuses bad keys and values, so that no endpoint can forget to.
func (l *Set) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*map[string]string)(l)); err != nil {
		return err
	}
	for key, value := range *l {
		if !IsValid(key, value) {
			return refuse.InvalidField("A label's key or value has a wrong format.", "labels")
		}
	}
	return nil
}
