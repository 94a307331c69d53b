package hetzner

import (
	"encoding/json"
	"regexp"
	"strings"
)

type labels map[string]string

var labelWord = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?$`)

// isLabelKey accepts a word with an optional DNS prefix [spec], the reserved one too [live].
func isLabelKey(key string) bool {
	if prefix, word, prefixed := strings.Cut(key, "/"); prefixed {
		return isHostName(prefix) && labelWord.MatchString(word)
	}
	return labelWord.MatchString(key)
}

// isLabel lets a value be empty [spec].
func isLabel(key, value string) bool {
	return isLabelKey(key) && (value == "" || labelWord.MatchString(value))
}

// UnmarshalJSON refuses bad keys and values, so that no endpoint can forget to.
func (l *labels) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*map[string]string)(l)); err != nil {
		return err
	}
	for key, value := range *l {
		if !isLabel(key, value) {
			return invalidField("A label's key or value has a wrong format.", "labels")
		}
	}
	return nil
}
